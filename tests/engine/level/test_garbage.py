"""Whatever a file holds, the answer is a level or an InputError that says where to look."""

import copy
import datetime
import math
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stealthlab.engine.errors import InputError
from stealthlab.engine.level.file import load_level, parse_level
from tests import scenes
from tests.engine.level.test_mistakes import SECTIONS

SOUND = scenes.outpost() | {"format": 1}
SOUND["walls"].append({"polygon": [(1, 1), (3, 1), (3, 3)], "holes": [[(2, 1.5), (2.8, 1.5), (2.8, 2.5)]]})
WORDS = ["at", "to", "wait", "rect", "polygon", "holes", "patrol", "name", "radius", "kind", "", "a.b", "é"]
EXTREMES = [0, -1, 1e-320, 1e-12, 1e5, 1e308, 10**400, math.nan, math.inf, -math.inf, datetime.date(2001, 2, 3)]
VALUES = st.recursive(
    st.sampled_from(EXTREMES) | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(WORDS), inner, max_size=3),
    max_leaves=6,
)
repeatable = settings(derandomize=True, database=None, deadline=None, max_examples=250)


def paths_in(value, path=()):
    if isinstance(value, dict | list | tuple):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield (*path, key)
            yield from paths_in(value[key], (*path, key))


def replaced(value, path, new):
    if not path:
        return new
    value = copy.copy(value) if isinstance(value, dict) else list(value)
    value[path[0]] = replaced(value[path[0]], path[1:], new)
    return value


def assert_read_or_refused(text):
    try:
        assert parse_level(text).level.size
    except InputError as error:
        for line in str(error).split("\n"):
            place = re.match(r"level:(\d+): \S.*: \S", line)
            assert place and 1 <= int(place[1]) <= len(re.split("\r\n?|\n", text)), line


@repeatable
@given(st.sampled_from(list(paths_in(SOUND))), VALUES)
def test_any_value_at_any_key(path, value):
    assert_read_or_refused(scenes.toml_of(replaced(SOUND, path, value)))


@pytest.mark.parametrize("value", [3, "text", [], [[]], {}, math.nan])
def test_a_wrong_kind_of_value_at_every_key(value):
    kinds = {(len(path), *(part for part in path if isinstance(part, str))): path for path in paths_in(SOUND)}
    for path in kinds.values():
        assert_read_or_refused(scenes.toml_of(replaced(SOUND, path, value)))


@repeatable
@given(st.lists(st.sampled_from([*SECTIONS.split("\n"), "[player.start]", "[a.b.c]", "[[walls.holes]]", "at.x = 1"])))
def test_any_order_of_lines(lines):
    assert_read_or_refused("\n".join(lines))


@pytest.mark.parametrize(
    "text",
    [
        "size = " + "[" * 5000 + "]" * 5000,
        "size = " + "[" * 200 + "]" * 200,
        "size = " + "9" * 5000,
        "size = 0x" + "f" * 5000,
        "format = 0x" + "f" * 5000,
        "a." * 2000 + "a = 1",
        "\0",
    ],
    ids=lambda text: f"{text[:12]!r}{len(text)}",
)
def test_absurd_text(text):
    assert_read_or_refused(text)


@repeatable
@given(st.binary(max_size=60))
def test_any_bytes(tmp_path_factory, content):
    path = tmp_path_factory.getbasetemp() / "garbage.toml"
    path.write_bytes(content)
    with pytest.raises(InputError, match=r"garbage\.toml"):
        load_level(path)
