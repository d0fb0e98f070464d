"""Output in an encoding that lacks our signs."""

import ast
import io
import sys
from itertools import groupby
from pathlib import Path

import pytest

from stealthlab.sandbox.cli.app import main
from stealthlab.sandbox.cli.streams import IN_ASCII, as_written
from tests import scenes
from tests.variants import fork, north

ROOT = Path(__file__).parents[3]
PRINTING = ("engine", "planner", "sandbox/cli", "sandbox/wording")


def written_in(encoding, monkeypatch, *arguments):
    streams = [io.TextIOWrapper(io.BytesIO(), encoding, write_through=True) for _ in range(2)]
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", streams[0])
        patch.setattr(sys, "stderr", streams[1])
        main(arguments)
    return [stream.buffer.getvalue().decode(encoding) for stream in streams]


@pytest.mark.parametrize("encoding", ["cp1252", "cp437", "cp1251", "ascii"])
def test_a_fall_keeps_its_sign_and_the_table_its_columns(monkeypatch, encoding):
    Path("a.toml").write_text(scenes.toml_of(fork(north())))
    Path("b.toml").write_text(scenes.toml_of(fork()))
    arguments = "compare", "a.toml", "b.toml", "--searches", "200", "--skip-proof"
    whole, narrow = (written_in(each, monkeypatch, *arguments)[0] for each in ("utf-8", encoding))
    falls = [word for word in whole.split() if word[0] == "−" and word[1:]]
    assert falls and all(fall.replace("−", "-") in narrow.replace("−", "-").split() for fall in falls)
    assert "?" not in narrow and "\\" not in narrow
    runs = groupby(narrow.splitlines(), lambda line: line.startswith(" "))
    assert {len({*map(len, table)}) for is_table, table in runs if is_table} == {1}


def test_errors_are_spelt_out_too_and_names_stay_apart(monkeypatch):
    assert "a->\\u0436\\u0449.toml" in written_in("cp1252", monkeypatch, "prove", "a→жщ.toml")[1]
    assert as_written("−8 ± ∞ é", "cp1252") == "-8 ± inf é"


def test_every_sign_that_can_be_printed_has_a_spelling():
    signs = set()
    for path in (path for folder in PRINTING for path in (ROOT / folder).rglob("*.py")):
        nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        texts = (node.value for node in nodes if isinstance(node, ast.Constant) and node not in docstrings)
        signs.update(*(text for text in texts if isinstance(text, str) and not text.isascii()))
    assert {sign for sign in signs if not sign.isascii() and sign.isprintable()} - {"─"} == set(IN_ASCII)
