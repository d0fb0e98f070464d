"""Does adapting to the team do any good? Adaptive pacing beside three simpler kinds, for three skills of team."""

from dataclasses import dataclass, replace

from stealthlab.engine.arrays import Array
from stealthlab.engine.level.director import Cue
from stealthlab.engine.level.mistakes import LevelError, Mistake
from stealthlab.engine.level.model import Level, LootSpot
from stealthlab.planner.director_runs.batch import play
from stealthlab.planner.director_runs.figures import RunFigure
from stealthlab.planner.director_runs.freeze import frozen_keys, typical_run
from stealthlab.planner.results.summary import RESULTS_FORMAT, Summary, spread_of
from stealthlab.planner.settings import RunSettings
from stealthlab.planner.studies.difference import RISK
from stealthlab.planner.studies.director.sides import Side, Variant, played, sides_of, summarize_change, summarize_side
from stealthlab.planner.studies.noise import Change, change_of_mean
from stealthlab.planner.studies.trials import RunOptions

ADAPTIVE, TIMED, OFF, FROZEN = PACINGS = "adaptive", "timed", "off", "frozen"
TEAMS = {"weak": 0.2, "middling": 0.5, "strong": 0.8}  # by skill
GAPS = (RunFigure.WIPES, RunFigure.INFECTED)
GAP_RISK = RISK / (2 * len(PACINGS) * len(GAPS))


@dataclass(frozen=True, eq=False)
class Baselines:
    level: Level
    settings: RunSettings  # whose skill plays no part
    sides: dict[tuple[str, str], Side]  # by pacing and team, each against adaptive pacing for the same team
    frozen_run: int  # of the middling team under adaptive pacing

    def _ends(self, pacing: str, figure: RunFigure) -> tuple[Array, Array]:
        return self.sides[pacing, "strong"].figures[figure], self.sides[pacing, "weak"].figures[figure]

    def gap(self, pacing: str, figure: RunFigure) -> Change:
        """From the strong team to the weak."""
        return change_of_mean(*self._ends(pacing, figure), GAP_RISK)

    def widening(self, pacing: str, figure: RunFigure) -> tuple[Change, list[float] | None]:
        """How that gap changes from adaptive pacing to another, and the 95% interval of the change."""
        ours, theirs = (weak - strong for strong, weak in (self._ends(kind, figure) for kind in (ADAPTIVE, pacing)))
        return change_of_mean(ours, theirs, GAP_RISK), spread_of(theirs - ours)["interval"]


def baselines(level: Level, settings: RunSettings, options: RunOptions | None = None) -> Baselines:
    if level.director.script is not None:
        cause = "leaves no pacing to compare; give the level that it was frozen from"
        raise LevelError(Mistake(("director", "script"), cause))
    options, each = options or RunOptions(), settings.runs * len(TEAMS)

    def with_teams(levels: dict[str, Level], before: int) -> dict[tuple[str, str], Variant]:
        keys = [(pacing, team) for pacing in levels for team in TEAMS]
        variants = [Variant(f"{p}, {team}", levels[p], replace(settings, skill=TEAMS[team])) for p, team in keys]
        counting = replace(options, progress=lambda done, _: options.progress(before + done, each * len(PACINGS)))
        return dict(zip(keys, played(variants, counting), strict=True))

    found = with_teams({pacing: _with(level, pacing=pacing) for pacing in (ADAPTIVE, TIMED, OFF)}, 0)
    model = found[ADAPTIVE, "middling"]
    run = typical_run(model.rows)
    script, loot = frozen_keys(play(model.level, model.settings, run), [spot.at for spot in level.loot_spots])
    frozen = _with(level, script=tuple(map(Cue.model_validate, script)))
    frozen = frozen.model_copy(update={"loot_spots": tuple(map(LootSpot.model_validate, loot))})
    found |= with_teams({FROZEN: frozen}, each * (len(PACINGS) - 1))
    by_team = {team: sides_of([found[pacing, team] for pacing in PACINGS], len(TEAMS)) for team in TEAMS}
    sides = {(pacing, team): by_team[team][index] for index, pacing in enumerate(PACINGS) for team in TEAMS}
    return Baselines(level, replace(settings, difficulty=model.difficulty), sides, run)


def _with(level: Level, **keys: object) -> Level:
    return level.model_copy(update={"director": level.director.model_copy(update=keys)})


def summarize_baselines(found: Baselines) -> Summary:
    def gaps(pacing: str, figure: RunFigure) -> Summary:
        change, interval = found.widening(pacing, figure)
        against = None if pacing == ADAPTIVE else summarize_change(change) | {"interval": interval}
        return summarize_change(found.gap(pacing, figure)) | {"against_adaptive": against}

    return {
        "format": RESULTS_FORMAT,
        "game": "director",
        "level": found.level.name,
        **{key: getattr(found.settings, key) for key in ("runs", "seed", "difficulty")},
        "frozen_run": found.frozen_run,
        "sides": [
            {"pacing": pacing, "team": team, **summarize_side(side)} for (pacing, team), side in found.sides.items()
        ],
        "gaps": {pacing: {figure.value: gaps(pacing, figure) for figure in GAPS} for pacing in PACINGS},
    }
