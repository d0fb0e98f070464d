"""Which enemies an unseen player may take down or send on a detour, from the ground that it can reach.

Until the first such deed, every enemy keeps to its patrol, so a flood among them holds the place that it is done from.
An enemy to whom it may be done counts for less in the next flood, from the start, and so on until there is no other.
"""

import math
from collections.abc import Callable
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from stealthlab.engine.arrays import Array
from stealthlab.engine.rules.world import Reaction
from stealthlab.engine.tolerances import EYE_GAP, TAKEDOWN_REACH
from stealthlab.planner.proof.missions.mission import GENEROUS, HAIR, Mission, union_of


class Means(NamedTuple):
    """What an unseen player may do."""

    clean: bool = False  # it is never sensed, and makes no noise
    takedowns: bool = True
    stones: bool = True
    escapes_meters: bool = False  # only a bump fills one. No player can, but a flood that allows it costs far less.


ANY_MEANS, CLEAN = Means(), Means(True, False, False)


class Unrest(NamedTuple):
    """What the player may have brought about, at any time."""

    unknown: int = 0  # facts
    turning: frozenset[int] = frozenset()  # enemies who stay where they are, but may face any way
    loose: frozenset[int] = frozenset()  # enemies who may be anywhere, or fallen


class Disturbances:
    def __init__(self, mission: Mission) -> None:
        self._mission, self._level, self._enemies = mission, mission.occupancy.level, mission.occupancy.world.enemies
        self.beat, self.grip, self.sensing = cache(self._beat), cache(self._grip), cache(self._sensing)
        self._throwing, self._finders = cache(self._throws_from), cache(self._who_would_find)
        self._hears = cache(self._noisy_items)
        self._stones = union_of(mission.bits[item.name] for item in self._level.items if item.stones)

    def _keyframes(self, enemy: int) -> Array:
        keys, schedules = self._mission.occupancy.patrols
        return keys[schedules["first"][enemy] : schedules["last"][enemy] + 1]

    def _beat(self, enemy: int) -> BaseGeometry:
        """Everywhere that its patrol goes."""
        places = np.column_stack([self._keyframes(enemy)[axis] for axis in "xy"])
        return shapely.LineString(places) if np.ptp(places, axis=0).any() else shapely.Point(places[0])

    def _is_posted(self, enemy: int) -> bool:
        return isinstance(self.beat(enemy), shapely.Point)

    def _within(self, source: BaseGeometry, metres: float, walls: BaseGeometry) -> BaseGeometry:
        """At least every place with a line to some part of the source that is no longer, and touches no wall."""
        around = source.buffer(metres * GENEROUS + HAIR, quad_segs=16) & shapely.box(0, 0, *self._level.size)
        parts = shapely.get_parts(around - (walls - source.buffer(2 * EYE_GAP)))
        return shapely.union_all(parts[shapely.intersects(parts, source)])

    def _grip(self, enemy: int) -> BaseGeometry:
        """From where it may be taken down on its patrol."""
        return self._within(self.beat(enemy), self._enemies["radius"][enemy] + TAKEDOWN_REACH, self._mission.barriers)

    def _sensing(self, enemy: int) -> BaseGeometry:
        """Where it may sense the player from its patrol."""
        traits, opaque = self._enemies[enemy], self._mission.occupancy.regions.opaque
        seen = self._within(self.beat(enemy), max(traits["reach"], traits["sneak_range"]), opaque)
        return seen | self._within(self.beat(enemy), traits["hearing"], shapely.Polygon())

    @cached_property
    def _aims(self) -> BaseGeometry:
        return self._mission.occupancy.regions.floor.buffer(HAIR - self._level.player.radius, quad_segs=16)

    def _throws_from(self, enemy: int) -> BaseGeometry:
        """From where a stone may be thrown that it hears."""
        player = self._level.player
        aims = self._aims & self._within(self.beat(enemy), player.stone_noise, shapely.Polygon())
        return self._within(aims, player.throw_range, self._mission.occupancy.regions.opaque)

    def _noisy_items(self, enemy: int) -> int:
        return union_of(
            self._mission.bits[item.name]
            for item in self._level.items
            if item.noise and self.beat(enemy).dwithin(shapely.Point(item.noise.at), item.noise.radius + HAIR)
        )

    def _who_would_find(self, victim: int) -> list[int]:
        """Those who never move, and would find its body at once while they are left alone."""
        regions, body, fixtures = self._mission.occupancy.regions, self.beat(victim), self._mission.fixtures
        screens = [regions.opaque, regions.low, *(fixture.shape for fixture in fixtures)]
        if not self._is_posted(victim) or regions.cover.dwithin(body, HAIR):
            return []
        finders = []
        for enemy, keys in enumerate(self._level.enemies):
            if enemy == victim or not keys.finds_bodies or keys.when or not self._is_posted(enemy):
                continue
            facings, line = self._keyframes(enemy)["facing"], shapely.LineString([keys.at, body.coords[0]])
            bearing = math.degrees(math.atan2(body.centroid.y - keys.at[1], body.centroid.x - keys.at[0]))
            aside = abs((bearing - facings[0] + 180) % 360 - 180) + np.ptp(facings)
            is_in_cone = HAIR < line.length < keys.range - HAIR and (aside < keys.fov / 2 - HAIR or keys.fov == 360)
            finders += [enemy] * bool(is_in_cone and not shapely.dwithin(screens, line, HAIR).any())
        return finders

    def may_ever_leave(self, enemy: int) -> bool:
        """Its patrol, in any play."""
        level, traits = self._level, self._enemies[enemy]
        has_cause = level.player.stones or level.player.fight_noise or self._stones or self._hears(enemy)
        has_cause = has_cause or traits["curious"] <= 1 or traits["found_at"] >= 0
        return bool(traits["reacts"] != Reaction.NEVER and has_cause)

    def after(
        self, unrest: Unrest, made: int, reaches: Callable[[BaseGeometry], bool], living: Array, means: Means
    ) -> Unrest:
        """For a player who has made some facts, and who `reaches` some places."""
        player, turning, loose, unknown = self._level.player, set(unrest.turning), set(unrest.loose), unrest.unknown
        throws = means.stones and player.stone_noise > 0 and (player.stones or made & self._stones)
        for enemy, (name, traits) in enumerate(zip(self._level.enemy_names, self._enemies, strict=True)):
            if not ((fact := self._mission.bits.get(name, 0)) or living[enemy]):
                continue
            is_slow = max(traits["notice_near"], traits["notice_far"]) > self._level.grid.tick
            if (
                traits["reacts"] != Reaction.NEVER
                and enemy not in turning | loose
                and (
                    made & self._hears(enemy)
                    or (is_slow and traits["curious"] < 1 and reaches(self.sensing(enemy)))
                    or (throws and reaches(self._throwing(enemy)))
                )
            ):
                stays = self._is_posted(enemy) and (traits["reacts"] == Reaction.TURN or not traits["hurry"])
                (turning if stays else loose).add(enemy)
            if means.takedowns and traits["takedown"] and (enemy in loose or reaches(self.grip(enemy))):
                steady = (living[other] and other not in turning | loose for other in self._finders(enemy))
                if enemy in loose or not any(steady):
                    loose.add(enemy)
                    unknown |= fact
        return Unrest(unknown, frozenset(turning - loose), frozenset(loose))
