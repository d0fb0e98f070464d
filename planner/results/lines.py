"""Playthroughs as JSON lines, spelt by a kernel a piece at a time. Python objects would cost more than a search."""

import json
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array, starts_of
from stealthlab.engine.jit.kernels import inlined, kernel, outlined
from stealthlab.engine.play.playthrough import Outcome, Playthroughs
from stealthlab.planner.results.spelling import COMMA, put_letter, put_number, put_whole

PIECE = 1 << 18  # bytes, unless one line needs more
MOST_SPELT = 1e12  # far past any figure of a level; only infinite health is larger
LINE_BYTES, POINT_BYTES, BOUT_BYTES, PICKUP_BYTES = 160, 96, 96, 64  # at the most, and an enemy's name for each bout
OPEN, CLOSE = b"[]"


class Word(IntEnum):
    SEARCH, RISK, POINTS, FIGHTS, START, END, KILLED, SPARED, PICKUPS, PACK, TIME, BRACE, LAST, NULL, OUTCOME = range(
        15
    )


WORDS = (
    *('{"search":', ',"risk":', ',"points":[', '],"fights":[', ',"start":', ',"end":'),
    *(',"killed":true}', ',"killed":false}', '],"pickups":[', '{"pack":', ',"time":', "}", "]}\n", "null"),
    *(f',"outcome":"{outcome.name.lower()}"' for outcome in Outcome),
)
FIRST_ENEMY = len(WORDS)


class _Words(NamedTuple):
    letters: Array
    starts: Array


class _Tables(NamedTuple):
    headers: Array
    risks: Array
    points: Array
    point_at: Array
    bouts: Array
    bout_at: Array
    pickups: Array
    pickup_at: Array


def json_lines(runs: Playthroughs, risks: Array, enemy_names: Sequence[str]) -> Iterator[bytes]:
    """The records of `Playthroughs.as_records`, each with its risk, in pieces of whole lines."""
    names = ['{"enemy":' + json.dumps(name, ensure_ascii=False) for name in enemy_names]
    spelt = [word.encode() for word in (*WORDS, *names)]
    words = _Words(np.frombuffer(b"".join(spelt), np.uint8), starts_of([*map(len, spelt)]))
    headers, at = runs.headers, runs.starts
    tables = _Tables(headers, risks, runs.points, at["points"], runs.bouts, at["bouts"], runs.pickups, at["pickups"])
    sizes = {"points": POINT_BYTES, "bouts": BOUT_BYTES + max(map(len, spelt)), "pickups": PICKUP_BYTES}
    longest = LINE_BYTES + sum(size * int(headers[part].max(initial=0)) for part, size in sizes.items())
    text, done = np.empty(PIECE + longest, np.uint8), 0
    while done < len(runs):
        done, length = _spell_lines(tables, words, done, text)
        yield text[:length].tobytes()


@kernel
def _spell_lines(tables: _Tables, words: _Words, run: int, text: Array) -> tuple[int, int]:
    """From one playthrough on, until a piece is full. Returns the next playthrough, and the bytes written."""
    at = 0
    while run < len(tables.headers) and at < PIECE:
        header = tables.headers[run]
        at = put_whole(text, _word(text, at, words, Word.SEARCH.value), header.search)
        at = _word(text, at, words, Word.OUTCOME.value + header.outcome)
        at = put_number(text, _word(text, at, words, Word.RISK.value), tables.risks[run])
        at = _word(text, at, words, Word.POINTS.value)
        for point in tables.points[tables.point_at[run] : tables.point_at[run + 1]]:
            at = put_letter(text, _next_item(text, at), OPEN)
            for value in (point.time, point.x, point.y):
                at = put_letter(text, put_number(text, at, value), COMMA)
            finite = abs(point.health) < MOST_SPELT
            at = put_number(text, at, point.health) if finite else _word(text, at, words, Word.NULL.value)
            at = put_letter(text, at, CLOSE)
        at = _word(text, at, words, Word.FIGHTS.value)
        for bout in tables.bouts[tables.bout_at[run] : tables.bout_at[run + 1]]:
            at = _word(text, _next_item(text, at), words, FIRST_ENEMY + bout.enemy)
            at = put_number(text, _word(text, at, words, Word.START.value), bout.start)
            at = put_number(text, _word(text, at, words, Word.END.value), bout.end)
            at = _word(text, at, words, Word.KILLED.value if bout.killed else Word.SPARED.value)
        at = _word(text, at, words, Word.PICKUPS.value)
        for pickup in tables.pickups[tables.pickup_at[run] : tables.pickup_at[run + 1]]:
            at = put_whole(text, _word(text, _next_item(text, at), words, Word.PACK.value), pickup.pack)
            at = put_number(text, _word(text, at, words, Word.TIME.value), pickup.time)
            at = _word(text, at, words, Word.BRACE.value)
        at, run = _word(text, at, words, Word.LAST.value), run + 1
    return run, at


@inlined
def _next_item(text: Array, at: int) -> int:
    return at if text[at - 1] == OPEN else put_letter(text, at, COMMA)


@outlined
def _word(text: Array, at: int, words: _Words, word: int) -> int:
    for i in range(words.starts[word], words.starts[word + 1]):
        at = put_letter(text, at, words.letters[np.uint64(i)])
    return at
