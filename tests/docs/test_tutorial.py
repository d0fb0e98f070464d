"""The tutorial, followed from top to bottom, prints what it quotes."""

import re
import shlex
import shutil
from pathlib import Path

from stealthlab.sandbox.cli.app import main
from tests.docs.tables import DOCS

PAGE = (DOCS / "tutorial.md").read_text("utf-8")
BLOCK = re.compile(r"```(\w+)\n(.*?)```", re.DOTALL)
LEVEL = Path("heist.toml")
# The searches would take most of the time, and the page quotes only the proofs and the attempts.
FEWER_SEARCHES = {"analyze": ["--searches", "10"], "compare": ["--searches", "10"]}


def words(text):
    """Whatever the width of the terminal and of the columns."""
    return " " + " ".join(text.replace("─", " ").split()) + " "


def patched(text, diff):
    old, new = ("".join(line[1:] for line in diff.splitlines(keepends=True) if line[0] != sign) for sign in "+-")
    assert text.count(old) == 1
    return text.replace(old, new)


def test_the_commands_print_what_the_page_quotes(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "120")
    monkeypatch.setattr("stealthlab.sandbox.window.app.has_display", lambda: False)
    statuses, printed = [], ""
    for language, block in BLOCK.findall(PAGE):
        if language == "toml":
            LEVEL.write_text(block if block.startswith("format") else f"{LEVEL.read_text()}\n{block}")
        elif language == "diff":
            LEVEL.write_text(patched(LEVEL.read_text(), block))
        elif language == "text":
            for passage in block.split("\n\n"):
                assert words(passage) in printed
        elif block.startswith("cp "):
            shutil.copy(*shlex.split(block)[1:])
        else:
            _, name, *arguments = shlex.split(block)
            statuses.append((name, main([name, *arguments, *FEWER_SEARCHES.get(name, [])])))
            printed = words(capsys.readouterr().out)
    assert statuses == [("new", 0), ("prove", 0), ("analyze", 0), ("compare", 0), ("check", 0), ("check", 1)]


def test_the_figures_in_the_prose_are_among_those_quoted():
    figure = re.compile(r"\d[\d.]*(?:%| s\b)")
    quoted = "".join(block for language, block in BLOCK.findall(PAGE) if language == "text")
    assert set() < set(figure.findall(BLOCK.sub("", PAGE))) <= set(figure.findall(quoted))
