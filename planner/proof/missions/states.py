"""What a player can do in a mission if no enemy is in the way, as steps between states.

While no timer runs, a state is the facts and a room, and the steps are exact. While one does, there are two sets of
rules, with the truth between them. By the *generous* ones, a walk takes the least time that it could, and a fact may
lapse early. By the *strict* ones, the player follows real walks, and waits only for a fact to lapse.
"""

from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import islice
from typing import NamedTuple

import numpy as np
import shapely

from stealthlab.engine.arrays import Array
from stealthlab.engine.rules.combat import duels
from stealthlab.engine.rules.encounter import Fate
from stealthlab.engine.rules.events import EVENT
from stealthlab.engine.rules.fixtures import SOLID
from stealthlab.engine.rules.state import Start, new_history
from stealthlab.engine.rules.step import begin, play_step
from stealthlab.engine.rules.targets import NO_ACTION, Place
from stealthlab.engine.rules.verbs import can_take_down
from stealthlab.engine.tolerances import TAKEDOWN_REACH
from stealthlab.planner.grid.exposure import ever_watched
from stealthlab.planner.proof.answers import Deed, Step
from stealthlab.planner.proof.missions.mission import Action, Mission, members_of, union_of
from stealthlab.planner.proof.missions.prover import MissionProver
from stealthlab.planner.proof.missions.rooms import NO_ROOM, Rooms, Spot, Travel
from stealthlab.planner.proof.missions.ways import is_unseen_at

STANDING_STATES = 256  # of a history, for a player who stands still and is glimpsed again and again
MOST_GRIPS = 8  # places from which a takedown is tried
Timers = tuple[tuple[int, int], ...]  # each fact's bit, and the ticks that it had left when the player was at the spot


class State(NamedTuple):
    facts: int
    cell: int  # the first of its room, unless a fixture covers it
    timers: Timers = ()
    spot: Spot | None = None  # while a timer runs: where the player last was
    spare: int = 0  # helpful facts that could have been had before the timers began, and so are not tried now


Steps = Iterator[tuple[Step, State]]


class States:
    def __init__(self, mission: Mission, prover: MissionProver) -> None:
        self.mission, self.rooms, level = mission, Rooms(mission), mission.occupancy.level
        self.travel, enemies = Travel(mission, self.rooms, prover), mission.occupancy.world.enemies
        self._gives = [  # by seeing the player, and by falling
            (mission.bits.get(enemy.raises or "", 0) * (not ends_play), mission.bits.get(name, 0) * (not is_alarm))
            for name, enemy, (ends_play, is_alarm) in zip(
                level.enemy_names, level.enemies, enemies[["ends_play", "alarm"]].tolist(), strict=True
            )
        ]
        self._has_verbs, self._disturbances = mission.occupancy.world.has_verbs, prover.disturbances
        falls = [mission.bits.get(name, 0) for name in level.enemy_names]
        self._by_takedown = [fact * can for fact, can in zip(falls, enemies["takedown"].tolist(), strict=True)]
        self._by_bodies = [mission.bits.get(enemy.raises or "", 0) * enemy.finds_bodies for enemy in level.enemies]
        may_give = [
            union_of([*a, b, c]) for a, b, c in zip(self._gives, self._by_takedown, self._by_bodies, strict=True)
        ]
        self._can_be_met = (enemies["alarm"] | duels(level).winnable).tolist()
        self.walls = [fixture.when for fixture in mission.fixtures if fixture.does & SOLID]
        self.presences = [when for when, gives in zip(mission.enemies, may_give, strict=True) if gives]
        self.actions = mission.actions_for([*self.walls, *self.presences])
        self.needs = [action.needs for action in (mission.goal, *self.actions)]
        self.wanted = union_of([*(each.wanted for each in self.needs), *(each.unwanted for each in self.walls)])
        harmful = union_of([*(each.unwanted for each in self.needs), *(each.wanted for each in self.walls)])
        self.from_enemies = union_of(may_give) & (self.wanted | harmful)
        harmful |= union_of(each.wanted | each.unwanted for each in self.presences)
        self.helpful = self.wanted & ~harmful & ~mission.timed  # to have one is never worse than not to
        self.start = self._state(0, self.rooms.spot_at(level.player.start), (), 0, False)
        self._in_room, self._watched, self._is_seen_in = cache(self._targets_in), cache(self._ever), cache(self._sees)
        self._may_be_seen_in, self._is_taken_in = cache(self._may_see), cache(self._can_take)

    def standing(self, facts: int) -> int:
        return self.mission.fixtures_there(SOLID, facts)

    def is_covered(self, state: State) -> bool:
        """Only by the generous rules, since a timer that lapses at the same tick may take the fixture away."""
        return bool(self.rooms.covers[state.cell] & self.standing(state.facts))

    def _state(self, facts: int, spot: Spot, timers: Timers, spare: int, generous: bool) -> State | None:
        """None if a wall has closed on the player."""
        if (room := self.rooms.while_standing(self.standing(facts))[spot.cell]) == NO_ROOM:
            return State(facts, spot.cell, timers, spot, spare) if timers and generous else None
        return State(facts, room, timers, spot, spare) if timers else State(facts, room)

    def _targets_in(self, standing: int, room: int) -> list[tuple[Action, Spot]]:
        rooms, actions = self.rooms.while_standing(standing), (self.mission.goal, *self.actions)
        return [
            (each, spot) for each in actions for spot in self.rooms.spots(each, standing) if rooms[spot.cell] == room
        ]

    def available(self, state: State) -> list[tuple[Action, Spot]]:
        """The goal too. There may be no time to get there."""
        facts, found = state.facts, self._in_room(self.standing(state.facts), state.cell)
        return [(action, spot) for action, spot in found if not action.fact & facts and action.needs.may_hold(facts)]

    def _walk(self, state: State, spot: Spot, generous: bool) -> tuple[float, Spot]:
        if not state.spot:
            return 0, spot
        if generous:
            return self.travel.least(state.spot, spot), spot
        return self.travel.walk(state.spot, spot, self.standing(state.facts))

    def is_won(self, state: State, generous: bool) -> bool:
        spots = (spot for action, spot in self.available(state) if action is self.mission.goal)
        walks = (self._walk(state, spot, generous)[0] for spot in spots)
        return any(all(ticks < left + generous for _, left in state.timers) for ticks in walks)

    def after(self, state: State, action: Action, spot: Spot, generous: bool, spare: int = 0) -> State | None:
        ticks, spot = self._walk(state, spot, generous)
        if any(left <= ticks for _, left in state.timers):
            return None
        ends = int(ticks) + action.ticks
        lapsed = union_of(fact for fact, left in state.timers if left <= ends)
        if lapsed and not generous and self.rooms.covers[spot.cell]:
            return None
        timers = [(fact, left - ends) for fact, left in state.timers if left > ends]
        timers += [(action.fact, action.lasts)] * bool(action.lasts)
        spot = self.rooms.spot_at(action.leads_to) if action.leads_to else spot
        return self._state(state.facts & ~lapsed | action.fact, spot, tuple(sorted(timers)), spare, generous)

    def by_acting(self, state: State, generous: bool) -> Steps:
        available = self.available(state)
        spare = state.spare if state.timers else union_of(action.fact for action, _ in available) & self.helpful
        for action, spot in available:
            is_tried = action.ticks and not action.fact & state.spare
            if is_tried and (after := self.after(state, action, spot, generous, spare)):
                yield step_of(action), after

    def _cells(self, state: State) -> list[Spot]:
        rooms = self.rooms.while_standing(self.standing(state.facts))
        return [cell for cell in self.rooms.cells if state.cell in (rooms[cell.cell], cell.cell)]

    def _changed(self, state: State, facts: int, cell: Spot, timers: Timers) -> State | None:
        """By the generous rules, with the player anywhere in a cell."""
        after = self._state(facts, cell, timers, state.spare, True)
        return after._replace(spot=state.spot) if after and timers else after

    def by_waiting(self, state: State, generous: bool) -> Steps:
        soonest = min((left for _, left in state.timers), default=0)
        for cell in self._cells(state) if state.timers else ():
            ticks, spot = self._walk(state, cell, generous)
            for fact, left in state.timers if ticks <= soonest else ():
                if generous:
                    after = self._changed(
                        state, state.facts ^ fact, cell, tuple(t for t in state.timers if t[0] != fact)
                    )
                elif left == soonest:
                    lapsed = union_of(other for other, ends in state.timers if ends == left)
                    timers = tuple((other, ends - left) for other, ends in state.timers if ends > left)
                    after = self._state(state.facts ^ lapsed, spot, timers, state.spare, False)
                else:
                    continue
                if after:
                    action = next(action for action in self.actions if action.fact == fact)
                    yield Step(Deed.OUTLAST, action.name, action.at), after

    def _by_gaining(self, state: State, facts: int, generous: bool, where: Callable[[Spot], bool]) -> Iterator[State]:
        for cell in self._cells(state) if facts & ~state.facts and (generous or not state.timers) else ():
            is_in_time = all(self._walk(state, cell, True)[0] <= left for _, left in state.timers)
            if is_in_time and where(cell) and (after := self._changed(state, state.facts | facts, cell, state.timers)):
                yield after

    def by_any_enemy(self, state: State, generous: bool) -> Iterator[State]:
        """By the generous rules, an enemy's fall or alert is there for the asking wherever it may see the player."""
        if not generous:
            yield from (after for _, after in self.by_being_seen(state, False))
        for enemy, gives in enumerate(self._gives) if generous else ():
            for index in members_of(union_of(gives) & self.from_enemies):
                yield from self._by_gaining(state, 1 << index, True, partial(self._may_be_seen_in, enemy))
            yield from self._by_gaining(state, self._by_bodies[enemy] & self.from_enemies, True, lambda _: True)

    def _may_see(self, enemy: int, cell: Spot) -> bool:
        if self._has_verbs:
            return self._disturbances.may_ever_leave(enemy) or self._disturbances.sensing(enemy).intersects(cell.shape)
        size = self.mission.occupancy.level.grid.cell
        rows, columns = np.nonzero(ever_watched(self.mission.occupancy, enemy))
        return bool(cell.shape.dwithin(shapely.multipoints((np.column_stack([columns, rows]) + 0.5) * size), size))

    def by_being_seen(self, state: State, generous: bool) -> Steps:
        """Only where it can really happen; but with verbs, by the generous rules, wherever it might."""
        level = self.mission.occupancy.level
        for enemy, gives in enumerate(self._gives):
            step = Step(Deed.BE_SEEN, level.enemy_names[enemy], level.enemies[enemy].at)
            if self._can_be_met[enemy] and self.mission.enemies[enemy].may_hold(state.facts):
                where = partial(self._is_seen_in, enemy, state.facts)
                where = partial(self._may_be_seen_in, enemy) if generous and self._has_verbs else where
                for after in self._by_gaining(state, union_of(gives) & self.from_enemies, generous, where):
                    yield step, after
            if generous:  # to have a body found is to be seen
                for after in self._by_gaining(state, self._by_bodies[enemy] & self.from_enemies, True, lambda _: True):
                    yield step, after

    def by_takedown(self, state: State, generous: bool) -> Steps:
        level = self.mission.occupancy.level
        for enemy, fact in enumerate(self._by_takedown):
            if fact & self.from_enemies and self.mission.enemies[enemy].may_hold(state.facts):
                where = partial(self._may_take, enemy) if generous else partial(self._is_taken_in, enemy, state.facts)
                for after in self._by_gaining(state, fact, generous, where):
                    yield Step(Deed.TAKE_DOWN, level.enemy_names[enemy], level.enemies[enemy].at), after

    def _may_take(self, enemy: int, cell: Spot) -> bool:
        return self._disturbances.may_ever_leave(enemy) or self._disturbances.grip(enemy).intersects(cell.shape)

    def _can_take(self, enemy: int, facts: int, cell: Spot) -> bool:
        """From some waypoint, as the enemy stands with its back to it."""
        occupancy, places = self.mission.occupancy, self.travel.points[self.travel.waypoints(cell)]
        places = places[shapely.intersects_xy(self._disturbances.grip(enemy), *places.T)]
        poses, row = occupancy.world.poses[enemy], self.mission.row_with(facts, np.arange(len(self._gives)) == enemy)
        dx, dy = places[:, :1] - poses["x"], places[:, 1:] - poses["y"]
        spare = np.hypot(dx, dy) - occupancy.world.enemies["radius"][enemy]
        is_behind = (spare > 0) & (spare < TAKEDOWN_REACH) & (dx * poses["cos"] + dy * poses["sin"] <= 0)
        tries = zip(
            places[is_behind.any(axis=1)].tolist(),
            is_behind[is_behind.any(axis=1)].argmax(axis=1).tolist(),
            strict=True,
        )
        return any(
            is_unseen_at(occupancy, row, (x, y), tick, 0)
            and can_take_down(occupancy.game, np.empty(0, EVENT), row, enemy, tick, (x, y))
            for (x, y), tick in islice(tries, MOST_GRIPS)
        )

    def _ever(self, enemy: int) -> Array:
        """For each waypoint, whether it may ever be seen."""
        occupancy = self.mission.occupancy
        columns, rows = (self.travel.points / occupancy.level.grid.cell).astype(int).T
        return np.asarray(ever_watched(occupancy, enemy)[rows, columns])

    def _sees(self, enemy: int, facts: int, cell: Spot) -> bool:
        occupancy, waypoints = self.mission.occupancy, self.travel.waypoints(cell)
        row = self.mission.row_with(facts, np.arange(len(self._gives)) == enemy)
        places, last = (
            self.travel.points[waypoints[self._watched(enemy)[waypoints]]],
            occupancy.world.poses.shape[1] - 1,
        )
        in_sight = ((x, y) for x, y in places.tolist() if not is_unseen_at(occupancy, row, (x, y), 0, last))
        has_meter = any(occupancy.level.enemies[enemy].notice)
        return any(not has_meter or self._is_spotted_at(row, place) for place in in_sight)

    def _is_spotted_at(self, row: Array, place: Place) -> bool:
        """If the player stands there until the horizon."""
        game, history = self.mission.occupancy.game, new_history(self.mission.occupancy.world, STANDING_STATES)
        begin(game, history, Start(*place, 1, game.full_health, row), 0)
        fate = play_step(game, history, place, game.world.poses.shape[1] - 1.0, NO_ACTION)
        return fate in (Fate.WON, Fate.DIED, Fate.DETECTED)


def step_of(action: Action) -> Step:
    return Step(Deed.PASS if action.leads_to else Deed.USE, action.name, action.at)
