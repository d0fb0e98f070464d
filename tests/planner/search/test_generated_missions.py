"""Generated keys and doors can always be got through, and never round."""

import pytest

from stealthlab.engine.errors import InputError
from stealthlab.engine.generator.generate import generate
from stealthlab.engine.generator.recipe import Recipe
from stealthlab.planner.results.legs import Legs
from stealthlab.planner.run import analyze
from stealthlab.planner.settings import Settings


@pytest.mark.parametrize("seed", range(20))
def test_searches_fetch_every_key_in_turn(seed):
    keys = 1 + seed % 4
    made = generate(Recipe((44 + seed, 32), 0 if seed % 2 else None, seed, keys))
    analysis = analyze(made.level, Settings(searches=3, attempts=0))
    ends = Legs(made.level, analysis.batch.playthroughs).first_ends[:3, :keys]
    assert (made.warnings, len(made.level.items), len(analysis.batch.playthroughs)) == ((), keys, 3)
    assert (ends > 0).all() and (ends[:, 1:] > ends[:, :-1]).all()


@pytest.mark.parametrize(
    ("size", "keys", "words"), [((8, 8), 1, "at most 0"), ((20, 8), 2, "at most 1"), ((99, 99), 21, "0 to 20")]
)
def test_too_many_keys_are_refused(size, keys, words):
    with pytest.raises(InputError, match=words):
        generate(Recipe(size, keys=keys))
