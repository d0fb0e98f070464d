"""A search's tree at one of its steps, and what is said of its samples and nodes."""

import math
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, lru_cache

import numpy as np

from stealthlab.engine.arrays import Array, Row
from stealthlab.engine.level.facts import facts_of
from stealthlab.engine.level.model import Level
from stealthlab.engine.play.playthrough import Playthrough
from stealthlab.engine.rules.encounter import Fate
from stealthlab.engine.rules.events import Event
from stealthlab.engine.rules.facts import FOR_GOOD, column_of, fact_holds
from stealthlab.engine.rules.state import Kind
from stealthlab.engine.rules.targets import FIRST_TAKEDOWN, FIRST_THROW, Verb
from stealthlab.engine.rules.world import FALLEN, ON_PATROL, column_for
from stealthlab.planner.search.trace import Trace
from stealthlab.sandbox.draw.camera import Tilt
from stealthlab.sandbox.wording import figure, some_of
from stealthlab.sandbox.wording.things import deed_words, thing_of
from stealthlab.sandbox.wording.verbs import state_lines, verb_words

LEAST_TOP = 10.0  # s
FIGHT_ENDINGS = {
    Fate.DIED: ", and died in the fight.",
    Fate.DETECTED: ": an alarm ended this branch.",
    Fate.REFUSED: ", and this player will not fight.",
    Fate.PAST_HORIZON: ", but the fight would pass the horizon.",
}
REFUSALS = {
    Fate.OUT_OF_REACH: "The action cannot be done there and then.",
    Fate.SHUT_IN: "A wall closed on the player, which ended this branch.",
}
NODE_NAMES = {
    Kind.START: "The start",
    Kind.MOVE: "A move",
    Kind.WAIT: "A wait",
    Kind.COMBAT: "Combat node: first seen",
    Kind.POST_COMBAT: "Post-combat node",
    Kind.DEAD: "Dead state",
    Kind.DETECTED: "Dead state: an alarm",
    Kind.PACK: "Link to a pack",
    Kind.GOAL: "Link to the goal",
    Kind.ACTION: "An action",
    Kind.SHUT_IN: "Dead state: shut in",
    Kind.ACTING: "Part of the way through an action",
}


class Colouring(StrEnum):
    PLAIN = "plain"
    TIME = "time"
    HEALTH = "health"
    PROGRESS = "progress"


@lru_cache(1)
def top_time(trace: Trace) -> float:
    """A round time above every node, for the time axis and for colours."""
    return max(math.ceil(trace.nodes["tick"].max() * trace.problem.world.tick / LEAST_TOP), 1) * LEAST_TOP


@lru_cache(1)
def progress_in(trace: Trace) -> Array:
    """For each node, how many items and doors have been used on the way to it."""
    history, game = trace.tree.history, trace.problem.game
    lapses = column_of(game.world.facts, 0) + 1 + 2 * np.arange((game.targets["verb"] == Verb.USE).sum())
    return np.asarray(np.count_nonzero(history.rows[: history.used["rows"][0], lapses], axis=1)[trace.nodes["row"]])


@lru_cache(1)
def passages_in(trace: Trace) -> Array:
    """For each node, whether a passage leads to it."""
    found = (trace.nodes["kind"] == Kind.ACTION) & (trace.nodes["action"] < FIRST_TAKEDOWN)
    found[found] = trace.problem.game.targets["verb"][trace.nodes["action"][found]] == Verb.PASS
    return np.asarray(found)


def verbs_in(nodes: Array) -> Array:
    """For each node, TAKEDOWN or THROW if it ends one, or else -1."""
    actions = np.where(nodes["kind"] == Kind.ACTION, nodes["action"], 0)
    return np.select([actions >= FIRST_THROW, actions >= FIRST_TAKEDOWN], [Event.THROW, Event.TAKEDOWN], -1)


def _deed_of(trace: Trace, node: Row, level: Level) -> str:
    if node["action"] >= FIRST_TAKEDOWN:
        return verb_words(
            Event.THROW if node["action"] >= FIRST_THROW else Event.TAKEDOWN, node["action"] - FIRST_TAKEDOWN, level
        )
    target = trace.problem.game.targets[node["action"]]
    return deed_words(thing_of(level, target["verb"], target["subject"]))


def first_tilt(trace: Trace) -> Tilt:
    return Tilt(top_time(trace))


@dataclass(frozen=True)
class TreeView:
    trace: Trace
    step: int  # samples drawn
    colouring: Colouring = Colouring.PLAIN
    selected: int | None = None  # node

    @property
    def nodes(self) -> Array:
        return self.trace.nodes[: self.trace.sizes[self.step]]

    @property
    def is_shortcut(self) -> bool:
        """Whether this is the last step of a style that shortcuts, which adds a whole branch that no sample drew."""
        trace = self.trace
        return self.step == len(trace.log) and trace.solution is not None and trace.problem.tuning.halvings > 0

    @property
    def sample(self) -> Row | None:
        """The latest LOG_ENTRY."""
        return self.trace.log[self.step - 1] if self.step and not self.is_shortcut else None

    @property
    def new_nodes(self) -> range:
        """Those that the latest sample added, with their links."""
        return range(self.trace.sizes[self.step - 1] if self.step else 0, self.trace.sizes[self.step])

    @property
    def lit(self) -> int | None:
        """The node whose branch is lit: the one selected, or the solution once it is found."""
        solution = self.trace.solution if self.step == len(self.trace.log) else None
        return solution if self.selected is None else self.selected

    @cached_property
    def lit_playthrough(self) -> Playthrough:
        return self.trace.playthrough(self.lit or 0)

    @cached_property
    def stage(self) -> tuple[float, Playthrough]:
        """The time at which to show the enemies, and the playthrough that says what has become of them."""
        nodes, tick, sample = self.trace.nodes, self.trace.problem.world.tick, self.sample
        new = np.array(self.new_nodes, int)
        telling = [*new[nodes["kind"][new] == Kind.COMBAT][:1], *new[verbs_in(nodes[new]) >= 0]]
        node = self.lit if self.is_shortcut or self.selected is not None else next(iter(telling), None)
        if node is not None:
            return float(nodes["tick"][node] * tick), self.trace.playthrough(node)
        if sample is None:
            return 0.0, self.trace.playthrough(0)
        reached = new[(nodes["tick"][new] == sample["tick"]) & self.trace.problem.world.has_verbs]  # with any detours
        return float(sample["tick"] * tick), self.trace.playthrough(max([*reached[:1], sample["nearest"], 0]))


def _new_events(view: TreeView, kind: Event) -> Array:
    """Of the latest sample's nodes."""
    nodes, events = view.trace.nodes[view.new_nodes], view.trace.tree.history.events
    events = events[
        [row for first, count in nodes[["first_event", "events"]].tolist() for row in range(first, first + count)]
    ]
    return events[(events["kind"] == kind) & (not view.is_shortcut)]


def _sighting_line(view: TreeView, sample: Row, level: Level) -> str:
    trace, names, fate = view.trace, level.enemy_names, Fate(sample["fate"])
    by = f" by {names[sample['seen_by']]}" if sample["seen_by"] >= 0 else ""
    if fate == Fate.REFUSED and trace.problem.wants.clean and trace.problem.world.has_verbs:
        return f"Sensed{by}, and this player stays clean."
    if fate == Fate.REFUSED and by and level.enemies[sample["seen_by"]].finds_bodies:
        return f"The player or a body is seen{by}, and this player will not have that."
    combat = next((node for node in view.new_nodes if trace.nodes["kind"][node] == Kind.COMBAT), None)
    if combat is None:
        return f"Seen{by}{FIGHT_ENDINGS[fate]}"
    before, after = trace.nodes[combat : combat + 2]
    when = f" at {before['tick'] * level.grid.tick:.1f} s"
    if fate != Fate.WON:
        return f"Seen{by}{when}{FIGHT_ENDINGS[fate]}"
    if kills := after["kills"] - before["kills"]:
        return f"Seen{by}{when}: killed {kills}, with {figure(after['health'])} health left."
    for finder, body in _new_events(view, Event.FIND)[["subject", "amount"]][:1].tolist():
        return f"The body of {names[int(body)]} was found by {names[finder]}{when}."
    return f"Seen{by}{when}: it raised an alert."


def sample_line(view: TreeView, level: Level) -> str:
    """What became of the latest sample, and why."""
    trace, sample, nodes = view.trace, view.sample, view.trace.nodes
    added = {Kind(nodes["kind"][node]): nodes[node] for node in view.new_nodes}
    tick = trace.problem.world.tick
    if view.is_shortcut:
        arrival = nodes["tick"][trace.solution] * tick
        return f"The best way found, with its corners and waits cut, reaches the goal at {arrival:.1f} s."
    if sample is None:
        line = "The player starts in sight, with a fight." if Kind.COMBAT in added else "The tree is only the start."
    elif sample["fate"] == Fate.TOO_FAR:
        who = "no node can" if sample["nearest"] < 0 else "the nearest node cannot"
        line = f"Too far for the time: {who} get there by {sample['tick'] * tick:.1f} s."
    elif sample["fate"] == Fate.BLOCKED:
        line = "Blocked by a wall on the way from the nearest node."
    elif sample["fate"] in REFUSALS:
        line = REFUSALS[Fate(sample["fate"])]
    elif sample["fate"] == Fate.PAST_HORIZON and sample["seen_by"] < 0:
        line = "It would pass the horizon."
    elif sample["fate"] == Fate.ADDED:
        line = f"Added, at {sample['tick'] * tick:.1f} s{', with a wait' if Kind.WAIT in added else ''}."
    else:
        line = _sighting_line(view, sample, level)
    if deeds := [_deed_of(trace, nodes[node], level) for node in view.new_nodes if nodes["kind"][node] == Kind.ACTION]:
        line += f" Then: {some_of(list(dict.fromkeys(deeds)))}."
    if away := [level.enemy_names[enemy] for enemy in _new_events(view, Event.DETOUR)["subject"]]:
        line += f" Off patrol: {some_of(list(dict.fromkeys(away)))}."
    if Kind.PACK in added:
        line += " Linked to a pack."
    if view.step == len(trace.log):
        line += " The search ran out of samples." if trace.solution is None else " Reached the goal."
    elif Kind.GOAL in added:
        line += " Reached the goal, and looks on for a better way."
    return line


def node_lines(trace: Trace, index: int, level: Level) -> list[str]:
    """A node's name, then its state."""
    node, names = trace.nodes[index], level.enemy_names
    row = trace.tree.history.rows[node["row"]]
    living, packs_left = (
        (row[: len(names)] == ON_PATROL) | trace.problem.world.enemies["alarm"],
        row[trace.problem.world.packs_from : trace.problem.world.ammo_at],
    )
    world, tick, killed = trace.problem.world, int(node["tick"]), [names[enemy] for enemy in np.flatnonzero(~living)]
    if world.has_verbs:
        killed = [name for enemy, name in enumerate(names) if row[column_for(world, enemy) + FALLEN] < FOR_GOOD]
    facts = [name for fact, name in enumerate(facts_of(level)) if fact_holds(world.facts, row, fact, tick)]
    return [
        NODE_NAMES[Kind(node["kind"])] + (f": {_deed_of(trace, node, level)}" if node["kind"] == Kind.ACTION else ""),
        f"Time {node['tick'] * level.grid.tick:.1f} s, health {figure(node['health'])}",
        f"Enemies alive: {len(names) - len(killed)} of {len(names)}"
        + f" ({'fallen:' if node['takedowns'] else 'killed'} {some_of(killed)})" * bool(killed),
        *[f"Packs left: {packs_left.sum()} of {len(packs_left)}"] * bool(len(packs_left) or not world.has_verbs),
        *[f"Facts: {some_of(facts) or 'none'}"] * level.is_mission,
        *[f"Rounds left: {row[world.ammo_at]}"] * (level.player.ammo < math.inf),
        *(state_lines(world, row, tick, level) if world.has_verbs else ()),
    ]
