"""Results in words, the same in the terminal, the window and pictures."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from stealthlab.engine.level.director_parts import director_keys
from stealthlab.engine.level.model import Level
from stealthlab.engine.play.playthrough import Outcome, Playthrough
from stealthlab.engine.rules.events import Event
from stealthlab.planner.results.summary import Summary, Verdict, mean_of
from stealthlab.planner.styles import STYLES

NOTHING = "–"
WALLED_OFF = "The goal is walled off: no gap on the way to it is wide enough for the player."
DEAD_STATES_NOTE = "Dead states are branches that the searches tried and gave up. They are not a death rate."
ENEMY_HEADINGS = ("Enemy", "Killed in", "Fights tried", "Of those, lost")
MOST_NAMES, MOST_IN_MIX = 4, 6
NOT_PLAYED = "The Director's infected were not played"
ENDINGS = {
    Outcome.GOAL: "reaches the goal",
    Outcome.DEATH: "dies",
    Outcome.DETECTED: "raises an alarm",
    Outcome.GAVE_UP: "gives up",
}

EVENT_NOUNS = {
    Event.ALERT: ("alert", "alerts"),
    Event.FIND: ("body found", "bodies found"),
    Event.GLIMPSE: ("glimpse", "glimpses"),
    Event.TAKEDOWN: ("takedown", "takedowns"),
    Event.THROW: ("stone", "stones"),
}


class Finding(NamedTuple):
    label: str
    value: str
    detail: str = ""


def figure(value: float | None, unit: str = "") -> str:
    """To three figures or so."""
    if value is None:
        return NOTHING
    digits = f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}" if abs(value) >= 1 else f"{round(value, 3):.2g}"
    return f"{'∞' if math.isinf(value) else digits} {unit}".rstrip()


def percent(share: float | None) -> str:
    """Never rounds some to none, or nearly all to all."""
    if share is None:
        return NOTHING
    if 0 < share < 0.0005 or 0.9995 <= share < 1:
        return "<0.1%" if share < 0.5 else ">99.9%"
    return f"{share:.0%}" if share in (0, 1) or 0.095 <= share <= 0.99 else f"{share:.1%}"


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def interval_of(proportion: Summary) -> str:
    return "95% interval {} to {}".format(*map(percent, proportion["interval"])) if proportion["interval"] else ""


def middle_of(label: str, spread: Summary, unit: str = "") -> Finding:
    if spread["median"] is None:
        return Finding(label, NOTHING)
    return Finding(
        label,
        figure(spread["median"], unit),
        f"median; 80% in {figure(spread['p10'])} to {figure(spread['p90'], unit)}",
    )


def _mix(label: str, histogram: dict[str, int]) -> Finding:
    total = sum(histogram.values())
    if not total:
        return Finding(label, NOTHING)
    commonest = sorted(sorted(histogram, key=lambda key: -histogram[key])[:MOST_IN_MIX], key=int)
    mix = ", ".join(f"{key}: {percent(histogram[key] / total)}" for key in commonest)
    return Finding(label, f"{mean_of(histogram):.2f}", f"mean; {mix}")


def level_findings(summary: Summary) -> list[Finding]:
    """Over the successful searches alone, so they describe ways that exist, and not how hard the level is."""
    return [
        Finding("Never seen", percent(summary["never_seen"]["share"]), interval_of(summary["never_seen"])),
        _mix("Kills", summary["kills"]),
        middle_of("Health lost", summary["health_lost"]),
        middle_of("Lowest health", summary["lowest_health"]),
        middle_of("Completion time", summary["completion_time"], "s"),
        _mix("Packs used", summary["packs_used"]),
    ]


def risk_finding(summary: Summary) -> Finding:
    return middle_of("Risk", summary["risk"], "s")


def search_findings(summary: Summary) -> list[Finding]:
    """What describes the search more than the level."""
    ratio, samples = summary["success_ratio"], summary["samples_used"]
    found = f"{summary['successes']:,} of {summary['searches']:,}; {interval_of(ratio)}"
    return [
        Finding("Success ratio", percent(ratio["share"]), found if summary["searches"] else ""),
        Finding("Dead states", f"{summary['deaths']:,}", "deaths and alarms in all trees, not a death rate"),
        Finding("Samples used", figure(samples["median"]), f"median; {samples['total']:,} in all"),
    ]


def budget_finding(summary: Summary) -> Finding:
    steps, before = [], 0
    for step in summary["success_by_budget"]:
        if step["successes"] > before:
            steps.append(f"{percent(step['successes'] / summary['searches'])} by {step['samples']:,}")
        before = step["successes"]
    return Finding("Success by samples", "", ", ".join(steps) or f"none by {summary['samples']:,}")


def enemy_row(enemy: Summary) -> tuple[str, ...]:
    """Under ENEMY_HEADINGS."""
    return enemy["name"], percent(enemy["killed"]["share"]), f"{enemy['fights_tried']:,}", percent(enemy["share_lost"])


def why_no_path(summary: Summary) -> str | None:
    if summary["verdict"] == Verdict.WALLED_OFF:
        return WALLED_OFF
    if summary["verdict"] == Verdict.ALWAYS_SEEN and summary["verbs"] and STYLES[summary["style"]].wants.clean:
        return "Nobody can reach the goal clean, and this player will take no other way. That is proven."
    if summary["verdict"] == Verdict.ALWAYS_SEEN:
        if STYLES[summary["style"]].wants.clean:
            return "Nobody can reach the goal clean, and this player will do it in no other way. That is proven."
        return "Nobody can reach the goal unseen, and this player will not fight. That is proven."
    if summary["verdict"] == Verdict.SOLVED or not summary["searches"]:
        return None
    walk, horizon = summary["shortest_walk"], summary["grid"]["horizon"]
    ran_out = f"The search ran out: none of {counted(summary['searches'], 'search', 'searches')} reached the goal"
    if walk and walk > horizon:
        return (
            f"{ran_out}. The shortest walk found takes {figure(walk, 's')}, and the horizon is {figure(horizon, 's')}."
        )
    return f"{ran_out} in {counted(summary['samples'], 'sample')}. That does not prove that there is no way."


def settings_line(summary: Summary) -> str:
    return f"{counted(summary['searches'], 'search', 'searches')}, style {summary['style']}, seed {summary['seed']}"


def playthrough_line(run: Playthrough, noun: str = "Search") -> str:
    counts = {nouns: int((run.events["kind"] == kind).sum()) for kind, nouns in EVENT_NOUNS.items()}
    deeds = [counted(count, *nouns) for nouns, count in counts.items() if count]
    if not run.is_unseen:
        deeds += [counted(int(run.fights["done"].sum()), "kill"), counted(len(run.pickups), "pack")]
    listed = " and ".join(filter(None, [", ".join(deeds[:-1]), *deeds[-1:]]))
    manner = ", ".join(["never seen"] * run.is_unseen + [f"with {listed}"] * bool(deeds))
    return f"{noun} {run.search} {ENDINGS[run.outcome]} at {run.duration:.1f} s, {manner}."


def some_of(names: Sequence[str]) -> str:
    return ", ".join(names[:MOST_NAMES]) + f" and {len(names) - MOST_NAMES} more" * (len(names) > MOST_NAMES)


def unplayed_line(keys: Sequence[str]) -> str:
    """`keys` are the level's `director_keys`. Empty if there are none."""
    return f"{NOT_PLAYED}, so this describes stealth alone. `stealthlab direct` plays them." * bool(keys)


def stealth_title(title: str, level: Level) -> str:
    """For a picture of searches or of a proof."""
    return title + " (stealth alone, without the Director's infected)" * bool(director_keys(level))
