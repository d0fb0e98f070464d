"""A draft that is changed table by table is the one that its whole text gives."""

import random

import pytest

from stealthlab import assets
from stealthlab.engine.errors import InputError
from stealthlab.engine.level import draft as drafts
from stealthlab.engine.level.checks import check_layout
from stealthlab.engine.level.draft import Draft, Insert, Put
from stealthlab.sandbox.editor import items
from stealthlab.sandbox.editor.handles import handles_of

ROUNDS = 25
BOSS = assets.bundled_levels()["boss-near-pack"].read_text("utf-8")
ODD = """size = [22, 22]
health_packs = [{ at = [3, 3] }]
goal.at = [20, 20]
  [ player ]  # [[walls]]
  start = [1, 1]
# [[walls]]
[[walls]]
polygon = [
[5, 5],
# a corner
[8, 5],
[8, 8]]
[[enemies]]
at = [9, 9]
[[enemies.patrol]]
to = [12, 9]
[[walls]]
rect = [1, 12, 3, 1]
# right below
[[enemies.patrol]]
to = [9, 9]
[[enemies]]
type = "sentry"
[types.sentry]
at = [4, 15]
patrol = [{ to = [9, 15] }, { to = [4, 15] }]
[[zones]]
kind = "cover"
rect = [2, 2, 1, 1]
[["zones"]]
kind = "cover"
rect = [4, 2, 1, 1]
[[enemies]]
at = [15, 9]
[[enemies.patrol]]
to = [15, 12]
[[items]]
name = "bell"
at = [2, 5]
[items.noise]
at = [3, 5]
radius = 4"""
TEXTS = {
    "boss": BOSS,
    "crlf": BOSS.replace("\n", "\r\n"),
    "bank": assets.bundled_levels()["bank"].read_text("utf-8"),
    "odd": ODD,
    "odd crlf": ODD.replace("\n", "\r\n"),
    "a header in a string": 'name = """\\\n[[zones]] \\\n"""\n' + ODD,
}


def random_changes(draft, draw):
    def place():
        return tuple(draw.uniform(-1, side) for side in level.size)

    level = draft.level
    chosen = draw.sample(items.every_item(level), draw.choice([1, 1, 3]))
    handles, count = handles_of(level, chosen[0], True), len(level.walls)
    key = draw.choice(["name", "speed", "at", "when", "radius", "rect", "type"])
    return draw.choice(
        [
            items.moving(draft, chosen, draw.uniform(-9, 9), draw.uniform(-9, 9)),
            draw.choice(handles).drag(place()) if handles else [],
            [Put((*chosen[0], key), draw.choice([None, 0, -1, "e1", ["nothing"], place()]))],
            [Insert(("walls", count + more), {"rect": (*place(), 4, 1)}) for more in range(draw.choice([1, 2]))],
            [Insert(("walls", count), {"polygon": [place() for _ in range(4)]})],
            [Put(("enemies", draw.randrange(6), "patrol", draw.randrange(4)), None)],
        ]
    )


def outcome(draft, changes):
    try:
        return draft.changed(changes)
    except InputError as error:
        return str(error)


@pytest.mark.parametrize("name", TEXTS)
def test_random_changes_give_what_the_whole_text_does(name, monkeypatch):
    draft, draw, refused, faulty = Draft(TEXTS[name]), random.Random(name), 0, 0
    for _ in range(ROUNDS):
        changes = random_changes(draft, draw)
        with monkeypatch.context() as patch:
            patch.setattr(drafts, "table_spans", lambda text: {})
            whole = outcome(Draft(draft.text), changes)
        changed = outcome(draft, changes)
        assert getattr(changed, "text", changed) == getattr(whole, "text", whole), changes
        assert draft.data == Draft(draft.text).data
        if isinstance(changed, str):
            refused += 1
            continue
        assert (changed.data, changed.level) == (whole.data, whole.level)
        assert changed.level.fingerprint == whole.level.fingerprint
        assert changed.faults == check_layout(whole.data)
        draft, faulty = changed, faulty + bool(changed.faults[0])
    assert refused and faulty


@pytest.mark.parametrize("name", ["boss", "crlf"])
def test_a_drag_parses_only_the_tables_that_it_changes(name, monkeypatch):
    draft, parsed = Draft(TEXTS[name]), []
    drags = [items.moving(draft, [item], 0.25, 0) for item in items.every_item(draft.level)]
    for module in (drafts.tomllib, drafts.tomlrt):
        monkeypatch.setattr(module, "loads", lambda text, loads=module.loads: parsed.append(text) or loads(text))
    for changes in [*drags, [Insert(("walls", len(draft.level.walls)), {"rect": (1, 8, 1, 1)})]]:
        assert draft.changed(changes).drawable != draft.level
    assert parsed and max(map(len, parsed)) < len(draft.text) / 5


def test_tables_added_after_the_last_was_deleted_get_lines_of_their_own():
    draft = Draft((assets.FOLDER / "new-level.toml").read_text("utf-8")).changed([Put(("enemies", 0), None)])
    for index in range(2):
        draft = draft.changed([Insert(("enemies", index), {"at": (9, 2 + index)})])
    assert draft.text.count("[[enemies]]") == len(draft.level.enemies) == 2
