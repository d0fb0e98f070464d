"""Reading a level from bytes."""

import codecs

import pytest

from stealthlab.engine.errors import InputError
from stealthlab.engine.level import limits
from stealthlab.engine.level.file import load_level, parse_level
from tests import oracle

TEXT = 'name = "NAME"\nsize = [10, 6]\n\n[player]\nstart = [1, 3]\n\n[goal]\nat = [9, 3]\n\n[[enemies]]\nat = [5, 5]\n'
WESTERN = ["Yard", "Café", "Größe – 5 €", "Ÿ", "déjà vu à l'hôtel, 90°"]
OTHERS = ["中庭", "Двор", "🏰", "Ã©"]
UNICODE = [
    (b"", "utf-8"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (b"", "utf-16-le"),
    (b"", "utf-16-be"),
]


@pytest.fixture
def load(tmp_path):
    def load(content):
        (tmp_path / "yard.toml").write_bytes(content)
        return load_level(tmp_path / "yard.toml")

    return load


@pytest.mark.parametrize(("mark", "encoding"), [*UNICODE, (b"", "cp1252")])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_encoding_changes_nothing(load, mark, encoding, newline):
    for name in WESTERN + OTHERS * (encoding != "cp1252"):
        for padding in ("", "#", "# " + "a long comment " * 400):  # of odd and even lengths
            text = TEXT.replace("NAME", name) + padding
            loaded = load(mark + text.replace("\n", newline).encode(encoding))
            assert (loaded.level.name, loaded.text) == (name, text)


@pytest.mark.parametrize(("mark", "encoding"), UNICODE)
def test_the_encoding_moves_no_line_of_a_mistake(load, mark, encoding):
    with pytest.raises(InputError, match=r"yard\.toml:8: goal\.at: "):
        load(mark + TEXT.replace("[9, 3]", "9").replace("\n", "\r\n").encode(encoding))


def test_text_may_keep_its_byte_order_mark():
    assert parse_level("\ufeff" + TEXT).text == TEXT


def test_keys_left_out_take_the_defaults_of_the_rules():
    level = parse_level(TEXT).level
    assert level.player.model_dump(exclude={"start", "view", "view_through_walls"}, exclude_none=True) == oracle.PLAYER
    assert level.enemies[0].model_dump(exclude={"at", "name", "type"}) == oracle.ENEMY | {"patrol": (), "when": ()}
    assert (level.grid.cell, level.grid.tick, level.goal.radius, level.enemy_names) == (0.25, 0.1, 0.5, ("e1",))


def test_the_fingerprint_follows_the_level_and_not_its_layout():
    fingerprint = parse_level(TEXT).level.fingerprint
    assert parse_level("# a note\n" + TEXT.replace("[10, 6]", "[ 10.0,6 ]")).level.fingerprint == fingerprint
    assert parse_level(TEXT.replace("[10, 6]", "[10, 7]")).level.fingerprint != fingerprint


@pytest.mark.parametrize("name", ["missing.toml", "."])
def test_what_cannot_be_read_is_named(tmp_path, name):
    with pytest.raises(InputError, match="cannot be read") as caught:
        load_level(tmp_path / name)
    assert str(caught.value).startswith(str(tmp_path / name))


def test_a_picture_is_not_a_level(load):
    with pytest.raises(InputError, match="is not a text file"):
        load(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)))


def test_an_empty_file_lists_what_a_level_needs(load):
    with pytest.raises(InputError, match=r"size: is missing\n.*player: is missing\n.*goal: is missing"):
        load(b"")


def test_a_file_over_the_limit_is_refused(load):
    with pytest.raises(InputError, match="over the limit of 8 MB"):
        load(b"#" * (limits.MOST_FILE_BYTES + 1))


def test_bad_syntax_is_given_with_its_line(load):
    with pytest.raises(InputError, match=r"yard\.toml:5: not valid TOML: .*'start = \[1 3\]'"):
        load(TEXT.replace("[1, 3]", "[1 3]").encode())
