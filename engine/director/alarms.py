"""Zones that call a mob when a survivor first steps into them, as a car alarm does."""

import shapely

from stealthlab.engine.director.blackboard import Blackboard
from stealthlab.engine.director.messages import Place
from stealthlab.engine.level.model import polygon_of


class Alarms:
    def __init__(self, blackboard: Blackboard) -> None:
        self.blackboard, zones = blackboard, blackboard.arena.level.zones
        self._armed = {index: polygon_of(zone) for index, zone in enumerate(zones) if zone.kind == "alarm"}
        self._last: dict[int, Place] = {}  # by survivor

    def update(self) -> bool:
        """Whether one has just gone off. The whole stride since the last snapshot counts, so none is stepped over."""
        armed = len(self._armed)
        for survivor in self.blackboard.snapshot.survivors if armed else ():
            before, self._last[survivor.id] = self._last.get(survivor.id, survivor.at), survivor.at
            stride = shapely.MultiPoint([before, survivor.at]).convex_hull
            for zone in [zone for zone, shape in self._armed.items() if shape.intersects(stride)]:
                del self._armed[zone]
                why = f"survivor {survivor.id + 1} set off the alarm of zone {zone}"
                self.blackboard.note("alarm", zone=zone, survivor=survivor.id, why=why)
        return len(self._armed) < armed
