"""Who closes the way: a set of enemies that does so by itself, with none to spare."""

from collections.abc import Callable

import numpy as np

from stealthlab.planner.proof.answers import Front, Stealth, unpacked
from stealthlab.planner.proof.prover import Prover

LOOKS = 8  # at each enemy over the horizon, for where it goes


def blockers_of(prover: Prover, fineness: float, front: Front) -> tuple[int, ...]:
    """For a level whose outer flood of this fineness has stopped at `front`."""
    enemies, suspects = np.arange(len(prover.occupancy.level.enemies)), _likeliest_first(prover, fineness, front)

    def closes(some: list[int]) -> bool:
        return prover.outer_flood(fineness, np.isin(enemies, some)).is_closed

    if closes([]):
        return ()
    count = 1  # a flood that gets through ends early, so small sets are cheap to try
    while count < len(suspects) and not closes(suspects[:count]):
        count *= 2
    blockers = _least_closing([], suspects[:count], closes, False)
    if not (prover.occupancy.level.grid.horizon or closes(blockers)):  # more enemies can be harder to prove with
        blockers = suspects[:count]
    for enemy in list(blockers):  # a finer lattice may show that the rest do without it
        rest = [other for other in blockers if other != enemy]
        if prover.decide(np.isin(enemies, rest)).stealth == Stealth.IMPOSSIBLE:
            blockers = rest
    return tuple(sorted(blockers))


def _likeliest_first(prover: Prover, fineness: float, front: Front) -> list[int]:
    """By how much floor round each enemy the front stopped short of, among those that it came near."""
    world, reached, (left, top) = prover.occupancy.world, front.ever(), front.corner
    open_floor = unpacked(prover.outer_lattice(fineness).allowed[:, 0].reshape(front.frames.shape[1:]).copy())
    scores = []
    for poses, reach in zip(world.poses, world.enemies["reach"] / front.cell + 2, strict=True):
        score = 0
        for pose in poses[:: max(len(poses) // LOOKS, 1)]:
            column, row = (pose["x"] - left) / front.cell, (pose["y"] - top) / front.cell
            near = tuple(
                slice(max(int(middle - reach), 0), max(int(middle + reach) + 1, 0)) for middle in (row, column)
            )
            score += int((open_floor[near] & ~reached[near]).sum()) * bool(reached[near].any())
        scores.append(-score)
    return np.argsort(scores, kind="stable").tolist()


def _least_closing(kept: list[int], doubtful: list[int], closes: Callable[[list[int]], bool], grew: bool) -> list[int]:
    """A part of `doubtful` that closes the way with `kept`, with none to spare, as in Junker's QuickXplain."""
    if grew and closes(kept):
        return []
    if len(doubtful) <= 1:
        return doubtful
    first, second = doubtful[: len(doubtful) // 2], doubtful[len(doubtful) // 2 :]
    of_second = _least_closing(kept + first, second, closes, True)
    return _least_closing(kept + of_second, first, closes, bool(of_second)) + of_second
