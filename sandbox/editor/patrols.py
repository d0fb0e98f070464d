"""How a patrol returns to its start, and the changes that keep it returning.

The file holds only steps, so the kind of return is read from them.
"""

from enum import StrEnum

from stealthlab.engine.level.draft import Change, Insert, Put
from stealthlab.engine.level.model import Enemy
from stealthlab.sandbox.editor.items import Item, Place


class Return(StrEnum):
    BACK = "Back"  # by the same stops, in reverse
    ROUND = "Round"  # straight from the last stop


def _walks(enemy: Enemy) -> list[int]:
    """The indices of its `to` steps."""
    return [index for index, step in enumerate(enemy.patrol) if step.to]


def _stops(enemy: Enemy) -> list[Place]:
    """Its start, and then where each walk ends."""
    return [enemy.at, *(step.to for step in enemy.patrol if step.to)]


def return_of(enemy: Enemy, preferred: Return = Return.BACK) -> Return | None:
    """None if it ends somewhere else than it began. With one stop or none, both kinds are the same."""
    stops = _stops(enemy)
    if stops[-1] != enemy.at:
        return None
    if len(stops) <= 3:
        return preferred
    return Return.BACK if len(stops) % 2 and stops == stops[::-1] else Return.ROUND


def outward_end(enemy: Enemy) -> int:
    """The index of the step with which it starts to return: to its start, or if it only turns, to its facing."""
    walks, kind = _walks(enemy), return_of(enemy)
    if len(walks) > 1 and kind:
        return walks[len(walks) // 2 if kind == Return.BACK else -1]
    turns = [(index, step.face) for index, step in enumerate(enemy.patrol) if step.face is not None]
    if not walks and len(turns) > 1 and turns[-1][1] == enemy.facing:
        return turns[-1][0]
    return len(enemy.patrol)


def _walking(item: Item, index: int, places: list[Place]) -> list[Change]:
    return [Insert((*item, "patrol", index + number), {"to": place}) for number, place in enumerate(places)]


def adding_stop(item: Item, enemy: Enemy, index: int, place: Place, preferred: Return) -> tuple[list[Change], int]:
    """The changes for a stop before step `index`, and the index that the stop then has."""
    walks, stops, kind = _walks(enemy), _stops(enemy), return_of(enemy, preferred)
    leg, added = sum(walk < index for walk in walks), _walking(item, index, [place])
    if leg == len(walks):  # after its last walk
        if not (enemy.loop and (kind or len(walks) == 1)) or place == enemy.at:
            return added, index
        way_back = stops[::-1] if not kind and preferred == Return.BACK else [enemy.at]
        return _walking(item, index, [place, *way_back]), index
    if kind != Return.BACK:
        return added, index
    if 2 * leg == len(walks):  # at the far end
        return _walking(item, index, [place, stops[leg]]), index
    twin = _walking(item, other := walks[-1 - leg], [place])
    return (twin + added, index) if other > index else (added + twin, index + 1)


def adding_turn(item: Item, enemy: Enemy, index: int, degrees: float) -> list[Change]:
    """An enemy's only turn comes with the turn back, or it would be made just once."""
    is_alone = enemy.loop and all(step.wait is not None for step in enemy.patrol) and degrees != enemy.facing
    turns = [degrees, enemy.facing] if is_alone else [degrees]
    return [Insert((*item, "patrol", index + number), {"face": turn}) for number, turn in enumerate(turns)]


def returning(item: Item, enemy: Enemy, kind: Return) -> list[Change]:
    """The changes that give a patrol this kind of return."""
    walks, stops, now = _walks(enemy), _stops(enemy), return_of(enemy, kind)
    if now == kind:
        return []
    if now is None:
        return _walking(item, len(enemy.patrol), stops[-2::-1] if kind == Return.BACK else [enemy.at])
    if kind == Return.BACK:
        return _walking(item, walks[-1], stops[-3:0:-1])
    return [Put((*item, "patrol", index), None) for index in reversed(range(outward_end(enemy), walks[-1]))]


def visits(enemy: Enemy, index: int) -> list[int]:
    """The steps that are one stop with step `index`: on a patrol that comes back, the visits out and in."""
    walks = _walks(enemy)
    if index not in walks[:-1] or return_of(enemy) != Return.BACK:
        return [index]
    return sorted({index, walks[-2 - walks.index(index)]})


def removed_with(enemy: Enemy, index: int) -> list[int]:
    """The steps that go when step `index` does. The far end takes the first walk back with it."""
    walks = _walks(enemy)
    if len(walks) > 1 and return_of(enemy) == Return.BACK and index == walks[len(walks) // 2 - 1]:
        return [index, walks[len(walks) // 2]]
    return visits(enemy, index)
