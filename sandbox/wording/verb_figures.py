"""Takedowns, stones, glimpses and bodies in words. `verbs` is that part of a summary."""

from stealthlab.planner.results.summary import Summary
from stealthlab.sandbox.wording import NOTHING, figure, percent

VERBS_TITLE = "Suspicion, takedowns and noise"
CLEAN_NOTE = (
    "Clean is never sensed at all, with no takedown and no noise. A glimpse only fills part of an enemy's meter, so it "
    "does not count as being seen. A body that is found does."
)
VERBS_NOTE = f"{CLEAN_NOTE} Each share is of all attempts, or of the ways found."
SIDES = {"attempts": "Attempts", "searches": "Ways found"}
COUNT_LABELS = {
    "takedowns": "Take somebody down",
    "stones": "Throw a stone",
    "glimpses": "Are glimpsed",
    "bodies_found": "Have a body found",
}
ENEMY_LABELS = {
    "glimpses": "Glimpses",
    "detours": "Investigates",
    "taken_down": "Is taken down",
    "finds_body": "Finds a body",
}
Rows = list[list[str]]  # the first holds the headings


def _sides(verbs: Summary) -> dict[str, Summary]:
    """By heading, those that have any playthrough."""
    return {title: side for key, title in SIDES.items() if (side := verbs[key]) and side["clean"]["share"] is not None}


def verb_rows(verbs: Summary) -> Rows:
    """Empty if there is no playthrough."""

    def count(one: Summary) -> str:
        return percent(one["share"]) + f" (mean {figure(one['mean'])})" * (one["mean"] != one["share"])

    def meter(one: Summary) -> str:
        return NOTHING if one["median"] is None else f"{percent(one['median'])} (at most {percent(one['max'])})"

    sides, allowed = _sides(verbs), verbs["searches"]
    rows = [["", *sides], ["Finish clean", *(percent(side["clean"]["share"]) for side in sides.values())]]
    rows += [
        [label, *(count(side[key]) for side in sides.values())] for key, label in COUNT_LABELS.items() if allowed[key]
    ]
    if allowed["highest_meter"]:
        rows.append(["Median highest meter, if unseen", *(meter(side["highest_meter"]) for side in sides.values())])
    return rows if sides else []


def enemy_tables(verbs: Summary) -> list[Rows]:
    """For the attempts and the ways found. An enemy or a column with nothing to show is left out."""
    tables = []
    for title, side in _sides(verbs).items():
        keys = [key for key in ENEMY_LABELS if any(enemy[key]["count"] for enemy in side["enemies"])]
        met = sorted(side["enemies"], key=lambda enemy: -max(enemy[key]["count"] for key in ENEMY_LABELS))
        rows = [
            [enemy["name"], *(percent(enemy[key]["share"]) for key in keys)]
            for enemy in met
            if any(enemy[key]["count"] for key in keys)
        ]
        tables += [[[f"In the {title.lower()}", *map(ENEMY_LABELS.__getitem__, keys)], *rows]] * bool(rows)
    return tables


def verb_lines(played: Summary) -> tuple[str, str]:
    """A finding and its detail, from the part on the attempts."""
    shares = [f"{percent(played[key]['share'])} {label.lower()}" for key, label in COUNT_LABELS.items() if played[key]]
    return f"{percent(played['clean']['share'])} of attempts finish clean.", f"{'; '.join(shares)}." * bool(shares)
