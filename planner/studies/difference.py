"""What differs between two sets of searches or of attempts, by figure and by place, and which of that is noise."""

from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from stealthlab.engine.arrays import Array
from stealthlab.planner.results.summary import Summary, rounded
from stealthlab.planner.studies.measures import AnyFigure, MapKind, Measures, alike
from stealthlab.planner.studies.noise import Change, Sample, change_of_mean, mean_of, noise_between

RISK = 0.001  # that a whole study calls any noise a change: half for its figures, and half for its maps
BLOCK_SPANS = (1, 2, 4, 8, 16)  # squares


@dataclass(frozen=True, eq=False)
class MapChange:
    kind: MapKind
    side: float  # m, of a square
    amounts: Array  # (rows, columns) the share of playthroughs after, less that before
    beyond_noise: Array  # (rows, columns) bool: the square moved, or it moved along with a block that holds it

    @property
    def real(self) -> Array:
        """The amounts, with 0 for those within noise."""
        return np.where(self.beyond_noise, self.amounts, 0.0)


@dataclass(frozen=True, eq=False)
class Difference:
    figures: dict[AnyFigure, Change]
    maps: dict[MapKind, MapChange]  # none if the levels differ in size or cell, or if either has no playthrough
    paths_changed: float  # the share that has another playthrough; all of them, under another seed
    steps: dict[str, Change] = field(default_factory=dict)  # in the share that does each action that both have

    @property
    def changes(self) -> dict[AnyFigure, Change]:
        """Those beyond noise, the largest first."""
        real = (item for item in self.figures.items() if item[1].beyond_noise)
        return dict(sorted(real, key=lambda item: -item[1].effect))

    @property
    def step_changes(self) -> dict[str, Change]:
        """Likewise."""
        real = (item for item in self.steps.items() if item[1].beyond_noise)
        return dict(sorted(real, key=lambda item: -item[1].effect))

    @property
    def within_noise(self) -> bool:
        return not (
            self.changes or self.step_changes or any(change.beyond_noise.any() for change in self.maps.values())
        )

    @property
    def identical(self) -> bool:
        return not self.paths_changed and self.within_noise


def difference(before: Measures, after: Measures, among: int = 1, risk: float = RISK) -> Difference:
    """`among` is how many such differences the study looks at, since each is another chance to be misled.

    Both should be on one grid: see `shared_grid`. Their seeds and numbers of rows may differ.
    """
    (before, after), half = alike(before, after), risk / among / 2
    shared = [name for name in before.steps if name in after.steps]
    each = half / (len(before.figures) + len(shared))
    steps = {name: change_of_mean(before.steps[name], after.steps[name], each) for name in shared}
    figures = {name: change_of_mean(values, after.figures[name], each) for name, values in before.figures.items()}
    mappable = (
        before.playthroughs and after.playthroughs and (before.size, before.squares) == (after.size, after.squares)
    )
    maps = {kind: _map_change(kind, before, after, half / len(before.maps)) for kind in before.maps if mappable}
    common = min(len(before.paths), len(after.paths))
    changed = float((before.paths[:common] != after.paths[:common]).sum() / max(common, 1))
    return Difference(figures, maps, changed, steps)


def _map_change(kind: MapKind, before: Measures, after: Measures, risk: float) -> MapChange:
    """Single squares are tested first, then ever larger blocks of those that are left, to find changes spread thin."""
    squares = before.squares
    old, new = (Sample(side.maps[kind].astype(float), side.played) for side in (before, after))
    amounts = mean_of(new) - mean_of(old)
    real = np.zeros(len(amounts), bool)
    for span in BLOCK_SPANS if amounts.any() else ():
        blocks, left = squares.blocks(span), np.flatnonzero(~real)
        gather = sparse.csr_array((np.ones(len(left)), (left, blocks[left])), (len(blocks), blocks[-1] + 1))
        was, now = (Sample((side.values @ gather).sign(), side.present) for side in (old, new))
        shares = mean_of(was), mean_of(now)
        change, tests = shares[1] - shares[0], max(int(np.count_nonzero(shares[0] + shares[1])), 1)
        moved = np.abs(change) > noise_between(was, now, risk=risk / len(BLOCK_SPANS) / tests)
        real |= (change * moved)[blocks] * amounts > 0
    return MapChange(kind, squares.side, amounts.reshape(squares.shape), real.reshape(squares.shape))


def summarize_difference(found: Difference, of: str = "searches") -> Summary:
    return {
        "within_noise": found.within_noise,
        "identical": found.identical,
        f"{of}_changed": rounded(found.paths_changed),
        "beyond_noise": [figure.value for figure in found.changes],
        "figures": {figure.value: _summarize_change(change) for figure, change in found.figures.items()},
        "steps": {name: _summarize_change(change) for name, change in found.steps.items()},
        "maps": {kind.value: _summarize_map(change) for kind, change in found.maps.items()},
    }


def _summarize_change(change: Change) -> Summary:
    numbers = {name: None if value is None else rounded(value) for name, value in change._asdict().items()}
    return numbers | {"beyond_noise": change.beyond_noise}


def _summarize_map(change: MapChange) -> Summary:
    real = change.real
    row, column = np.unravel_index(np.abs(real).argmax(), real.shape)
    at = [rounded((index + 0.5) * change.side) for index in (column, row)]
    return {
        "square": rounded(change.side),
        "more": int((real > 0).sum()),
        "fewer": int((real < 0).sum()),
        "largest": {"at": at, "amount": rounded(real[row, column])} if real.any() else None,
    }
