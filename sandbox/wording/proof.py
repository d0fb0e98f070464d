"""A proof in words, the same in the terminal, the window and the report."""

from stealthlab.planner.proof.answers import Cause, Deed, Reason, Stealth
from stealthlab.planner.results.summary import Summary
from stealthlab.planner.studies.slack import slack_bounds
from stealthlab.sandbox.wording import WALLED_OFF, counted, figure, some_of

MOST_BLOCKERS = 6
TIGHT_HEADINGS = ("Place", "Where", "Safe window", "Open", "Closed by")
LEG_HEADINGS = ("Leg", "On the route", "Slack")
DEEDS = {
    Deed.USE: "use {}",
    Deed.PASS: "go through {}",
    Deed.BE_SEEN: "be seen by {}",
    Deed.OUTLAST: "be in the wrong place as {} lapses",
    Deed.TAKE_DOWN: "take down {}",
    Deed.THROW: "throw a stone",
    Deed.BE_GLIMPSED: "let {} glimpse you",
}
ORDER_HEADINGS = ("Step", "When", "What", "Where")
NEEDED = {Deed.TAKE_DOWN: "a takedown", Deed.THROW: "a stone"}


def verdict_title(summary: Summary) -> str:
    return f"Stealth is {summary['stealth']}"


def verdict_detail(summary: Summary) -> str:
    horizon = figure(summary["grid"]["horizon"], "s")
    if summary["stealth"] == Stealth.POSSIBLE:
        return f"The fastest unseen way found takes {summary['fastest']:.1f} s."
    if summary["stealth"] == Stealth.UNDECIDED:
        return _doubt(summary)
    if summary["reason"] == Reason.WALLED_OFF:
        return WALLED_OFF
    if summary["reason"] == Reason.LOCKED:
        return f"The mission is locked: it cannot be finished even with no enemies. {_out_of_reach(summary)}"
    if summary["reason"] == Reason.NEEDS_SIGHTING:
        need = "The mission needs an enemy's fall or an alert, and neither comes to a player who is never seen."
        return f"{need} {_out_of_reach(summary)}"
    if summary["reason"] == Reason.HORIZON:
        return f"Even with no enemies, the goal is too far to reach within the horizon of {horizon}."
    if summary["starts_in_sight"] and len(summary["blockers"]) == 1:
        return f"The start is in sight as play begins, and {summary['blockers'][0]} alone closes the way."
    lasts = f"for the whole horizon of {horizon}" if summary["time_limit"] else "for all time"
    return f"{_close(summary['blockers'])} the way {lasts}{', whatever the player does' * summary['verbs']}."


def _close(blockers: list[str]) -> str:
    *others, last = blockers
    if len(others) >= MOST_BLOCKERS:
        others, last = others[: MOST_BLOCKERS - 1], f"{len(others) - MOST_BLOCKERS + 2} more"
    return f"{', '.join(others)} and {last} together close" if others else f"{last} closes"


def has_ladder(summary: Summary) -> bool:
    """Whether there is anything to say of a clean player that the verdict on stealth does not."""
    return bool(summary["verbs"] and summary["stealth"] != Stealth.IMPOSSIBLE)


def clean_title(summary: Summary) -> str:
    return {
        Stealth.POSSIBLE: "It can be done clean",
        Stealth.IMPOSSIBLE: "It cannot be done clean",
        Stealth.UNDECIDED: "Whether it can be done clean is undecided",
    }[summary["clean"]]


def clean_detail(summary: Summary) -> str:
    rung, clean = summary["clean_rung"], "with no glimpse, takedown or noise"
    within = f" within the horizon of {figure(summary['grid']['horizon'], 's')}" * bool(summary["time_limit"])
    if summary["clean"] == Stealth.POSSIBLE:
        return f"The fastest way found {clean} takes {rung['fastest']:.1f} s."
    if summary["clean"] == Stealth.UNDECIDED:
        return f"No way {clean} was found, and none could be ruled out."
    if rung["blockers"]:
        return f"For a player {clean}, {_close(rung['blockers'])} the way{within}."
    return f"Even with no enemy in the way, it takes a takedown or a noise to finish{within}."


def means_figure(way: Summary) -> str:
    """The takedowns and stones of a proof, or of one of its fewest. Empty if it has no way."""
    if way["takedowns"] is None:
        return ""
    counts = [counted(way[f"{noun}s"], noun) for noun in ("takedown", "stone") if way[f"{noun}s"]]
    return " and ".join(counts) or "no takedown or stone"


def fewest_line(summary: Summary) -> str:
    """Empty unless it can be done unseen, and no clean way was found."""
    if not summary["fewest"] or summary["clean"] == Stealth.POSSIBLE:
        return ""
    if not (summary["takedowns"] or summary["stones"]):
        return "It can be done unseen with no takedown and no stone."
    needed = " or without ".join(NEEDED[deed] for deed in summary["needed"])
    line = f"The fewest found to be enough: {'; or '.join(map(means_figure, summary['fewest']))}."
    return line + f" It is impossible without {needed}." * bool(needed)


def ladder_lines(summary: Summary) -> list[str]:
    """The rungs below the verdict on stealth."""
    lines = [f"{clean_title(summary)}. {clean_detail(summary)}", fewest_line(summary)] if has_ladder(summary) else []
    return [line for line in lines if line]


def order_caption(summary: Summary) -> str:
    """For the picture of a proof that has a `fewest_line`."""
    way = f"Green is a way with {means_figure(summary)}, with its steps numbered."
    return f"{way} Blue is where a clean player {'can' if summary['clean'] == Stealth.IMPOSSIBLE else 'may'} get to."


def _deed_words(do: Deed, what: str | None) -> str:
    words = DEEDS[do].format(what)
    return words[0].upper() + words[1:]


def order_rows(summary: Summary) -> list[tuple[str, ...]]:
    """Under ORDER_HEADINGS, on a level with verbs. The numbers are those on the pictures."""
    return [
        (
            str(number),
            f"{step['time']:.1f} s",
            _deed_words(step["do"], step["what"]) + f", which draws {some_of(step['draws'])}" * bool(step["draws"]),
            "{:.1f}, {:.1f}".format(*step["at"]),
        )
        for number, step in enumerate(
            summary["fewest"][0]["steps"] if summary["verbs"] and summary["fewest"] else (), 1
        )
    ]


def _out_of_reach(summary: Summary) -> str:
    if names := summary["out_of_reach"]:
        return f"Out of reach: {some_of(names)}."
    return "The player cannot get to the goal, or not with what it needs."


def _doubt(summary: Summary) -> str:
    doubt, cell = summary["doubt"], figure(100 * (summary["sweep_cell"] or 0), "cm")
    where = " at ({:.1f}, {:.1f})".format(*doubt["at"]) if doubt["at"] else ""
    who = f", in sight of {some_of(doubt['enemies'])}" if doubt["enemies"] else ""
    if doubt["cause"] == Cause.LATE:
        first = f"There is no unseen way in the first {figure(doubt['closed_until'], 's')}"
        return f"{first}, but one may open later{where}{who}. To ask about a time limit, set grid.horizon."
    if doubt["cause"] == Cause.STATES:
        why = "The mission has more states than a proof tries, so none could be ruled out."
    elif doubt["cause"] == Cause.VERBS:
        why = "None could be ruled out, since sneaking, a glimpse, a lure or a takedown may open one."
    elif doubt["cause"] == Cause.COARSE:
        why = f"The level is too large to cover finely, and cells of {cell} could not rule one out."
    else:
        why = f"Cells of {cell} could not rule one out, so any way is very narrow or very tightly timed."
    return f"No unseen way was found. {why}" + f" The doubt is{where}{who}." * bool(where)


def verdict_line(summary: Summary) -> str:
    return f"{verdict_title(summary)}. {verdict_detail(summary)}"


def slack_figure(summary: Summary) -> str:
    """Empty if there is none."""
    if summary["slack"] is None:
        return ""
    if not (summary["unwatched"] or round(summary["slack"], 1)):
        return "none" if summary["slack_exhaustive"] else "none found"
    return (
        "unlimited"
        if summary["unwatched"]
        else "at least " * (not summary["slack_exhaustive"]) + f"±{summary['slack']:.1f} s"
    )


def slack_range(summary: Summary) -> tuple[float, float]:
    """The least and the most seconds that it can be, as they are shown. For a level on which stealth is possible."""
    least, most = slack_bounds(summary)
    return round(least, 1), round(most, 1)


def slacks_differ(before: Summary, after: Summary) -> bool | None:
    """None if a figure that is only a lower bound leaves that open."""
    if before["slack"] is None or after["slack"] is None:
        return before["slack"] != after["slack"]
    lower, higher = sorted(map(slack_range, (before, after)))
    return True if lower[1] < higher[0] else False if lower[0] == lower[1] == higher[1] else None


def slack_line(summary: Summary) -> str:
    """Empty if there is none."""
    if summary["slack"] is None:
        return ""
    if summary["verbs"]:
        return _slack_on_the_ladder(summary)
    if summary["unwatched"] and summary["mission"]:
        return "The slack is unlimited: one route is unseen whenever it begins. A timer on it may still be tight."
    if summary["unwatched"]:
        return "The slack is unlimited: nobody ever watches one of the routes, so timing does not matter."
    if not round(summary["slack"], 1):
        return "There is no slack on the ways found: they need all but perfect timing."
    return (
        f"The slack is {slack_figure(summary)}: the safest route can be run that much early or late, and stay unseen."
    )


def _slack_on_the_ladder(summary: Summary) -> str:
    lead, clean = "The slack for staying unseen, with glimpses allowed, is", slack_figure(summary["clean_rung"])
    if summary["unwatched"]:
        line = f"{lead} unlimited: one route is unseen whenever it begins, if it is taken at the right pace."
    elif round(summary["slack"], 1):
        line = f"{lead} {slack_figure(summary)}: the safest route can be run that much early or late."
        is_lured = any(leg["after_lure"] for leg in summary["legs"])
        line += " So can what follows a lure." * is_lured
    else:
        line = "There is no slack for staying unseen on the ways found: they need all but perfect timing."
    return line + f" For staying clean: {clean}." * bool(clean)


def leg_rows(summary: Summary) -> list[tuple[str, ...]]:
    """Under LEG_HEADINGS."""
    return [
        (f"{leg['from']} to {leg['to']}", f"{leg['start']:.1f} to {leg['end']:.1f} s", slack_figure(leg))
        for leg in summary["legs"]
    ]


def dead_ends_line(summary: Summary) -> str:
    """Empty unless it is a mission that may be finished."""
    if not summary["mission"] or summary["reason"] in (Reason.LOCKED, Reason.WALLED_OFF):
        return ""
    count, is_sure = len(summary["dead_ends"]), summary["dead_ends_exhaustive"]
    if count:
        return f"The mission has {counted(count, 'dead end')}{', and may have more' * (not is_sure)}."
    if is_sure:
        return "The mission has no dead end."
    doubts = (
        "a timer is too close to call, an enemy may be out of reach or unbeatable, "
        "a body that is found may lead to one, or the states are too many"
    )
    return f"No dead end was found, but the proof is not sure: {doubts}."


def dead_end_lines(summary: Summary) -> list[str]:
    lines = []
    for end in summary["dead_ends"]:
        steps = ", then ".join(DEEDS[step["do"]].format(step["what"]) for step in end["steps"])
        lines.append(f"{steps[0].upper()}{steps[1:]}. {_out_of_reach(end)}")
    return lines


def tight_rows(summary: Summary) -> list[tuple[str, ...]]:
    """Under TIGHT_HEADINGS. The numbers are those on the pictures."""
    return [
        (
            str(number),
            "{:.1f}, {:.1f}".format(*place["at"]),
            f"{place['window']:.1f} s",
            f"{place['opens']:.1f} to {place['closes']:.1f} s",
            place["enemy"],
        )
        for number, place in enumerate(summary["tight_places"], 1)
    ]
