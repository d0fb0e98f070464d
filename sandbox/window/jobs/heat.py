"""The heat maps that are switched on, worked out in the background."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache, partial

from stealthlab.engine.arrays import Array
from stealthlab.planner.results.heat import ALL_TIME, AttemptHeat, Heat, HeatMaps
from stealthlab.sandbox.draw.heat_marks import HeatKind
from stealthlab.sandbox.draw.overlays.cells import HeatLayer, Maps, OnLeg, heat_layer, steady_top
from stealthlab.sandbox.window.jobs.analysis import Played, Results
from stealthlab.sandbox.window.jobs.threads import Latest

ALPHAS = (0.5, 1.0, 1.5, 2.0, 3.0, 5.0, 8.0, 12.0, 20.0, 30.0)  # s
LAYER_WAIT = 0.003  # s that a frame waits for a map of new results, which is enough on a small level
COUNTED = tuple(kind for kind in Heat if kind != Heat.EXPOSURE)
# What each switch shows among the attempts.
AMONG_ATTEMPTS: dict[HeatKind, HeatKind] = {
    Heat.MOVEMENT: AttemptHeat.MOVEMENT,
    Heat.PLAYER_DEATHS: AttemptHeat.ENDED,
    Heat.COMBAT: AttemptHeat.SPOTTED,
    Heat.TIME_SPENT: AttemptHeat.WAITING,
    Heat.EXPOSURE: Heat.EXPOSURE,
    Heat.TAKEDOWNS: AttemptHeat.TAKEDOWNS,
    Heat.NOISE: AttemptHeat.NOISE,
}

_steady_top = lru_cache(len(Heat))(steady_top)


class HeatSwitches:
    def __init__(self, kinds: Iterable[HeatKind], shown: bool = True) -> None:
        """`shown` is whether the first kind starts out on."""
        self.kinds = tuple(kinds)
        self.shown = set(self.kinds[:shown])
        self.around_now = False
        self.alpha = 2.0
        self.is_behind = False  # whether a layer in this frame is still of earlier results
        self.forget()

    def forget(self) -> None:
        """Drop the maps of the level that was open."""
        self.leg: str | None = None
        self._layers: dict[HeatKind, Latest[HeatLayer]] = defaultdict(Latest)
        self._totals: Latest[dict[HeatKind, Array]] = Latest()

    def offer(self, kinds: Iterable[HeatKind]) -> None:
        """Only those that the open level has."""
        self.kinds = tuple(kinds)
        self.shown &= set(self.kinds)

    def nudge_alpha(self, steps: int) -> None:
        self.alpha = ALPHAS[min(max(ALPHAS.index(self.alpha) + steps, 0), len(ALPHAS) - 1)]
        self.around_now = True

    def layers(self, maps: Maps, time: float, leg: str | None = None) -> tuple[HeatLayer, ...]:
        return self._layers_of({kind: maps for kind in self.kinds if kind in self.shown}, time, leg)

    def attempt_layers(
        self, results: Results, played: Played | None, time: float, leg: str | None
    ) -> tuple[HeatLayer, ...]:
        wanted: dict[HeatKind, Maps] = {}
        for switch, kind in AMONG_ATTEMPTS.items():
            if switch in self.shown and (source := results if kind == Heat.EXPOSURE else played):
                wanted[kind] = source.maps
        return self._layers_of(wanted, time, leg)

    def _layers_of(self, wanted: Mapping[HeatKind, Maps], time: float, leg: str | None) -> tuple[HeatLayer, ...]:
        alpha = self.alpha if self.around_now else None
        during = (time - alpha, time + alpha) if alpha else ALL_TIME
        layers = []
        for kind, maps in wanted.items():
            # Exposure owes nothing to the searches.
            source = maps.analysis.occupancy if kind == Heat.EXPOSURE and isinstance(maps, HeatMaps) else maps
            latest, part = self._layers[kind], maps if leg is None else OnLeg(maps, leg)
            key = source, during, leg and part
            patience = 0.0 if _is_of(latest, source) else LAYER_WAIT
            layers.append(latest.newest(key, partial(_layer, part, kind, during, alpha), patience))
            self.is_behind |= not _is_of(latest, source)
        return tuple(layer for layer in layers if layer)

    def totals(self, maps: Maps, kinds: Iterable[HeatKind]) -> dict[HeatKind, Array]:
        """Every count over all time, for the tooltip of a cell."""
        return self._totals.exact(maps, lambda: {kind: maps.counts(kind) for kind in kinds}) or {}


def _is_of(layer: Latest[HeatLayer], source: object) -> bool:
    return isinstance(layer.key, tuple) and layer.key[0] is source


def _layer(maps: Maps, kind: HeatKind, during: tuple[float, float], alpha: float | None) -> HeatLayer:
    return heat_layer(maps, kind, during, _steady_top(maps, kind, alpha) if alpha else None)
