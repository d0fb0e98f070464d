"""The Director's runs in words, the same in the terminal, the window and pictures."""

from pathlib import Path

from stealthlab.engine.director.blackboard import LogEntry
from stealthlab.engine.director.loot import OBSTACLES
from stealthlab.engine.director.messages import COMMONS
from stealthlab.engine.director.roster import title_of
from stealthlab.planner.director_runs.figures import RunRow
from stealthlab.planner.results.summary import Summary
from stealthlab.sandbox.wording import Finding, counted, figure, interval_of, middle_of, percent, some_of

ENDINGS = {"safe_room": "reached the safe room", "wipe": "was wiped out", "timeout": "ran out of time"}
MISSION_IGNORED = "The Director ignores the mission. Doors are open, and the team walks straight to the goal."
AMBUSH_HEADINGS = ("What", "Along the route", "Around", "In runs")
CAUSE_HEADINGS = ("Harm done by", "Damage a run", "Downs a run", "Deaths a run", "Wipes")
HAPPENINGS = {
    "down": "is downed by {by}",
    "death": "is killed by {by}",
    "seized": "is held by {by}",
    "vomit": "is covered in vomit",
    "revived": "is helped up by {helper}",
    "freed": "is freed by {helper}",
    "handover": "is handed a kit by {helper}",
    "heal": "uses {item}",
    "pickup": "takes {item} at loot spot {spot}",
}
ITEMS = {"kit": "a kit", "weapon": "a rifle"}
PACINGS = {"timed": "timed pacing", "off": "no pacing", "scripted": "a script"}


def kind_title(kind: str) -> str:
    return {"mob": "Mobs", "wanderer": "Wanderers"}.get(kind) or title_of(kind)


def _one(kind: str | None) -> str:
    return "the infected" if not kind else f"a {kind}" if kind in COMMONS else f"the {title_of(kind)}"


def feed_line(event: LogEntry) -> str | None:
    """None for what is too common to tell, such as each wanderer."""
    kind = event["event"]
    if "why" in event:
        return event["why"]
    if kind == "end":
        cause = f" by {_one(event['by'])}" if event.get("by") else ""
        return "you stopped the run" if event.get("stopped") else f"the team {ENDINGS[event['outcome']]}{cause}"
    if kind == "holdout":
        return f"holdout: the team must last {event['seconds']:g} s"
    if kind not in HAPPENINGS:
        return None
    item, helper = ITEMS.get(event.get("item", ""), event.get("item")), f"survivor {event.get('helper', 0) + 1}"
    words = HAPPENINGS[kind].format(by=_one(event.get("by")), helper=helper, item=item, spot=event.get("spot"))
    return f"survivor {event['survivor'] + 1} {words}"


def runs_line(summary: Summary) -> str:
    runs = counted(summary["runs"], "run") + " by hand" * summary.get("by_hand", False)
    pacing = f", with {PACINGS[summary['pacing']]}" if summary.get("pacing") in PACINGS else ""
    return f"{runs} on {summary['difficulty']}, bots of skill {summary['skill']:g}, seed {summary['seed']}{pacing}"


def route_line(route: float, scale: float, reach_scale: float) -> str:
    line = f"The route is {figure(route, 'm')} long"
    if scale == 1:
        return f"{line}."
    rest = f", or {reach_scale:.2f} for its reach and its later timers" * (reach_scale != scale)
    return f"{line}, so the Director's distances and timers are scaled by {scale:.2f}{rest}."


def run_findings(summary: Summary) -> list[Finding]:
    outcomes, rate, lull = summary["outcomes"], summary["wipe_rate"], summary["longest_lull"]
    phases = ", ".join(f"{name.replace('_', '-')} {percent(share)}" for name, share in summary["phase_shares"].items())
    timeouts = 0 if summary.get("by_hand") else outcomes.get("timeout", 0)
    return [
        Finding("Wipe rate", percent(rate["share"]), f"{interval_of(rate)}, for bots of skill {summary['skill']:g}"),
        *([Finding("Timed out", f"{timeouts:,}", "runs in which the bots never finished")] if timeouts else ()),
        middle_of("Length of a run", summary["duration"], "s"),
        Finding(
            "Peaks a minute", figure(summary["peaks_per_minute"]), f"a median of {summary['peaks']['median']:g} a run"
        ),
        Finding("Time in each phase", "", phases),
        *(_pace_findings(summary["figures"]) if "figures" in summary else ()),
        Finding("Longest lull", figure(lull["median"], "s"), f"median; {figure(lull['max'], 's')} at the most"),
        Finding(
            "Variety", figure(summary["variety"]), f"different runs in effect, of the first {min(summary['runs'], 100)}"
        ),
    ]


def _pace_findings(figures: Summary) -> list[Finding]:
    return [
        Finding("Infected a minute", figure(figures["infected_per_minute"]["value"]), "mean over runs"),
        Finding("At rest", percent(figures["rest"]["value"]), "of a run, in lulls of 5 s or more"),
    ]


def cause_rows(summary: Summary) -> list[tuple[str, ...]]:
    """Under CAUSE_HEADINGS."""
    return [
        (kind_title(kind), *(figure(cause[key]) for key in ("damage", "downs", "deaths")), f"{cause['wipes']:,}")
        for kind, cause in summary.get("causes", {}).items()
    ]


def deadliest_line(summary: Summary) -> str:
    """Empty if no team was wiped out."""
    wipes = {kind: cause["wipes"] for kind, cause in summary.get("causes", {}).items() if cause["wipes"]}
    told = ", ".join(f"{kind_title(kind)} {wipes[kind]:,}" for kind in sorted(wipes, key=lambda kind: -wipes[kind]))
    return told and f"Wipes by cause: {told}."


def supplies_line(summary: Summary) -> str:
    told = [
        f"{verb} " + ", ".join(f"{item} {figure(mean)}" for item, mean in means.items())
        for verb, key in (("uses:", "heals"), ("picks up:", "pickups"))
        if (means := summary.get(key))
    ]
    return f"In a mean run the team {'; and '.join(told)}." * bool(told)


def no_loot_line(summary: Summary) -> str:
    spots = [
        f"{one['spot']} in {counted(one['runs'], 'run')} ({OBSTACLES[one['cause']]})"
        for one in summary.get("no_loot", ())
    ]
    return f"Loot spots that could not be filled: {some_of(spots)}." * bool(spots)


def frozen_line(path: Path, run: int, row: RunRow) -> str:
    short = f" That team never finished, so the script ends {figure(row.furthest, 'm')} along the route."
    return f"Wrote {path}, with run {run} as its script." + short * (row.outcome != "safe_room")


def ambush_row(ambush: Summary) -> tuple[str, str, str, str]:
    """What, how far along the route, where, and in what share of runs."""
    stretch, place = "{:.0f} to {:.0f} m".format(*ambush["flow"]), "({:.0f}, {:.0f})".format(*ambush["at"])
    return title_of(ambush["kind"]), stretch, place, percent(ambush["share"])


def no_place_line(summary: Summary) -> str | None:
    if not summary["no_place"]:
        return None
    waits = ", ".join(f"the {kind} in {counted(runs, 'run')}" for kind, runs in summary["no_place"].items())
    return f"The Director had no place out of sight for {waits}. It waited, and spawned nothing in view."
