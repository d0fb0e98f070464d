"""A file with too much in it is refused before any of it is checked."""

import pytest

from stealthlab.engine.errors import InputError
from stealthlab.engine.level import file, limits

HEAD = "size = [10, 6]\n[player]\nstart = [1, 3]\n[goal]\nat = [9, 3]\n"


@pytest.fixture(autouse=True)
def _nothing_is_checked(monkeypatch):
    monkeypatch.setattr(file, "check_layout", None)


def test_too_many_entries():
    with pytest.raises(InputError, match=r"^level:6: walls: has 20,001 entries; the limit is 20,000$"):
        file.parse_level(HEAD + "[[walls]]\nrect = [4, 0, 1, 1]\n" * (limits.MOST_WALLS + 1))


def test_too_many_corners_in_all():
    wall = f"[[walls]]\npolygon = {[[1, 1]] * 5000}\nholes = {[[[1, 1]] * 5000]}\n"
    with pytest.raises(InputError, match=r"^level:6: walls: with the zones, have 110,000 corners"):
        file.parse_level(HEAD + wall * 11)
