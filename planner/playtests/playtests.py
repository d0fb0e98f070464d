"""Real runs beside simulated attempts at the skill that fits them best, and the summary of both."""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.errors import InputError
from stealthlab.engine.jit.kernels import CORES
from stealthlab.engine.level.director_parts import director_keys
from stealthlab.engine.level.model import Level
from stealthlab.engine.play.playthrough import ROUNDING, Playthrough, Playthroughs
from stealthlab.planner.batch_memory import require_batch_memory
from stealthlab.planner.grid.occupancy import Occupancy
from stealthlab.planner.players.attempts import Attempts, Players, outcomes_of
from stealthlab.planner.playtests.clean import clean_runs
from stealthlab.planner.playtests.fit import FEATURES, TRIED_SKILLS, Fitter, Match, features_of, slowest_gait, step_of
from stealthlab.planner.playtests.reading import LEFT_OUT, RealRuns, is_inside
from stealthlab.planner.results.summary import RESULTS_FORMAT, Summary, proportion, rounded, spread_of
from stealthlab.planner.results.verbs import COUNTED, finish_clean, possible_counts
from stealthlab.planner.run import analyze
from stealthlab.planner.search.batch import Stop
from stealthlab.planner.settings import Settings

LEAST_ATTEMPTS = 100
TRIED_SHARE = 0.5  # of the attempts, that are played at each tried skill
NEAR = 3.0  # m from the start, or from the goal's edge
SPEED_FACTOR = 3.0  # by which a run's usual speed may differ from the player's before its units are in doubt


@dataclass(frozen=True, eq=False)
class Playtests:
    occupancy: Occupancy
    seed: int
    real: RealRuns
    simulated: Attempts  # at the skill that fits best
    interval: tuple[float, float]  # of that skill, at 95%
    matches: dict[str, Match]  # by feature
    step: float  # s between the samples that features are measured on


def fit_playtests(
    level: Level,
    real: RealRuns,
    settings: Settings,
    workers: int | None = None,
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> Playtests:
    """Of the settings, it uses the attempts and the seed."""
    if settings.attempts < LEAST_ATTEMPTS:
        raise InputError(f"attempts must be at least {LEAST_ATTEMPTS} to fit a skill, not {settings.attempts}")
    # One search settles the horizon, so that the attempts are those that `analyze` plays.
    occupancy = analyze(level, replace(settings, searches=1, samples=1, attempts=0), workers=workers).occupancy
    require_batch_memory(occupancy, settings, with_searches=False)
    players, step, stop, tried = Players(occupancy), step_of(real.playthroughs), Stop(), []
    with ThreadPoolExecutor(workers or CORES) as executor:
        try:
            for done, skill in enumerate(TRIED_SKILLS):
                progress(done, len(TRIED_SKILLS) + 1)
                count = math.ceil(TRIED_SHARE * settings.attempts)
                attempts = players.play(count, skill, settings.seed, executor=executor, stop=stop)
                tried.append(features_of(attempts.playthroughs, level, step, real.recorded))
            fitter = Fitter(features_of(real.playthroughs, level, step), real.is_counted, tried, settings.seed)
            best, interval = fitter.best()
            simulated = players.play(settings.attempts, best, settings.seed, executor=executor, stop=stop)
        finally:
            stop.set()
    matches = fitter.matches(features_of(simulated.playthroughs, level, step, real.recorded))
    return Playtests(occupancy, settings.seed, real, simulated, interval, matches, step)


def summarize_playtests(found: Playtests) -> Summary:
    level, simulated, matches = found.occupancy.level, found.simulated.playthroughs, found.matches
    every = np.ones(len(simulated), bool)
    return {
        "format": RESULTS_FORMAT,
        "level": level.name,
        "level_fingerprint": level.fingerprint,
        "unplayed": director_keys(level),
        "seed": found.seed,
        "files": [*map(str, found.real.files)],
        "real": summarize_real(found.real, level),
        "simulated": _figures(simulated, every, every, features_of(simulated, level, found.step, found.real.recorded)),
        "verbs": _verbs(found) if level.has_verbs else None,
        "fit": {
            "skill": found.simulated.skill,
            "interval": list(found.interval),
            "overlap": rounded(np.mean([match.overlap for match in matches.values()])),
            "by_chance": rounded(np.mean([match.by_chance for match in matches.values()])),
            "features": {
                name: {"overlap": rounded(overlap), "by_chance": rounded(by_chance), "differs": differs}
                for name, (overlap, by_chance, differs) in matches.items()
            },
        },
        "left_out": {why: found.real.left_out[why] for why in LEFT_OUT},
        "doubts": _doubts(found.real, level),
    }


def _verbs(found: Playtests) -> Summary:
    """A count that the real runs do not record has no spread."""
    real, simulated, clean = found.real, found.simulated.playthroughs, clean_runs(found.occupancy, found.real)
    sides = {
        "real": {"clean": proportion(int(clean[real.is_counted].sum()), int(real.is_counted.sum()))},
        "simulated": {"clean": proportion(int(finish_clean(simulated).sum()), len(simulated))},
    }
    for key in possible_counts(found.occupancy.level):
        is_known = COUNTED[key] in real.recorded or not real.is_telemetry.any()
        sides["real"][key] = spread_of(real.playthroughs.totals(COUNTED[key])[real.is_counted & is_known])
        sides["simulated"][key] = spread_of(simulated.totals(COUNTED[key]))
    return sides


def summarize_real(real: RealRuns, level: Level) -> Summary:
    runs = real.playthroughs
    return _figures(runs, real.is_counted, real.has_ending, features_of(runs, level, step_of(runs)))


def _figures(runs: Playthroughs, counted: Array, has_ending: Array, features: Array) -> Summary:
    """Each share is of all the runs that are counted, whether they have an ending or not."""
    outcomes = {name: values & has_ending for name, values in outcomes_of(runs).items()} | {"no_ending": ~has_ending}
    totals = dict.fromkeys(outcomes, int(counted.sum()))
    if (counted & ~has_ending).any():  # then an ending that never occurs may be one that the game does not record
        totals |= {name: 0 for name in ("died", "detected", "gave_up") if not outcomes[name].any()}
    return {
        "count": len(runs),
        "counted": int(counted.sum()),
        **{name: proportion(int(values[counted].sum()), totals[name]) for name, values in outcomes.items()},
        "finishing_time": spread_of(runs.durations[outcomes["finished"]]),
        **{name: spread_of(features[:, FEATURES.index(name)]) for name in ("duration", "waiting", "distance")},
    }


def _doubts(real: RealRuns, level: Level) -> dict[str, int]:
    """How many runs show each sign that a file does not mean what it is taken to."""
    runs, is_open = real.playthroughs, real.is_counted & ~real.has_ending
    first, last = runs.points[runs.starts["points"][:-1]], runs.last_points
    from_start = np.hypot(first["x"] - level.player.start[0], first["y"] - level.player.start[1])
    from_goal = np.hypot(last["x"] - level.goal.at[0], last["y"] - level.goal.at[1])
    speeds = np.array([_usual_speed(run) for run in runs])
    return {
        "one_row": int((runs.headers["points"] == 1).sum()),
        "shifted": sum(run.is_shifted for run in real.runs),
        "outside": len(np.unique(runs.owners("points")[~is_inside(runs.points, level)])),
        "start_elsewhere": int((from_start > NEAR).sum()),
        "odd_speed": int(
            ((speeds > SPEED_FACTOR * level.player.speed) | (speeds < slowest_gait(level) / SPEED_FACTOR)).sum()
        ),
        "open_at_goal": int((is_open & (from_goal <= level.goal.radius + NEAR)).sum()),
    }


def _usual_speed(run: Playthrough) -> float:
    """The median over the distance walked, so that standing and pushing at a wall do not count. NaN for none."""
    metres = np.hypot(*np.diff(run.places, axis=0).T) * ~run.alone().in_passages[:-1]
    if not metres.any():
        return math.nan
    speeds = metres / np.diff(run.points["time"]).clip(ROUNDING)
    return float(np.quantile(speeds, 0.5, weights=metres, method="inverted_cdf"))
