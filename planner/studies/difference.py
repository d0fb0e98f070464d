"""What differs between two analyses, figure by figure and place by place, and which of that is only noise."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Array
from planner.results.heat import Heat
from planner.results.summary import Summary, rounded
from planner.studies.measures import MAPS, Figure, Measures
from planner.studies.noise import Change, change_of_mean, shares_differ

RISK = 0.001  # that a whole study calls any noise a change: half for its figures, and half for its maps


@dataclass(frozen=True, eq=False)
class MapChange:
    kind: Heat
    patch: float  # m: the side of a square
    amounts: Array  # (rows, columns) the share of playthroughs after, less that before
    beyond_noise: Array  # (rows, columns) bool

    @property
    def real(self) -> Array:
        """The amounts, with 0 for those within noise."""
        return np.where(self.beyond_noise, self.amounts, 0.0)


@dataclass(frozen=True, eq=False)
class Difference:
    figures: dict[Figure, Change]
    maps: dict[Heat, MapChange]  # none if the levels differ in size or cell, or if either has no playthrough
    searches_changed: float  # the share that found another playthrough; all of them, under another seed

    @property
    def changes(self) -> dict[Figure, Change]:
        """Those beyond noise, the largest first."""
        real = (item for item in self.figures.items() if item[1].beyond_noise)
        return dict(sorted(real, key=lambda item: -item[1].effect))

    @property
    def within_noise(self) -> bool:
        return not (self.changes or any(change.beyond_noise.any() for change in self.maps.values()))

    @property
    def identical(self) -> bool:
        return not self.searches_changed and self.within_noise


def difference(before: Measures, after: Measures, among: int = 1, risk: float = RISK) -> Difference:
    """`among` is how many such differences the study looks at, since each is another chance to be misled.

    Both should be on one grid: see `shared_grid`. Their seeds and numbers of searches may differ.
    """
    half = risk / among / 2
    figures = {name: change_of_mean(before.figures[name], after.figures[name], half / len(Figure)) for name in Figure}
    maps, old, new = {}, before.playthroughs, after.playthroughs
    if old and new and (before.size, before.patch) == (after.size, after.patch):
        for kind in MAPS:
            real = shares_differ(before.maps[kind], old, after.maps[kind], new, half / len(MAPS))
            maps[kind] = MapChange(kind, before.patch, after.maps[kind] / new - before.maps[kind] / old, real)
    common = min(len(before.paths), len(after.paths))
    return Difference(figures, maps, float((before.paths[:common] != after.paths[:common]).sum() / max(common, 1)))


def summarize_difference(found: Difference) -> Summary:
    return {
        "within_noise": found.within_noise,
        "identical": found.identical,
        "searches_changed": rounded(found.searches_changed),
        "beyond_noise": [figure.value for figure in found.changes],
        "figures": {figure.value: _summarize_change(change) for figure, change in found.figures.items()},
        "maps": {kind.value: _summarize_map(change) for kind, change in found.maps.items()},
    }


def _summarize_change(change: Change) -> Summary:
    numbers = {name: None if value is None else rounded(value) for name, value in change._asdict().items()}
    return numbers | {"beyond_noise": change.beyond_noise}


def _summarize_map(change: MapChange) -> Summary:
    real = change.real
    row, column = np.unravel_index(np.abs(real).argmax(), real.shape)
    at = [rounded((index + 0.5) * change.patch) for index in (column, row)]
    return {
        "patch": rounded(change.patch),
        "more": int((real > 0).sum()),
        "fewer": int((real < 0).sum()),
        "largest": {"at": at, "amount": rounded(real[row, column])} if real.any() else None,
    }
