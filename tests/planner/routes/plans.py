"""Floor plans whose doorways are known."""

from tests.scenes import rect, room


def wall_across(x, height, *doorways, thickness=0.4):
    """From the top to the bottom, with a doorway of 1.5 m that begins at each y."""
    tops, bottoms = [0, *(y + 1.5 for y in doorways)], [*doorways, height]
    return [rect(x, top, thickness, bottom - top) for top, bottom in zip(tops, bottoms, strict=True) if bottom > top]


def fork(*doorways):
    """Doorways into a hall with a pillar and a counter, and one out of it."""
    walls = [*wall_across(6, 10, *(doorways or (1.25, 7.25))), *wall_across(14, 10, 4.25)]
    return room((20, 10), (1, 5), (19, 5), walls=[*walls, rect(8, 4.5, 1, 1), rect(11, 2.5, 0.8, 5, see_through=True)])
