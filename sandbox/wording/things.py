"""A mission's things, conditions and actions in words."""

import math
from collections.abc import Collection, Sequence

from stealthlab.engine.level.facts import is_met
from stealthlab.engine.level.fields import Condition
from stealthlab.engine.level.model import Door, Goal, Item, Level, Passage
from stealthlab.engine.play.playthrough import Playthrough
from stealthlab.engine.play.records import things_of
from stealthlab.engine.rules.events import Event
from stealthlab.engine.rules.targets import Verb
from stealthlab.sandbox.wording import counted, figure

Thing = Item | Door | Passage
NOUNS = {"loot": "Loot", "key": "A key", "switch": "A switch"}


def clause_words(clause: str | Sequence[str]) -> str:
    return clause if isinstance(clause, str) else " or ".join(clause)


def condition_words(condition: Condition) -> str:
    is_mixed = any(not isinstance(clause, str) and len(clause) > 1 for clause in condition)
    return (", and " if is_mixed else " and ").join(map(clause_words, condition))


def thing_of(level: Level, verb: int, subject: int) -> Thing:
    """That a target is."""
    return level.passages[subject] if verb == Verb.PASS else level.usables[subject]


def deed_words(thing: Thing) -> str:
    if isinstance(thing, Item):
        return f"{'use' if thing.kind == 'switch' else 'take'} {thing.name}"
    return f"{'open' if isinstance(thing, Door) else 'enter'} {thing.name}"


def lack_words(thing: Thing | Goal, facts: Collection[str]) -> str:
    """What it needs that does not hold. Empty if there is nothing."""
    unmet = tuple(clause for clause in thing.needs if not is_met((clause,), facts))
    return f"{'The goal' if isinstance(thing, Goal) else thing.name} needs {condition_words(unmet)}" * bool(unmet)


def thing_lines(thing: Thing) -> list[str]:
    """Its name, then details."""
    if isinstance(thing, Passage):
        noun = "A one-way passage" if thing.one_way else "A passage"
    else:
        noun = NOUNS[thing.kind] if isinstance(thing, Item) else "A door"
    lines = [thing.name, noun + f": it takes {figure(thing.time, 's')}" * bool(thing.time)]
    lines += [f"Needs {condition_words(thing.needs)}"] * bool(thing.needs)
    if not isinstance(thing, Passage) and thing.lasts < math.inf:
        lines.append(f"Lasts {figure(thing.lasts, 's')}")
    if isinstance(thing, Item):
        lines += [
            f"Gives {counted(count, noun)}" for count, noun in ((thing.ammo, "round"), (thing.stones, "stone")) if count
        ]
        lines += [f"Makes a noise that is heard within {figure(thing.noise.radius, 'm')}"] if thing.noise else []
    return lines


def action_lines(run: Playthrough, level: Level) -> list[str]:
    """Each, with the time at which it ends."""

    def words(kind: int, subject: int, x: float, y: float) -> str:
        if kind == Event.THROW:
            return f"throw a stone to ({x:.1f}, {y:.1f})"
        if kind == Event.TAKEDOWN:
            return f"take down {level.enemy_names[subject]}"
        return deed_words(level.passages[subject] if kind == Event.PASS else level.usables[subject])

    return [f"{end:.1f} s: {words(*rest)}" for end, *rest in run.actions[["end", "kind", "subject", "x", "y"]].tolist()]


def actions_in_brief(run: Playthrough, level: Level) -> str:
    """Doors are left out, unless there is nothing else."""
    names, actions = things_of(level) | {Event.THROW: ["stone"]}, run.actions
    is_door = (actions["kind"] == Event.USE) & (actions["subject"] >= len(level.items))
    kept = actions if is_door.all() else actions[~is_door]
    return ", ".join(names[kind][subject] for kind, subject in kept[["kind", "subject"]].tolist()) or "no actions"
