"""Getting a level ready for the Director, in the background."""

from stealthlab.engine.nav.arena import Arena, arena_of
from stealthlab.planner.director_runs.files import SavedRuns, load_runs
from stealthlab.sandbox.kernel_calls import load_director_kernels
from stealthlab.sandbox.sources import Source
from stealthlab.sandbox.warmup import Kernels
from stealthlab.sandbox.window.jobs.job import Job, Stage


class DirectorJob(Job):
    kernels, first_stage = Kernels.DIRECTOR, Stage.MESH

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.arena: Arena | None = None
        self.saved: SavedRuns | None = None

    def _work(self) -> None:
        load_director_kernels()
        if self.source.results and self.source.holds_runs:
            self.saved = load_runs(self.source.results)
        self.arena = arena_of(self.source.level_file.level)
