"""Real playtests in words."""

from stealthlab.engine.rules.events import is_sighting
from stealthlab.planner.playtests.reading import LEFT_OUT
from stealthlab.planner.playtests.telemetry import RealRun
from stealthlab.planner.results.summary import Summary
from stealthlab.sandbox.wording import NOTHING, counted, figure, percent

SHARES = {
    "finished": "Finished",
    "unseen": "Finished unseen",
    "died": "Died",
    "detected": "Detected",
    "gave_up": "Gave up",
    "no_ending": "No ending recorded",
}
AMOUNTS = {
    "finishing_time": ("Time to finish", "s"),
    "duration": ("Time played", "s"),
    "waiting": ("Time stood still", "s"),
    "distance": ("Distance walked", "m"),
}
COUNTS = {
    "takedowns": "Takedowns, mean",
    "stones": "Stones, mean",
    "glimpses": "Glimpses, mean",
    "bodies_found": "Bodies found, mean",
}
FEATURE_NAMES = {
    "outcome": "how runs end",
    "duration": "time played",
    "waiting": "time stood still",
    "distance": "distance walked",
    "waiting_place": "where they wait",
    "spotted_place": "where they are spotted",
}
DOUBTS = {
    "one_row": "had a single row. Remove any row that belongs to no run, such as a row of totals.",
    "shifted": "did not begin near t = 0. Each is timed from its first row, so the patrols may be out of step with it.",
    "outside": "left the level's bounds.",
    "start_elsewhere": "began far from the level's start. Check that x and y are measured from the top left corner.",
    "odd_speed": "moved far faster or slower than the level's player. Check that the units are seconds and metres.",
    "open_at_goal": "stopped near the goal with no `finished` event, and did not count as finished.",
}
FIGURES_NOTE = "Shares have their 95% intervals. Times and distances are medians, with the range of the middle 80%."
OVERLAP_NOTE = "The overlap is the share that the real and the simulated histograms have in common."
WIDEST_USEFUL = 0.5  # of an interval of skill


def runs_line(summary: Summary) -> str:
    real = f"{counted(summary['real']['count'], 'real run')} from {counted(len(summary['files']), 'file')}"
    return f"{real}, beside {counted(summary['simulated']['count'], 'simulated attempt')}, seed {summary['seed']}"


def ending_of(run: RealRun) -> str:
    return ("finished", "died", "detected", "gave up")[run.playthrough.outcome] if run.has_ending else "no ending"


def run_line(run: RealRun) -> str:
    events = run.playthrough.events
    seen = events["start"][is_sighting(events)]
    spotted = f" First spotted at {seen[0]:.1f} s." if len(seen) else " Never spotted." * run.has_events
    return f"{run.file}, {run.name}: {ending_of(run)} at {run.playthrough.duration:.1f} s.{spotted}"


def is_sure(fit: Summary) -> bool:
    return bool(fit["interval"][1] - fit["interval"][0] <= WIDEST_USEFUL)


def differing(fit: Summary) -> list[str]:
    return [FEATURE_NAMES[name] for name, match in fit["features"].items() if match["differs"]]


def skill_line(fit: Summary) -> str:
    interval = "95% interval {:.2f} to {:.2f}".format(*fit["interval"])
    if not is_sure(fit):
        return f"These runs do not settle the skill: {fit['skill']:.2f} fits best, with a {interval}."
    return f"Skill {fit['skill']:.2f} fits best ({interval})."


def match_line(fit: Summary) -> str:
    overlap = f"Real and simulated runs overlap by {percent(fit['overlap'])}"
    overlap += f", where groups of these sizes who play alike would by {percent(fit['by_chance'])}."
    if names := differing(fit):
        return f"Even that skill does not play as these people do. {overlap} They differ in: {', '.join(names)}."
    return f"No difference is beyond noise. {overlap}"


def caveats(summary: Summary) -> list[str]:
    """What was not counted, and what may have been misread."""
    real, lines = summary["real"], []
    if uncounted := real["count"] - real["counted"]:
        lines.append(
            f"{counted(uncounted, 'run')} came with no `event` column, or with no ending in any run. The shares leave "
            "such runs out; the times, the distances and the fit use them."
        )
    if count := real["no_ending"]["count"]:
        lines.append(
            f"{counted(count, 'run')} had no ending: the player quit, an alarm ended it, or the log was cut short. "
            "Such a run counts as one that did not finish."
        )
    lines += [f"Left out: {counted(n, 'attempt')} {LEFT_OUT[why]}." for why, n in summary["left_out"].items() if n]
    return lines + [f"{counted(count, 'run')} {DOUBTS[doubt]}" for doubt, count in summary["doubts"].items() if count]


def figure_rows(summary: Summary) -> list[list[str]]:
    """The first row holds the headings."""

    def share(one: Summary) -> str:
        return "{} ({} to {})".format(*map(percent, (one["share"], *one["interval"]))) if one["interval"] else NOTHING

    def amount(one: Summary, unit: str) -> str:
        middle = f"{figure(one['median'], unit)} ({figure(one['p10'])} to {figure(one['p90'])})"
        return NOTHING if one["median"] is None else middle

    sides = summary["real"], summary["simulated"]
    shares = [[label, *(share(side[key]) for side in sides)] for key, label in SHARES.items()]
    verbs, counts = [*(summary["verbs"] or {}).values()], []
    if verbs:
        shares.insert([*SHARES].index("unseen") + 1, ["Finished clean", *(share(side["clean"]) for side in verbs)])
        counts = [
            [label, *(figure(side[key]["mean"]) for side in verbs)] for key, label in COUNTS.items() if key in verbs[0]
        ]
    return [
        ["", "Real", f"Simulated, skill {summary['fit']['skill']:.2f}"],
        *shares[:-1],
        *[[*shares[-1][:2], NOTHING]] * bool(summary["real"]["no_ending"]["count"]),
        *([label, *(amount(side[key], unit) for side in sides)] for key, (label, unit) in AMOUNTS.items()),
        *counts,
    ]


def match_rows(fit: Summary) -> list[list[str]]:
    """The first row holds the headings."""
    return [["Compared by", "Overlap", "If alike", "Beyond noise"]] + [
        [FEATURE_NAMES[name].capitalize(), percent(overlap), percent(by_chance), "differs" if differs else "no"]
        for name, (overlap, by_chance, differs) in ((name, one.values()) for name, one in fit["features"].items())
    ]
