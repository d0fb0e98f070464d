"""Analyses, their routes, and proofs."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypedDict, Unpack

from stealthlab.engine.arrays import Array
from stealthlab.engine.errors import InputError
from stealthlab.engine.play.meters import meters_of
from stealthlab.engine.play.playthrough import Playthrough, Playthroughs
from stealthlab.planner import run
from stealthlab.planner.proof import answers
from stealthlab.planner.proof import prove as proving
from stealthlab.planner.proof.summary import FILES as PROOF_FILES
from stealthlab.planner.proof.summary import summarize_proof
from stealthlab.planner.results import analysis, files
from stealthlab.planner.results.heat import ALL_TIME, AttemptHeat, AttemptMaps, Heat, HeatMaps
from stealthlab.planner.results.saving import ResultKind, kind_in
from stealthlab.planner.results.summary import Summary, summarize
from stealthlab.planner.routes import routes as routing
from stealthlab.planner.settings import Settings
from stealthlab.sandbox.api.levels import AnyLevel, AnyPath, Result, source_of


class SearchOptions(TypedDict, total=False):
    searches: int
    samples: int  # the most that one search draws
    seed: int
    style: str
    attempts: int  # by simulated players
    skill: float  # theirs, from 0 to 1


@dataclass(frozen=True, eq=False)
class Analysis(analysis.Analysis, Result):
    @property
    def playthroughs(self) -> Playthroughs:
        """The ways that the searches found. Those of simulated players are `attempts.playthroughs`."""
        return self.batch.playthroughs

    def heat(self, kind: str, during: tuple[float, float] = ALL_TIME, leg: str | None = None) -> Array:
        """A heat map as an array of rows × columns, between two times in seconds, and on one of `legs` if given."""
        if kind in list(Heat):
            return HeatMaps(self).counts(Heat(kind), during, leg)
        if kind not in list(AttemptHeat):
            raise InputError(f"a heat map must be one of {', '.join([*Heat, *AttemptHeat])}, not {kind!r}")
        if not self.attempts:
            raise InputError(f"the heat map {kind!r} counts attempts, and this analysis has none")
        return AttemptMaps(self.level, self.attempts.playthroughs).counts(AttemptHeat(kind), during, leg)

    def meters(self, playthrough: Playthrough) -> Array:
        """Each enemy's meter, from 0 to 1, as an array of ticks × enemies. It is 0 on a level with no verbs."""
        return meters_of(self.occupancy, playthrough).values

    def summary(self) -> Summary:
        return summarize(self)

    def save(self, folder: AnyPath) -> None:
        routes(self).save(folder)


@dataclass(frozen=True, eq=False)
class Routes(routing.Routes, Result):
    def summary(self) -> Summary:
        return routing.summarize_routes(self)

    def save(self, folder: AnyPath) -> None:
        from stealthlab.sandbox.export.answers import ANSWER_FILES, answer_files

        self._protect_inputs(folder, (*files.FILES, *ANSWER_FILES))
        with (source := self.sources[0]).placing_refusals():
            summary = summarize(self.analysis)
            pictures = answer_files(summary, proving.prove_analysed(self.analysis), self, source, Path(folder))
        files.save_results(folder, source.level_file, self.analysis, pictures, summary)


@dataclass(frozen=True, eq=False)
class Proof(answers.Proof, Result):
    def summary(self) -> Summary:
        return summarize_proof(self)

    def save(self, folder: AnyPath) -> None:
        from stealthlab.sandbox.export.answers import PROOF_PICTURE, save_proof_with_picture

        self._protect_inputs(folder, (*PROOF_FILES, PROOF_PICTURE))
        save_proof_with_picture(folder, self.sources[0], self)


def analyze(level: AnyLevel, *, workers: int | None = None, **options: Unpack[SearchOptions]) -> Analysis:
    """Search for ways through, and let simulated players try. The result is the same for any number of workers."""
    with (source := source_of(level)).placing_refusals():
        return Analysis._of(run.analyze(source.level_file.level, Settings(**options), workers=workers), source)


def load_results(folder: AnyPath) -> Analysis:
    """Open the saved results of searches, or of a person's attempt. Nothing is searched again."""
    if (kind := kind_in(Path(folder))) not in (None, ResultKind.ANALYZE):
        raise InputError(f"{folder}: holds the results of `{kind}`, not those of searches")
    level_file, found = files.load_results(folder)
    return Analysis._of(found, replace(source_of(level_file), results=Path(folder)))


def routes(analysis: Analysis) -> Routes:
    """Group the playthroughs by the way that they go."""
    with analysis.sources[0].placing_refusals():
        return Routes._of(routing.routes_of(analysis), *analysis.sources)


def prove(level: AnyLevel | Analysis, *, with_slack: bool = True) -> Proof:
    """Decide whether a level can be done unseen, and clean. Given an analysis, it builds on its grid and ways."""
    with (source := level.sources[0] if isinstance(level, Analysis) else source_of(level)).placing_refusals():
        if isinstance(level, Analysis):
            return Proof._of(proving.prove_analysed(level, with_slack=with_slack), source)
        return Proof._of(proving.prove(source.level_file.level, with_slack=with_slack), source)
