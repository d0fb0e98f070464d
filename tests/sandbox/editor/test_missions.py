"""Names, conditions, links, doorways and cameras in the editor."""

import random

import pytest
import shapely

from stealthlab.engine.errors import InputError
from stealthlab.engine.geometry.shapes import regions_of
from stealthlab.engine.level.draft import Draft, Put
from stealthlab.engine.level.model import polygon_of
from stealthlab.planner.grid.occupancy import layout_of
from stealthlab.sandbox.editor import building, items, links
from stealthlab.sandbox.editor.conditions import as_words, from_words
from stealthlab.sandbox.editor.fields import fields_of, typed_into
from tests.sandbox.editor.test_history import edit_at_random, editor_of, lines_lost

TEXT = """size = [24, 24]
player = { start = [1, 1] }

[goal]
at = [2, 1]
needs = [
  "gold",  # the prize
  ["key", "e2"],  # either will do
]

[types.guard]
range = 3
when = ["not lever"]
patrol = [{ to = [9, 9] }, { to = [8, 8] }]

[[items]]
name = "key"
kind = "key"
at = [3, 3]
[[items]]
name = "lever"
kind = "switch"
at = [4, 3]
[[items]]
name = "gold"
at = [5, 3]

[[doors]]
name = "gate"
rect = [6, 0, 0.5, 2]
needs = ["key", "not alert"]  # locked

[[passages]]
name = "vent"
ends = [[1, 5], [20, 5]]

# The long wall.
[[walls]]
rect = [0, 12, 20, 0.5]  # of brick

[[zones]]
kind = "cover"
rect = [0, 20, 2, 2]

[[enemies]]
at = [8, 8]
type = "guard"
[[enemies]]
at = [15, 8]
[[enemies]]
name = "eye"
at = [20, 20]
alarm = true
raises = "alert"
"""
KEY, LEVER, GOLD = (("items", index) for index in range(3))
GUARD, SENTRY, EYE = (("enemies", index) for index in range(3))
GATE, VENT, WALL, COVER = ((key, 0) for key in ("doors", "passages", "walls", "zones"))


@pytest.fixture
def editor(tmp_path):
    return editor_of(tmp_path / "level.toml", TEXT.encode())


def field(editor, item, label):
    return next(row for row in fields_of(editor.draft, [item] if item else []) if row.label == label)


def type_in(editor, item, label, words):
    editor.change(typed_into(editor.draft, field(editor, item, label), words))


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        (["gold", "not alert", ["red key", "not pick"]], "gold, not alert, red key or not pick"),
        (["salt and pepper", "not do or die"], "salt and pepper, not do or die"),
        (["a, b", "c"], '["a, b", "c"]'),
    ],
)
def test_a_condition_is_shown_as_it_is_typed(condition, words):
    names = {"salt and pepper", "do or die", "a, b"}
    assert (as_words(condition, names), from_words(words, names)) == (words, condition)


def test_and_does_for_a_comma():
    assert from_words("gold and (key or pick),", ()) == ["gold", ["key", "pick"]]


@pytest.mark.parametrize(
    ("item", "label", "old"), [(KEY, "name", "key"), (LEVER, "name", "lever"), (EYE, "raises", "alert")]
)
def test_a_new_name_reaches_every_condition_in_one_step(editor, item, label, old):
    type_in(editor, item, label, "new")
    expected = (
        TEXT.replace(f'"{old}"', '"new"').replace(f"not {old}", "not new").replace('kind = "new"', 'kind = "key"')
    )
    assert editor.draft.text == expected
    editor.undo()
    assert editor.draft.text == TEXT


@pytest.mark.parametrize("name", ["gold", "vent", "e1", "alert", "not so"])
def test_a_name_with_another_meaning_is_refused(editor, name):
    with pytest.raises(InputError, match=r"is taken|cannot begin"):
        type_in(editor, KEY, "name", name)


@pytest.mark.parametrize(
    ("doomed", "goal", "gate"),
    [
        ([KEY], ("gold", "e2"), ("not alert",)),
        ([KEY, EYE, LEVER], ("gold", "e2"), ()),
        ([GUARD], ("gold", ("key", "e1")), ("key", "not alert")),
        ([GUARD, SENTRY], ("gold", "key"), ("key", "not alert")),
    ],
)
def test_what_is_deleted_leaves_every_condition_in_one_step(editor, doomed, goal, gate):
    editor.select(doomed)
    editor.delete()
    assert (editor.draft.level.goal.needs, editor.draft.level.doors[0].needs) == (goal, gate)
    assert editor.draft.faults[0] == [] and "# the prize" in editor.draft.text
    editor.undo()
    assert editor.draft.text == TEXT


def test_copies_have_fresh_names_and_are_linked_to_each_other(editor):
    editor.select([KEY, GATE, VENT])
    editor.duplicate()
    editor.duplicate()
    level = editor.draft.level
    assert [(door.name, door.needs[0]) for door in level.doors] == [(f"gate{n}", f"key{n}") for n in ("", " 2", " 3")]
    assert (level.passages[2].name, level.passages[2].ends) == ("vent 3", ((3, 7), (22, 7)))


@pytest.mark.parametrize(
    ("source", "target", "sentence"),
    [
        (LEVER, WALL, "'lever' opens Wall 0"),
        (LEVER, EYE, "'lever' turns off eye"),
        (LEVER, COVER, "'lever' adds Zone 0"),
        (GOLD, WALL, "'gold' shuts Wall 0"),
        (GATE, VENT, "'gate' unlocks vent"),
        (SENTRY, KEY, "'e2' unlocks key"),
        (EYE, GUARD, "'alert' turns on e1"),
        (EYE, ("goal",), "'alert' locks the goal"),
    ],
)
def test_a_link_has_a_sensible_sense_and_is_reversed_and_removed(editor, source, target, sentence):
    def made():
        return [link for link in editor.links if link[:2] == (source, target)]

    before = editor.draft.level
    editor.change(links.linking(editor.draft, source, target))
    [link] = made()
    assert links.sentence_of(editor.draft.level, link) == sentence
    editor.change(links.negating(editor.draft, link))
    assert made()[0].term == (link.term.fact, not link.term.negated)
    editor.change(links.unlinking(editor.draft, made()[0]))
    assert editor.draft.level.model_dump() == before.model_dump()


def test_a_goal_under_the_start_is_found_by_its_rim(editor):
    editor.change([Put(("goal", "at"), (1, 1))])
    assert [editor.item_at(place, 0.2) for place in ((1, 1), (1.5, 1), (2, 1))] == [("player",), ("goal",), None]


def test_an_alarm_that_is_linked_raises_an_alert(editor):
    editor.change([Put((*SENTRY, "alarm"), True)])
    editor.change(links.linking(editor.draft, SENTRY, WALL))
    assert (editor.draft.level.enemies[1].raises, editor.draft.level.walls[0].when) == ("alert", ("alert",))


def test_an_enemy_shows_what_its_type_gives_and_an_edit_leaves_the_type_alone(editor):
    shown = {label: field(editor, GUARD, label) for label in ("range", "when", "fov", "step 1: to")}
    assert [(row.shown, row.from_type) for row in shown.values()] == [
        ("3", "guard"),
        ("not lever", "guard"),
        ("70", ""),
        ("9, 9", "guard"),
    ]
    types = editor.draft.data["types"]
    editor.change(items.moving(editor.draft, [GUARD], 1, 0))
    editor.change(links.unlinking(editor.draft, next(link for link in editor.links if link.target == GUARD)))
    guard = editor.draft.level.enemies[0]
    assert (guard.patrol[0].to, guard.when, editor.draft.data["types"]) == ((10, 9), (), types)
    type_in(editor, None, "guard.range", "4")
    assert editor.draft.level.enemies[0].range == 4


def test_a_room_shares_a_wall_that_is_there_and_spares_its_doorway():
    draft = Draft(TEXT)
    assert len(building.room_walls((2, 14), (9, 18), building.floor_of(draft.level))) == 4
    floor = building.floor_of(draft.changed(building.cutting(draft, 0, (5, 12), (5, 12))[0]).level)
    assert building.room_walls((9, 18), (2, 12), floor) == [
        [2, 18, 7.25, 0.25],
        [2, 12.25, 0.25, 5.75],
        [9, 12.25, 0.25, 5.75],
    ]
    assert len(building.room_walls((15, 12), (21, 18), floor)) == 4


def test_a_doorway_splits_a_wall_and_keeps_its_comments():
    before = Draft(TEXT)
    changes, door = building.cutting(before, 0, (5.1, 12.2), (5, 12.25))
    after = before.changed(changes)
    assert [wall.rect for wall in after.level.walls] == [(0, 12, 4.25, 0.5), (5.75, 12, 14.25, 0.5)]
    assert door["rect"] == building.gap_at(after.level, (5, 12.2), 0.2) == [4.25, 12, 1.5, 0.5]
    assert lines_lost(before, after) == ["rect = [0, 12, 20, 0.5]  # of brick"]
    assert "# The long wall.\n[[walls]]\nrect = [0, 12, 4.25, 0.5]  # of brick" in after.text


@pytest.mark.parametrize(
    ("walls", "place", "area"),
    [
        ([{"rect": [7, 2, 0.25, 9]}] * 2, (7.1, 6), 0.375),
        ([{"rect": [7, 2, 0.25, 9]}, {"rect": [7.25, 2, 0.25, 9]}], (7.1, 6), 0.75),
        ([{"polygon": [[2, 12], [10, 18], [9.7, 18.4], [1.7, 12.4]]}], (6, 15.1), 0.75),
        ([{"polygon": [[2, 2], [9, 2], [9, 9], [2, 9]], "holes": [[[3, 3], [8, 3], [8, 8], [3, 8]]]}], (5, 2.2), 1.5),
    ],
)
def test_a_doorway_goes_right_through_and_its_door_fills_it(walls, place, area):
    before = Draft(TEXT).changed([Put(("walls",), None)])
    for wall in walls:
        before = items.adding(before, "walls", wall)[0]
    changes, shape = building.cutting(before, 0, place, place)
    after = items.adding(before.changed(changes), "doors", {"name": "door", **shape})[0]
    old, new = (shapely.union_all([*map(polygon_of, draft.level.walls)]) for draft in (before, after))
    door = polygon_of(after.level.doors[-1])
    assert (door.area, (old - new).area, (old - new - door).area) == pytest.approx((area, area, 0), abs=0.01)
    assert after.faults[0] == [] and new.distance(door.centroid) > 0.7


@pytest.mark.parametrize(
    ("place", "at", "faces"),
    [
        ((5, 11.6), (5, 12), [225, 315, 270]),
        ((5, 12.4), (5, 12.5), [45, 135, 90]),
        ((23.7, 0.2), (24, 0), [115, 155, 135]),
    ],
)
def test_a_camera_is_on_the_nearest_wall_and_sweeps_the_room(place, at, faces):
    camera = building.camera_on(building.floor_of(Draft(TEXT).level), place, place)
    assert (camera["at"], [step["face"] for step in camera["patrol"] if "face" in step]) == (at, faces)
    assert items.adding(Draft(TEXT), "enemies", camera)[0].faults == ([], [])


@pytest.mark.parametrize("seed", range(12))
def test_whatever_is_done_to_a_mission_it_can_be_drawn_and_undone(editor, seed):
    draw = random.Random(seed)
    for _ in range(12):
        edit_at_random(editor, draw)
        item = draw.choice(items.every_item(editor.draft.level))
        for row in fields_of(editor.draft, [item]):
            if row.label in ("needs", "when", "type"):
                type_in(editor, item, row.label, draw.choice(["gate", "key or gold", "not nobody", "vent", ""]))
        level = editor.draft.drawable
        assert layout_of(level, regions_of(level)).level is level
        assert all(items.part_of(editor.draft.level, link.target) for link in editor.links)
    while editor.document.undo():
        pass
    assert editor.draft.text == TEXT
