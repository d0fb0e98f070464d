"""The Director's runs in words, the same in the terminal, the window and pictures."""

from stealthlab.engine.director.blackboard import LogEntry
from stealthlab.planner.results.summary import Summary
from stealthlab.sandbox.wording import Finding, counted, figure, interval_of, middle_of, percent

ENDINGS = {"safe_room": "reached the safe room", "wipe": "was wiped out", "timeout": "ran out of time"}
MISSION_IGNORED = "The Director ignores the mission. Doors are open, and the team walks straight to the goal."
AMBUSH_HEADINGS = ("What", "Along the route", "Around", "In runs")
HAPPENINGS = {"down": "is down", "death": "is dead", "vomit": "is covered in vomit", "revived": "is helped up"}


def feed_line(event: LogEntry) -> str | None:
    """None for what is too common to tell, such as each wanderer."""
    kind = event["event"]
    if "why" in event:
        return event["why"]
    if kind == "end":
        return f"the team {ENDINGS[event['outcome']]}"
    if kind == "holdout":
        return f"holdout: the team must last {event['seconds']:g} s"
    if kind == "seized":
        return f"survivor {event['survivor'] + 1} is held by the {event['by'].title()}"
    return f"survivor {event['survivor'] + 1} {HAPPENINGS[kind]}" if kind in HAPPENINGS else None


def runs_line(summary: Summary) -> str:
    runs = counted(summary["runs"], "run")
    return f"{runs} on {summary['difficulty']}, bots of skill {summary['skill']:g}, seed {summary['seed']}"


def route_line(route: float, scale: float, reach_scale: float) -> str:
    line = f"The route is {figure(route, 'm')} long"
    if scale == 1:
        return f"{line}."
    rest = f", or {reach_scale:.2f} for its reach and its later timers" * (reach_scale != scale)
    return f"{line}, so the Director's distances and timers are scaled by {scale:.2f}{rest}."


def run_findings(summary: Summary) -> list[Finding]:
    outcomes, rate, lull = summary["outcomes"], summary["wipe_rate"], summary["longest_lull"]
    phases = ", ".join(f"{name.replace('_', '-')} {percent(share)}" for name, share in summary["phase_shares"].items())
    timeouts = outcomes.get("timeout", 0)
    return [
        Finding("Wipe rate", percent(rate["share"]), f"{interval_of(rate)}, for bots of skill {summary['skill']:g}"),
        *([Finding("Timed out", f"{timeouts:,}", "runs in which the bots never finished")] if timeouts else ()),
        middle_of("Length of a run", summary["duration"], "s"),
        Finding(
            "Peaks a minute", figure(summary["peaks_per_minute"]), f"a median of {summary['peaks']['median']:g} a run"
        ),
        Finding("Time in each phase", "", phases),
        Finding("Longest lull", figure(lull["median"], "s"), f"median; {figure(lull['max'], 's')} at the most"),
        Finding(
            "Variety", figure(summary["variety"]), f"different runs in effect, of the first {min(summary['runs'], 100)}"
        ),
    ]


def ambush_row(ambush: Summary) -> tuple[str, str, str, str]:
    """What, how far along the route, where, and in what share of runs."""
    stretch, place = "{:.0f} to {:.0f} m".format(*ambush["flow"]), "({:.0f}, {:.0f})".format(*ambush["at"])
    return ambush["kind"].title(), stretch, place, percent(ambush["share"])


def no_place_line(summary: Summary) -> str | None:
    if not summary["no_place"]:
        return None
    waits = ", ".join(f"the {kind} in {counted(runs, 'run')}" for kind, runs in summary["no_place"].items())
    return f"The Director had no place out of sight for {waits}. It waited, and spawned nothing in view."
