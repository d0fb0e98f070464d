"""Random edits keep the rest of the file, and undoing them restores its bytes."""

import difflib
import random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from stealthlab import assets
from stealthlab.engine.errors import InputError
from stealthlab.engine.importers.maps import load_level_or_map
from stealthlab.engine.level.draft import Draft, Insert, Put
from stealthlab.sandbox.editor import items
from stealthlab.sandbox.editor.document import Document
from stealthlab.sandbox.editor.editor import Editor
from stealthlab.sandbox.editor.fields import fields_of, typed_into
from stealthlab.sandbox.sources import open_source

TEXT = assets.bundled_levels()["boss-near-pack"].read_text("utf-8").replace("Pillars", "Pillars, café")
WINDOWS = TEXT.replace("\n", "\r\n")
SPELLINGS = {
    "plain": TEXT.encode(),
    "no last newline": TEXT.rstrip().encode(),
    "crlf": WINDOWS.encode(),
    "bom": WINDOWS.encode("utf-8-sig"),
    "utf-16": WINDOWS.encode("utf-16"),
    "utf-16-be": ("\ufeff" + TEXT).encode("utf-16-be"),
    "cp1252": TEXT.encode("cp1252"),
}
TYPED = ["", "1", "2, 3", "inf", "nan", 'ł"é', "[[1, 1], [2, 2], [3, 1]]", "[]", "{a = 1}", "1, 2, 3, 4", "true"]
seeds = st.lists(st.integers(0, 2**32), min_size=1, max_size=8)


def edit_at_random(editor, draw):
    def place():
        return draw.uniform(0, 22), draw.uniform(0, 22)

    def type_into_a_field():
        editor.change(typed_into(draft, draw.choice(fields_of(draft, editor.selection[:1])), draw.choice(TYPED)))

    draft = editor.draft
    editor.select(draw.sample(items.every_item(draft.level), draw.choice([0, 1, 1, 1, 2])))
    edits = [
        editor.delete,
        editor.duplicate,
        type_into_a_field,
        lambda: editor.change(items.moving(draft, editor.selection, 0.25, -0.1)),
        lambda: editor.change(draw.choice(editor.handles).drag(place()) if editor.handles else []),
        lambda: editor.change([Insert((*editor.enemy, "patrol", 0), {"to": place()})] if editor.enemy else []),
        lambda: editor.add("enemies", {"at": place()}),
        lambda: editor.add("zones", {"kind": "cover", "polygon": [place() for _ in range(4)]}),
    ]
    try:
        draw.choice(edits)()
    except InputError:  # what was typed is no value
        assert editor.draft == draft


def editor_of(path, content):
    path.write_bytes(content)
    return Editor(Document(open_source(str(path))), lambda words: None)


@pytest.mark.parametrize("spelling", SPELLINGS)
@settings(max_examples=12, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(seeds=seeds)
def test_edits_and_as_many_undos_restore_the_bytes(tmp_path, spelling, seeds):
    editor = editor_of(path := tmp_path / "level.toml", SPELLINGS[spelling])
    for seed in seeds:
        edit_at_random(editor, random.Random(seed))
    edited = editor.draft
    if not edited.faults[0]:
        editor.document.save()
        assert open_source(str(path)).level_file.level == edited.level
    for _ in seeds:
        editor.undo()
    editor.document.save()
    assert path.read_bytes() == SPELLINGS[spelling]
    for _ in seeds:
        editor.redo()
    assert editor.draft == edited


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_one_changed_number_is_one_changed_byte(tmp_path, spelling):
    editor = editor_of(path := tmp_path / "level.toml", SPELLINGS[spelling])
    editor.change([Put(("walls", 0, "rect"), (3.5, 0.0, 1.0, 6.0))])
    editor.document.save()
    assert [(a, b) for a, b in zip(SPELLINGS[spelling], path.read_bytes(), strict=True) if a != b] == [tuple(b"56")]


def lines_lost(before, after):
    return [line[2:] for line in difflib.ndiff(before.text.splitlines(), after.text.splitlines()) if line[0] == "-"]


@settings(max_examples=40, deadline=None, database=None)
@given(st.sampled_from(sorted(assets.bundled_levels().values())), st.integers(0, 1000))
def test_untouched_lines_and_every_comment_survive(path, number):
    def comments(draft):
        return [line.partition("#")[2] for line in draft.text.splitlines() if "#" in line]

    before = Draft(load_level_or_map(path).text)
    item = (every := items.every_item(before.level))[number % len(every)]
    changes = items.moving(before, [item], 0.125, 0)
    after = before.changed(changes)
    assert 1 <= len(lines_lost(before, after)) <= len(changes)
    assert comments(after) == comments(before)
    assert lines_lost(before, items.duplicating(before, [item], 1)[0]) == []


def test_a_new_enemy_never_takes_the_name_of_another(tmp_path):
    editor = editor_of(tmp_path / "level.toml", TEXT.encode())
    editor.select([("enemies", 0), ("enemies", 1)])
    editor.delete()
    editor.add("enemies", {"at": (5, 9)})
    editor.select([("enemies", 1)])
    editor.duplicate()
    assert editor.draft.level.enemy_names == ("e3", "boss", "e4", "boss 2")
