"""Reading a game's telemetry: a CSV file with a row for each moment of each run."""

import csv
import io
import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import charset_normalizer
import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.errors import InputError
from stealthlab.engine.level.facts import nearest_name
from stealthlab.engine.level.model import Level
from stealthlab.engine.play.playthrough import POINT, Outcome, Playthrough
from stealthlab.engine.rules.events import EVENT, Event
from stealthlab.engine.tolerances import THROW_TIME
from stealthlab.planner.playtests.axes import Axes
from stealthlab.planner.playtests.passages import passages_in

SIGHTINGS = ("spotted", "body_found")
ACTIONS = {"used": Event.USE, "took_down": Event.TAKEDOWN, "threw": Event.THROW}
ENDINGS = {"finished": Outcome.GOAL, "died": Outcome.DEATH, "detected": Outcome.DETECTED, "gave_up": Outcome.GAVE_UP}
BLANKS = ("", "-", "na", "n/a", "#n/a", "nan", "none", "null")
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "cp1252"]
HEADER_WITHIN = 20  # lines
LATEST_START = 2.0  # s. A run whose first row is later was timed by some other clock than the level's.
LONGEST_RUN = 4 * 3600  # s
LARGEST_NUMBER = 1e15
NEAR_START = 0.5  # m


class RealRun(NamedTuple):
    file: str
    name: str
    playthrough: Playthrough
    has_events: bool = True  # or else nothing is known of sightings or of how it ended
    has_ending: bool = True  # or else its outcome reads GAVE_UP
    is_shifted: bool = False  # to begin at 0 s
    is_telemetry: bool = False  # or else the rules played it, and it has every event


class _Row(NamedTuple):
    t: float
    place: tuple[float, ...]  # empty for an event that gives none
    event: str
    line: int
    what: str  # the item or door that was used, or the enemy who was taken down


def read_telemetry(path: Path, content: bytes, level: Level, axes: Axes, others: Mapping[str, Axes]) -> list[RealRun]:
    """In order of their names, with numbers in order of size. It is refused if it is plainly in one of `others`."""
    text = charset_normalizer.from_bytes(content, cp_isolation=ENCODINGS, threshold=1).best()
    lines = io.StringIO(str(text or "").removeprefix("\ufeff"), newline=None).readlines()
    first, delimiter, header = _header(path, lines, axes, others)
    rows: dict[str, list[_Row]] = defaultdict(list)
    others = {name: other for name, other in others.items() if {*other.columns} <= {*header}}
    columns = "".join(sorted({*axes.columns}.union(*(other.columns for other in others.values()))))
    for name, row in _rows(path, lines, first, delimiter, header, columns):
        rows[name].append(row)
    if not rows:
        raise InputError(f"{path}:{first}: has no rows under its header")
    names = sorted(rows, key=lambda name: (len(name), name))

    def on_level(places: Array, axes: Axes = axes) -> Array:
        return axes.to_level(places[:, [columns.index(axis) for axis in axes.columns]])

    runs = [_run(path, name, rows[name], level, "event" in header, on_level) for name in names]
    firsts = np.array([min(row for row in its if row.place).place for its in rows.values()])
    own, *gaps = (
        np.median(np.hypot(*(on_level(firsts, one) - level.player.start).T)) for one in (axes, *others.values())
    )
    if min(gaps, default=own) < min(NEAR_START, (own - NEAR_START / 2) / 2):
        name, other = [*others.items()][np.argmin(gaps)]
        cause = (
            f"in {axes.meaning}, its runs begin {own:,.1f} m from the start, and in {other.meaning} they begin on it"
        )
        raise InputError(f"{path}: {cause}; say which it is in, with --coordinates {name} or --coordinates source")
    return runs


def _names(cells: list[str]) -> list[str]:
    """Less any unit, as in `t (s)`."""
    return [re.sub(r"\s*[(\[](?:s|m|cm|px)[)\]]$", "", cell.strip().lower()) for cell in cells]


def _header(path: Path, lines: list[str], axes: Axes, others: Mapping[str, Axes]) -> tuple[int, str, list[str]]:
    """Its line, its delimiter and its names."""
    columns = ("run", "t", *axes.columns)
    tries = [
        (number, delimiter, _names(next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True), [])))
        for number, line in enumerate(lines[:HEADER_WITHIN] or [""], 1)
        for delimiter in ",;\t|"
    ]
    number, delimiter, names = max(tries, key=lambda one: len({*columns} & {*one[2]}))
    if missing := [column for column in columns if column not in names]:
        wanted = (
            f"telemetry is a CSV file with the columns {', '.join(columns[:-1])} and {columns[-1]}, and perhaps event"
        )
        if fitting := [name for name, other in others.items() if {"run", "t", *other.columns} <= {*names}]:
            wanted += f"; if it is not in {axes.meaning}, give --coordinates {' or '.join(fitting)}"
        raise InputError(f"{path}:{number}: has no column named {' or '.join(missing)}; {wanted}")
    if twice := [column for column in (*columns, "event", "what") if names.count(column) > 1]:
        raise InputError(f"{path}:{number}: has two columns named {twice[0]}")
    return number, delimiter, names


def _rows(
    path: Path, lines: list[str], first: int, delimiter: str, header: list[str], columns: str
) -> Iterator[tuple[str, _Row]]:
    reader = csv.reader(islice(lines, first, None), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            filled = [cell for cell in cells if cell.strip()]
            is_comment = len(filled) == 1 and filled[0].startswith("#")
            if not filled or is_comment or (cells[0].lower().startswith(header[0]) and _names(cells) == header):
                continue  # files that were joined repeat their header
            if any(cell.strip() for cell in cells[len(header) :]):
                raise ValueError(f"has {len(cells)} values, and the header has {len(header)}")
            yield _row(
                dict(zip(header, map(str.strip, cells), strict=False)), columns, delimiter, first + reader.line_num
            )
    except (ValueError, csv.Error) as error:
        raise InputError(f"{path}:{first + reader.line_num}: {error}") from None


def _row(cells: dict[str, str], columns: str, delimiter: str, line: int) -> tuple[str, _Row]:
    def number(column: str) -> float:
        word = cells.get(column, "")
        try:
            value = float((word if delimiter == "," else word.replace(",", ".")).replace("−", "-"))
        except ValueError:
            value = math.nan
        if not abs(value) < LARGEST_NUMBER:
            raise ValueError(f"{column} must be a number, such as 12.5, not {word[:40]!r}")
        return value

    event = cells.get("event", "").lower().replace(" ", "_")
    if event in BLANKS:
        event = ""
    elif event not in (known := (*SIGHTINGS, *ACTIONS, *ENDINGS)):
        raise ValueError(f"event must be {', '.join(known)} or empty, not {cells['event'][:40]!r}")
    if not cells.get("run"):
        raise ValueError("run is empty; each row must name its run")
    has_no_place = event and all(cells.get(axis, "").lower() in BLANKS for axis in columns)
    place = () if has_no_place else tuple(map(number, columns))
    return cells["run"], _Row(number("t"), place, event, line, cells.get("what", ""))


def _action(path: Path, row: _Row, points: Array, shift: float, level: Level) -> tuple[float, ...]:
    """As an EVENT. The row is at its end. A stone's aim is not known, so it has the player's place."""
    kind, subject, seconds = ACTIONS[row.event], 0, THROW_TIME
    if kind == Event.USE:
        subject = _subject(path, row, [thing.name for thing in level.usables], "item or door that was used")
        seconds = level.usables[subject].time
    elif kind == Event.TAKEDOWN:
        subject, seconds = (
            _subject(path, row, level.enemy_names, "enemy who was taken down"),
            level.player.takedown or 0,
        )
    end = points[points["time"].searchsorted(row.t - shift)]
    return max(end["time"] - seconds, 0), end["time"], end["x"], end["y"], 0, subject, kind, True


def _subject(path: Path, row: _Row, names: Sequence[str], noun: str) -> int:
    if row.what not in names:
        advice = f"; did you mean '{nearest}'?" if (nearest := nearest_name(row.what, names)) else ""
        raise InputError(f"{path}:{row.line}: the column what must name the {noun}, not {row.what[:40]!r}{advice}")
    return names.index(row.what)


def _run(
    path: Path, name: str, rows: list[_Row], level: Level, has_events: bool, on_level: Callable[[Array], Array]
) -> RealRun:
    """Rows after its ending are left out."""
    endings = sorted((row for row in rows if row.event in ENDINGS), key=lambda row: (row.t, row.line))
    if again := [row for row in endings if (row.t, row.event) != (endings[0].t, endings[0].event)]:
        cause = f"run {name} has ended already, on line {endings[0].line}; give each try a run of its own"
        raise InputError(f"{path}:{again[0].line}: {cause}")
    first, last = min(rows), endings[0] if endings else max(rows)
    if last.t - first.t > LONGEST_RUN:
        cause = f"run {name} lasts {last.t - first.t:,.0f} s, and the limit is {LONGEST_RUN:,}; t must be in seconds"
        raise InputError(f"{path}:{last.line}: {cause}")
    if not (placed := sorted({(row.t, *row.place) for row in rows if row.place})):
        raise InputError(f"{path}:{first.line}: run {name} has no row with an x and a y")

    known, shift = np.array(placed), 0.0 if 0 <= first.t <= LATEST_START else first.t
    times = np.unique([row.t for row in rows if row.t <= last.t])
    points = np.empty(len(times), POINT)
    points["time"], points["health"] = times - shift, level.player.health
    points["x"], points["y"] = (np.interp(times, known[:, 0], axis) for axis in on_level(known[:, 1:]).T)

    outcome = ENDINGS[last.event] if endings else Outcome.GAVE_UP
    seen = [row.t for row in rows if row.event in (*SIGHTINGS, "detected") and row.t <= last.t]
    # Nobody knows by whom, so each is an alarm with no subject: a sighting that stops no enemy in the replay.
    sightings = [(t, t, x, y, 0, -1, Event.ALARM, True) for t, x, y, _ in points[np.isin(times, seen)].tolist()]
    actions = [_action(path, row, points, shift, level) for row in rows if row.event in ACTIONS and row.t <= last.t]
    events = np.array(sorted([*sightings, *actions, *passages_in(points, level)]), EVENT)
    playthrough = Playthrough(0, outcome, points, events)
    return RealRun(path.name, name, playthrough, has_events, bool(endings), bool(shift), is_telemetry=True)
