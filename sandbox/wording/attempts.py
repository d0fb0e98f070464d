"""Simulated players' attempts in words. `played` is the part of a summary under `attempts`."""

from collections.abc import Sequence

from stealthlab.engine.arrays import Row
from stealthlab.engine.play.playthrough import Outcome, Playthrough
from stealthlab.engine.rules.events import is_sighting
from stealthlab.planner.players.player import Mistake
from stealthlab.planner.results.summary import Summary
from stealthlab.sandbox.wording import Finding, counted, interval_of, percent, playthrough_line

ATTEMPTS_TITLE, SEARCHES_TITLE = "How hard it is", "Ways that exist"
NOT_VALIDATED = (
    "The players are simulated, and not validated against people. "
    "Their figures rank levels and edits, and are no forecast."
)
SEARCHES_NOTE = (
    "A search knows the future and takes back its mistakes, so these figures say what can be done, not how hard it is."
)
FIGURE_LABELS = {
    "finished": "Finished",
    "unseen": "Unseen",
    "died": "Died",
    "detected": "Detected",
    "gave_up": "Gave up",
}
FIGURE_MEANINGS = {
    "finished": "Reached the goal, seen or not",
    "unseen": "Reached the goal and was never seen",
    "died": "Lost a fight",
    "detected": "Raised an alarm",
    "gave_up": "Ran out of patience or of time",
}
# Each follows "it", the attempt.
MISTAKES = {
    Mistake.UNAWARE: "had not seen {enemy}",
    Mistake.SURPRISED: "had not learnt what {enemy} would do",
    Mistake.EARLY: "left {seconds}early",
    Mistake.LATE: "left {seconds}late",
    Mistake.TOO_CLOSE: "passed too close",
    Mistake.CORNERED: "saw no way out",
    Mistake.GAMBLED: "lost patience and took a chance",
    Mistake.CHOSE_TO_FIGHT: "chose to fight",
    Mistake.APPEARED: "was in view as {enemy} came into play",
    Mistake.BODY_FOUND: "left a body where {enemy} found it",
    Mistake.HEARD: "was heard running",
    Mistake.OVERSTAYED: "risked a glimpse, and stayed in sight too long",
    Mistake.CAUGHT_IN_THE_ACT: "was caught at a takedown",
    Mistake.DISTURBED: "misjudged {enemy}, who had left its patrol to look",
}
CURVE_HEADINGS = ("Skill", *FIGURE_LABELS.values())
CATCH_HEADINGS = ("Enemy", "Spots first", "Ends")
CATCH_NOTE = "Each is a share of all attempts. An enemy ends one by winning a fight, or by raising the alarm."
MISTAKE_HEADINGS = ("Why it was first seen", "Attempts")


def attempts_line(played: Summary) -> str:
    return f"{counted(played['count'], 'attempt')} at skill {played['skill']:g}"


def attempt_findings(played: Summary) -> list[Finding]:
    """In the order of FIGURE_LABELS. Each is a share of all attempts."""
    return [
        Finding(label, percent(played[key]["share"]), interval_of(played[key])) for key, label in FIGURE_LABELS.items()
    ]


def outcome_line(played: Summary) -> str:
    finished, unseen = (percent(played[key]["share"]) for key in ("finished", "unseen"))
    return f"Of {attempts_line(played)}, {finished} finish, and {unseen} finish unseen."


def horizon_line(played: Summary) -> str:
    """Empty if the horizon stopped nobody."""
    late = played["out_of_time"]
    line = f"{percent(late['share'])} were still playing at the horizon, and count as having given up."
    return line * bool(late["count"])


def skill_name(skill: float) -> str:
    return {0.0: "Newcomer", 1.0: "Expert"}.get(skill, f"{skill:g}")


def curve_rows(played: Summary) -> list[tuple[str, ...]]:
    """Under CURVE_HEADINGS."""
    return [
        (skill_name(point["skill"]), *(percent(point[key]["share"]) for key in FIGURE_LABELS))
        for point in played["curve"]
    ]


def curve_line(played: Summary) -> str:
    return f"From newcomer to expert, with {counted(played['curve'][0]['count'], 'attempt')} at each skill"


def catchers(played: Summary) -> list[Summary]:
    """The enemies, those that spot the most first."""
    return sorted(played["enemies"], key=lambda enemy: (-enemy["spots_first"]["count"], -enemy["ends"]["count"]))


def catch_row(enemy: Summary) -> tuple[str, ...]:
    """Under CATCH_HEADINGS."""
    return enemy["name"], percent(enemy["spots_first"]["share"]), percent(enemy["ends"]["share"])


def mistake_rows(played: Summary) -> list[tuple[str, str]]:
    """Under MISTAKE_HEADINGS, the commonest first."""
    made = sorted(((key, one) for key, one in played["mistakes"].items() if one["count"]), key=lambda m: -m[1]["count"])
    return [
        (MISTAKES[Mistake[key.upper()]].format(enemy="the enemy", seconds="").capitalize(), percent(one["share"]))
        for key, one in made
    ]


def why_caught(note: Row, names: Sequence[str]) -> str:
    """Such as "left 0.4 s late". Empty for one that was never seen. `names` are the level's enemies'."""
    if note["spotted_by"] < 0:
        return ""
    seconds = f"{note['seconds']:.1f} s " if round(note["seconds"], 1) else "a moment "
    return MISTAKES[Mistake(note["mistake"])].format(enemy=names[note["spotted_by"]], seconds=seconds)


def caught_line(run: Playthrough, note: Row, names: Sequence[str]) -> str:
    """Why an attempt was seen, and why it gave up. Empty for one that finished unseen."""
    lines = []
    if why := why_caught(note, names):
        time = run.events["start"][is_sighting(run.events)].min()
        found_out = "Found out" if note["mistake"] == Mistake.BODY_FOUND else "Spotted"
        lines.append(f"{found_out} by {names[note['spotted_by']]} at {time:.1f} s: it {why}.")
    if run.outcome == Outcome.GAVE_UP:
        lines.append("The horizon came first." if note["out_of_time"] else "It found no way on that it would take.")
    return " ".join(lines)


def attempt_line(run: Playthrough, note: Row, names: Sequence[str]) -> str:
    """How it ended, and why."""
    return f"{playthrough_line(run, 'Attempt')} {caught_line(run, note, names)}".rstrip()
