"""The JSON Schema agrees with the loader."""

import tomllib

import pytest
from jsonschema import Draft202012Validator

from stealthlab import assets
from stealthlab.engine.importers.maps import load_level_or_map
from stealthlab.engine.level.schema import level_schema

SCHEMA = level_schema()
VALIDATOR = Draft202012Validator(SCHEMA)
BLANK = tomllib.loads((assets.FOLDER / "new-level.toml").read_text("utf-8"))
NOTES = {"$schema", "$defs", "title", "description", "default"}


def keywords_of(schema):
    inner = [*schema.get("properties", {}).values(), *schema.get("$defs", {}).values(), *schema.get("anyOf", ())]
    inner += [*schema.get("prefixItems", ()), *filter(None, [schema.get("items")])]
    return set(schema).union(*map(keywords_of, inner))


def test_it_is_valid_with_standard_keywords_only():
    Draft202012Validator.check_schema(SCHEMA)
    assert keywords_of(SCHEMA) - NOTES - set(Draft202012Validator.VALIDATORS) == set()
    assert "m/s" in SCHEMA["$defs"]["Player"]["properties"]["speed"]["description"]


def assert_accepted(paths):
    assert paths
    for path in paths:
        VALIDATOR.validate(tomllib.loads(load_level_or_map(path).text))


def test_it_accepts_the_bundled_levels():
    assert_accepted(list(assets.bundled_levels().values()))


def test_it_accepts_the_reference_levels(reference):
    assert_accepted(list(reference.glob("levels/*.toml")))


@pytest.mark.parametrize("figure", [0.5, [0.1, 0.2, 0.3, 1]])
def test_a_figure_by_difficulty_is_one_number_or_four(figure):
    VALIDATOR.validate(BLANK | {"director": {"population": figure, "loot_share": figure}})


@pytest.mark.parametrize(
    "wrong",
    [
        {"size": [0, 5]},
        {"format": 2},
        {"wals": []},
        {"grid": {"horizon": 0}},
        {"enemies": [{"at": [1, 1], "fov": 361}]},
        {"enemies": [{"at": [1]}]},
        {"walls": [{"rect": [0, 0, -1, 1]}]},
        {"director": {"loot_share": 1.5}},
        {"director": {"loot_share": [1, 1, 1]}},
        {"director": {"calm_time": 0}},
    ],
    ids=str,
)
def test_it_rejects_what_is_out_of_bounds(wrong):
    assert not VALIDATOR.is_valid(BLANK | wrong)
