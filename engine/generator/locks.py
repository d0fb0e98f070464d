"""Keys and doors. The goal's room is locked, its key lies in another locked room, and so on back to an open one."""

from random import Random
from string import ascii_lowercase

from stealthlab.engine.errors import InputError
from stealthlab.engine.generator.plan import Plan, Space, Stretch, neighbours_in


def locked_rooms(plan: Plan, first: Space, last: Space, count: int, rng: Random) -> list[Space]:
    """The open room that holds the first key, and then the room that each key opens.

    Every locked room has a door on the part that is open from the start, so the keys can be fetched in turn.
    """
    neighbours, locked = neighbours_in(plan), [last]

    def open_part(shut: list[Space]) -> set[Space]:
        reached, queue = {first}, [first]
        for space in queue:
            queue += (new := [other for other in neighbours[space] if other not in reached and other not in shut])
            reached.update(new)
        return reached

    def can_lock(room: Space) -> bool:
        reached = open_part([room, *locked])
        return all(reached.intersection(neighbours[one]) for one in (room, *locked))

    def open_rooms() -> list[Space]:
        rooms = sorted(space for space in open_part(locked) if not space.is_corridor and space != first)
        return rng.sample(rooms, len(rooms))

    while len(locked) < count and (room := next(filter(can_lock, open_rooms()), None)):
        locked.insert(0, room)
    if count > (most := len(locked) * (first != last)):
        raise InputError(f"keys must be at most {most} with this size and seed, which give too few rooms for {count}")
    return [next(iter(open_rooms()), first), *locked]


def locked_doors(plan: Plan, locked: list[Space]) -> list[tuple[str, int, Stretch]]:
    """The name, key and gap of each door. One between two locked rooms takes the later key. Keys count from 1."""
    keys = {room: number for number, room in enumerate(locked, 1)}
    doors = []
    for number in keys.values():
        gaps = sorted(gap for gap, *sides in plan.doors if max(keys.get(side, 0) for side in sides) == number)
        doors += [(f"door {number}{ascii_lowercase[i] * (len(gaps) > 1)}", number, gap) for i, gap in enumerate(gaps)]
    return doors
