"""How far attempts get through a mission, in words. `mission` is that part of a summary."""

from stealthlab.planner.results.summary import Summary
from stealthlab.sandbox.wording import NOTHING, percent

MISSION_TITLE = "The mission, step by step"
STEP_HEADINGS = ("Step", "Attempts", "Then failed", "Mostly at", "Ways found")
ALERT_HEADINGS = ("Alert raised by", "Attempts", "Ways found")
STEP_NOTE = (
    "The steps are in their usual order, each with the share of attempts and of the ways found that take it. "
    '"Then failed" is the share of all attempts that did it last, and then failed. '
    "A step is optional if somebody finished without it."
)


def step_name(step: Summary) -> str:
    return str(step["name"] + " (optional)" * step["optional"])


def step_rows(mission: Summary) -> list[tuple[str, ...]]:
    """Under STEP_HEADINGS, from the start to the goal."""
    goal = mission["steps"][-1]
    attempts, ways = (percent(None if goal[key]["share"] is None else 1) for key in ("attempts", "searches"))
    return [
        ("start", attempts, *_failures(mission["failed_first"]), ways),
        *(
            (
                step_name(step),
                percent(step["attempts"]["share"]),
                *_failures(step["then_failed"]),
                percent(step["searches"]["share"]),
            )
            for step in mission["steps"]
        ),
    ]


def _failures(failed: Summary) -> tuple[str, str]:
    return (percent(failed["share"]), "{:.1f}, {:.1f}".format(*failed["at"])) if failed["count"] else (NOTHING, "")


def alert_rows(mission: Summary) -> list[tuple[str, ...]]:
    """Under ALERT_HEADINGS."""
    return [
        (one["name"], *(percent(one[key]["share"]) for key in ("attempts", "searches"))) for one in mission["alerts"]
    ]


def failure_line(mission: Summary) -> str:
    """Where the most attempts stop. Empty if none fails."""
    stops = [("before any action", mission["failed_first"])]
    stops += [(f"after {step['name']}", step["then_failed"]) for step in mission["steps"]]
    when, failed = max(stops, key=lambda stop: stop[1]["count"])
    if not failed["count"]:
        return ""
    share, place = _failures(failed)
    return f"The commonest failure comes {when}: {share} of all attempts, mostly at ({place})."
