"""A patrol that is drawn returns to its start, and keeps doing so as it is edited."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stealthlab.sandbox.editor.document import Document
from stealthlab.sandbox.editor.editor import Editor
from stealthlab.sandbox.editor.patrols import Return
from stealthlab.sandbox.editor.tools.patrol import PatrolTool, choose_return, shown_return
from stealthlab.sandbox.editor.tools.tool import Pointer
from stealthlab.sandbox.sources import Source
from tests import scenes

HOME, A, B, C, D = (2, 1), (8, 1), (8, 5), (4, 5), (6, 3)
GUARD = ("enemies", 0)


def drawn(*places, kind=Return.BACK, **keys):
    source = Source(scenes.level_file(scenes.room(enemies=[{"at": HOME, **keys}])), "level")
    editor = Editor(Document(source), lambda words: None)
    editor.patrol_return = kind
    editor.select([GUARD])
    click(editor, *places)
    return editor


def click(editor, *places, shift=False):
    for place in places:
        PatrolTool(editor).press(Pointer(place, 0.2, shift))


def steps(editor):
    return [step.to or step.wait or f"{step.face:g}°" for step in editor.draft.level.enemies[0].patrol]


@pytest.mark.parametrize(
    ("kind", "clicks", "expected"),
    [
        (Return.BACK, [A], [A, HOME]),
        (Return.ROUND, [A], [A, HOME]),
        (Return.BACK, [A, B, C], [A, B, C, B, A, HOME]),
        (Return.ROUND, [A, B, C], [A, B, C, HOME]),
        (Return.BACK, [A, A, B, B, B], [A, 1, B, 2, A, HOME]),
        (Return.BACK, [A, B, HOME], [A, B, HOME]),
        (Return.BACK, [A, HOME, HOME], [A, HOME, 1]),
        (Return.ROUND, [A, HOME, B], [A, HOME, B, HOME]),
    ],
)
def test_a_drawn_patrol_returns(kind, clicks, expected):
    assert steps(drawn(*clicks, kind=kind)) == expected


def test_a_stop_and_its_return_are_one_undo():
    (editor := drawn(A, B)).undo()
    assert steps(editor) == [A, HOME]


def test_a_patrol_that_does_not_loop_gets_no_return():
    assert steps(drawn(A, B, loop=False)) == [A, B]


@pytest.mark.parametrize(("kind", "expected"), [(Return.BACK, [A, B, A, HOME]), (Return.ROUND, [A, B, HOME])])
def test_a_patrol_from_a_file_is_given_the_return_that_is_chosen(kind, expected):
    editor = drawn(patrol=[{"to": A}, {"to": B}])
    assert shown_return(editor) is None
    choose_return(editor, kind)
    assert steps(editor) == expected and shown_return(editor) == kind


def test_a_lone_turn_is_turned_back():
    click(editor := drawn(), (2, 5), shift=True)
    assert steps(editor) == ["90°", "0°"]
    click(editor, (0, 1), shift=True)
    assert steps(editor) == ["90°", "180°", "0°"]


@pytest.mark.parametrize(("after", "now"), [(0, 1), (3, 5)])
def test_a_stop_put_into_one_way_is_put_into_the_other(after, now):
    (editor := drawn(A, B, C)).select([(*GUARD, "patrol", after)])
    click(editor, D)
    assert steps(editor) == [A, D, B, C, B, D, A, HOME] and editor.selection == [(*GUARD, "patrol", now)]


def test_both_visits_to_a_stop_move_together():
    editor = drawn(A, B)
    editor.change(next(handle for handle in editor.handles if handle.at == A).drag(D))
    assert steps(editor) == [D, B, D, HOME]


@pytest.mark.parametrize(("index", "expected"), [(0, [B, C, B, HOME]), (2, [A, B, A, HOME]), (3, [A, C, A, HOME])])
def test_both_visits_to_a_stop_are_removed_together(index, expected):
    by_key, by_handle = drawn(A, B, C), drawn(A, B, C)
    by_key.select([(*GUARD, "patrol", index)])
    by_key.delete()
    by_handle.change(by_handle.handles[index].removal)
    assert steps(by_key) == steps(by_handle) == expected


@given(st.lists(st.sampled_from([HOME, A, B, C, *Return]), max_size=8))
def test_no_clicks_or_choices_leave_a_patrol_frozen(moves):
    editor = drawn()
    for move in moves:
        choose_return(editor, move) if isinstance(move, Return) else click(editor, move)
        assert shown_return(editor) is not None and editor.draft.faults == ([], [])
