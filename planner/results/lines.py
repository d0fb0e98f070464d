"""Playthroughs as JSON lines, spelt by a kernel a piece at a time. Python objects would cost more than a search."""

import json
import math
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from engine.arrays import Array, starts_of
from engine.compiled import inlined, kernel, outlined
from engine.playthrough import DECIMALS, Outcome, Playthroughs

PIECE = 1 << 18  # bytes, unless one line needs more
SCALE = 10**DECIMALS
MOST_SPELT = 1e12  # far past any figure of a level; only infinite health is larger
LINE_BYTES, POINT_BYTES, BOUT_BYTES, PICKUP_BYTES = 160, 96, 96, 64  # at the most, and an enemy's name for each bout
ZERO, DOT, COMMA, MINUS, OPEN, CLOSE = b"0.,-[]"
TEN = np.uint64(10)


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
        at = _whole(text, _word(text, at, words, Word.SEARCH.value), header.search)
        at = _word(text, at, words, Word.OUTCOME.value + header.outcome)
        at = _number(text, _word(text, at, words, Word.RISK.value), tables.risks[run])
        at = _word(text, at, words, Word.POINTS.value)
        for point in tables.points[tables.point_at[run] : tables.point_at[run + 1]]:
            at = _letter(text, _next_item(text, at), OPEN)
            for value in (point.time, point.x, point.y):
                at = _letter(text, _number(text, at, value), COMMA)
            finite = abs(point.health) < MOST_SPELT
            at = _number(text, at, point.health) if finite else _word(text, at, words, Word.NULL.value)
            at = _letter(text, at, CLOSE)
        at = _word(text, at, words, Word.FIGHTS.value)
        for bout in tables.bouts[tables.bout_at[run] : tables.bout_at[run + 1]]:
            at = _word(text, _next_item(text, at), words, FIRST_ENEMY + bout.enemy)
            at = _number(text, _word(text, at, words, Word.START.value), bout.start)
            at = _number(text, _word(text, at, words, Word.END.value), bout.end)
            at = _word(text, at, words, Word.KILLED.value if bout.killed else Word.SPARED.value)
        at = _word(text, at, words, Word.PICKUPS.value)
        for pickup in tables.pickups[tables.pickup_at[run] : tables.pickup_at[run + 1]]:
            at = _whole(text, _word(text, _next_item(text, at), words, Word.PACK.value), pickup.pack)
            at = _number(text, _word(text, at, words, Word.TIME.value), pickup.time)
            at = _word(text, at, words, Word.BRACE.value)
        at, run = _word(text, at, words, Word.LAST.value), run + 1
    return run, at


@inlined
def _letter(text: Array, at: int, letter: int) -> int:
    """Like the rest, it writes at `at`, and returns where to go on."""
    text[np.uint64(at)] = letter
    return at + 1


@inlined
def _next_item(text: Array, at: int) -> int:
    return at if text[at - 1] == OPEN else _letter(text, at, COMMA)


@outlined
def _word(text: Array, at: int, words: _Words, word: int) -> int:
    for i in range(words.starts[word], words.starts[word + 1]):
        at = _letter(text, at, words.letters[np.uint64(i)])
    return at


@inlined
def _digits(text: Array, at: int, value: np.uint64, count: int) -> int:
    for place in range(at + count - 1, at - 1, -1):
        text[np.uint64(place)], value = ZERO + value % TEN, value // TEN
    return at + count


@inlined
def _whole(text: Array, at: int, value: int) -> int:
    if value < 0:
        at = _letter(text, at, MINUS)
    size = np.uint64(abs(value))
    count, rest = 1, size
    while rest >= TEN:
        count, rest = count + 1, rest // TEN
    return _digits(text, at, size, count)


@outlined
def _number(text: Array, at: int, value: float) -> int:
    """To DECIMALS places, less the zeros at its end but for one."""
    scaled = np.uint64(np.rint(math.fabs(value) * SCALE))
    if value < 0 and scaled:
        at = _letter(text, at, MINUS)
    at = _letter(text, _whole(text, at, np.int64(scaled // np.uint64(SCALE))), DOT)
    end = _digits(text, at, scaled % np.uint64(SCALE), DECIMALS)
    while end > at + 1 and text[np.uint64(end - 1)] == ZERO:
        end -= 1
    return end
