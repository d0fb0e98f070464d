"""Watching one run, and keeping what the statistics need of it."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from stealthlab.engine.arrays import Array, columns, stacked
from stealthlab.engine.director.blackboard import DECIMALS, LogEntry
from stealthlab.engine.director.pacing import Phase
from stealthlab.engine.geometry.floor import grid_shape
from stealthlab.engine.horde.entities import EVENT, STEP, EventKind
from stealthlab.engine.horde.physics import X, Y
from stealthlab.engine.horde.simulation import Simulation
from stealthlab.planner.director_runs.figures import RunRow
from stealthlab.planner.director_runs.heat import TICK, RunHeat
from stealthlab.planner.director_runs.variety import ambushes_in, stretch_of
from stealthlab.planner.grid.cells import cells_at, counts_at

PHASES = tuple(Phase)
SAMPLE = columns(time="f8", intensity="f8", progress="f8", phase="i8", fighting="?")  # at one update of the Director
INTENSITY_STRETCHES = 50
LEAST_REST = 5.0  # s: a shorter lull is no rest


@dataclass(frozen=True)
class RunRecord:
    events: list[LogEntry]
    ending: str
    duration: float  # s
    phase_seconds: Counter[str]
    longest_lull: float  # s with no alerted enemy in sight, and no blow struck by anyone
    row: RunRow
    samples: Array  # SAMPLE
    intensity: Array  # (INTENSITY_STRETCHES,) the mean along the route; NaN where the team never was
    heat: dict[RunHeat, Array]  # CELL_COUNTS


class Tally:
    def __init__(self, simulation: Simulation) -> None:
        self.simulation = simulation
        self._trail: list[Array] = []
        self._samples: list[tuple[float, float, float, int, bool]] = []
        self._wounds: list[Array] = []
        self._sample()

    def step(self) -> None:
        simulation = self.simulation
        simulation.step()
        self._trail.append(simulation.physics.motion[: len(simulation.team), X : Y + 1].copy())
        if simulation.just_directed:
            self._sample()

    def _sample(self) -> None:
        simulation, director, events = self.simulation, self.simulation.director, self.simulation.events
        wounds = events[events["what"] <= EventKind.DOWN.value]
        fighting = director.intensities.threatened or len(wounds) > 0 or EventKind.KILL.value in events["what"]
        self._wounds.append(wounds)
        phase = PHASES.index(director.pacing.phase)
        self._samples.append((simulation.time, director.intensity, director.blackboard.progress, phase, fighting))

    @property
    def samples(self) -> Array:
        return np.array(self._samples, SAMPLE)

    def heat(self) -> dict[RunHeat, Array]:
        level = self.simulation.arena.level
        shape, cell = grid_shape(level), level.grid.cell
        trail = np.array(self._trail).reshape(-1, 2)
        alive = np.flatnonzero(trail[:, 0] >= 0)
        crossed, first = np.unique(cells_at(trail[alive, 0], trail[alive, 1], shape, cell), return_index=True)
        wounds = stacked(self._wounds[:], EVENT)
        hits, downs = (wounds[wounds["what"] == what] for what in (EventKind.HIT, EventKind.DOWN))
        spawns = np.array([(e["t"], *e["at"]) for e in self.simulation.log if e["event"] == "spawn"]).reshape(-1, 3)
        return {
            RunHeat.MOVEMENT: counts_at(alive[first] // level.director.team * STEP, crossed, TICK),
            RunHeat.DAMAGE: counts_at(
                hits["time"], cells_at(hits["x"], hits["y"], shape, cell), TICK, hits["amount"].round()
            ),
            RunHeat.DOWNS: counts_at(downs["time"], cells_at(downs["x"], downs["y"], shape, cell), TICK),
            RunHeat.SPAWNS: counts_at(spawns[:, 0], cells_at(spawns[:, 1], spawns[:, 2], shape, cell), TICK),
        }

    def record(self) -> RunRecord:
        simulation, samples = self.simulation, self.samples
        spans = np.diff(samples["time"])
        seconds = np.bincount(samples["phase"][:-1], spans, len(PHASES)).tolist()
        lulls = np.diff(np.concatenate([[0], samples["time"][samples["fighting"]], [simulation.time]]))
        strained = samples["intensity"][:-1] >= simulation.arena.level.director.peak_intensity
        stretches = stretch_of(samples["progress"], simulation.arena.length, INTENSITY_STRETCHES)
        sums, counts = (
            np.bincount(stretches, weights, INTENSITY_STRETCHES) for weights in (samples["intensity"], None)
        )
        visited = np.flatnonzero(counts)  # on a short route the team may cross a stretch between two samples
        intensity = np.interp(np.arange(INTENSITY_STRETCHES), visited, sums[visited] / counts[visited], right=np.nan)
        log, counted = simulation.log, Counter(event["event"] for event in simulation.log)
        row = RunRow(
            outcome=log[-1]["outcome"],
            by=log[-1].get("by"),
            seconds=log[-1]["t"],
            furthest=round(float(samples["progress"].max()), 1),
            damage=round(float(simulation.entities.damage.sum()), 1),
            downs=counted["down"],
            infected=counted["spawn"],
            peaks=sum(event.get("phase") == Phase.PEAK for event in log),
            rest=round(float(lulls[lulls >= LEAST_REST].sum()), DECIMALS),
            strain=round(float(spans[strained].sum()), DECIMALS),
            ambushes=tuple(ambushes_in(log, simulation.arena.length)),
        )
        return RunRecord(
            log,
            str(simulation.ending),
            simulation.time,
            Counter(dict(zip(map(str, PHASES), seconds, strict=True))),
            float(lulls.max()),
            row,
            samples,
            intensity,
            self.heat(),
        )
