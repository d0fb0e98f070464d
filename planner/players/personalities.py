"""How players differ: each draws its own parameters round those of its skill, from assets/players.toml."""

import tomllib

import numpy as np

from stealthlab.assets import FOLDER
from stealthlab.engine.arrays import Array, columns

_GENERAL = tomllib.loads((FOLDER / "players.toml").read_text("utf-8"))
_OF_VERBS = _GENERAL.pop("verbs")
PARAMETERS = _GENERAL | _OF_VERBS
PERSONALITY = columns(
    stream="u8",  # of random numbers
    **dict.fromkeys(PARAMETERS, "f8"),
)
MOST_DEVIATIONS = 2.5


def personalities(seed: int, attempts: int, skill: float) -> Array:
    """More attempts only add to the end, and attempt i is the same person at every skill."""
    streams, *draws = np.random.SeedSequence([seed, 1]).spawn(3)
    # Drawn apart, so that the verbs' parameters have no bearing on a level without verbs.
    groups = zip(map(np.random.default_rng, draws), (_GENERAL, _OF_VERBS), strict=True)
    deviations = np.hstack([draw.standard_normal((attempts, len(group))) for draw, group in groups])
    players = np.empty(attempts, PERSONALITY)
    players["stream"] = streams.generate_state(attempts, np.uint64)
    for (name, parameter), own in zip(PARAMETERS.items(), deviations.T, strict=True):
        usual = np.interp(skill, (0, 0.5, 1), parameter["by_skill"])
        players[name] = usual * np.exp(parameter.get("spread", 0) * own.clip(-MOST_DEVIATIONS, MOST_DEVIATIONS))
    return players
