"""How players differ: each draws its own parameters round those of its skill, from assets/players.toml."""

import tomllib

import numpy as np

from stealthlab.assets import FOLDER
from stealthlab.engine.arrays import Array, columns

PARAMETERS = tomllib.loads((FOLDER / "players.toml").read_text("utf-8"))
PERSONALITY = columns(
    stream="u8",  # of random numbers
    **dict.fromkeys(PARAMETERS, "f8"),
)
MOST_DEVIATIONS = 2.5


def personalities(seed: int, attempts: int, skill: float) -> Array:
    """More attempts only add to the end, and attempt i is the same person at every skill."""
    streams, draws = np.random.SeedSequence([seed, 1]).spawn(2)
    deviations = np.random.default_rng(draws).standard_normal((attempts, len(PARAMETERS)))
    players = np.empty(attempts, PERSONALITY)
    players["stream"] = streams.generate_state(attempts, np.uint64)
    for (name, parameter), own in zip(PARAMETERS.items(), deviations.T, strict=True):
        usual = np.interp(skill, (0, 0.5, 1), parameter["by_skill"])
        players[name] = usual * np.exp(parameter.get("spread", 0) * own.clip(-MOST_DEVIATIONS, MOST_DEVIATIONS))
    return players
