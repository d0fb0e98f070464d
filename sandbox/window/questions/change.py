"""What did my change do?"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from pygame import FRect

from stealthlab.engine.level.director_parts import differing_director_keys
from stealthlab.planner.studies.difficulty import Difficulty
from stealthlab.planner.studies.measures import ATTEMPT_MAPS, KILL_MIX, MAPS, AttemptFigure, Figure, MapKind
from stealthlab.planner.studies.trials import RunOptions
from stealthlab.sandbox.draw.scene import Scene
from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.window.jobs.analysis import Results
from stealthlab.sandbox.window.jobs.baseline import Changed
from stealthlab.sandbox.window.questions.page import draw_request, footnote
from stealthlab.sandbox.window.questions.question import StudyMode
from stealthlab.sandbox.window.ui.table import INSET, draw_headings
from stealthlab.sandbox.window.ui.widgets import SMALL, Ui, take
from stealthlab.sandbox.wording import figure
from stealthlab.sandbox.wording.attempts import ATTEMPTS_TITLE, NOT_VALIDATED, SEARCHES_NOTE, SEARCHES_TITLE
from stealthlab.sandbox.wording.heat import HEAT_WORDS
from stealthlab.sandbox.wording.proof import slacks_differ
from stealthlab.sandbox.wording.studies.figures import (
    DIFFICULTY_WORDS,
    FIGURE_WORDS,
    MAP_WORDS,
    change_cell,
    change_phrases,
    have_ladders,
    ladder_cells,
    map_line,
    slack_cell,
    stealth_cell,
    value_of,
    with_interval,
)

HEADINGS = {"Saved": 154, "Now": 228, "Change": 304}
FIGURES = [name for name in Figure if name not in (*KILL_MIX, Figure.DEAD_STATES)]
PARTS: dict[MapKind, str] = {ATTEMPT_MAPS[0]: ATTEMPTS_TITLE, MAPS[0]: SEARCHES_TITLE}  # by their first maps
NO_EDITS = (
    "Nothing has changed since the level was saved. Press E and edit it, then come back for a table of before and "
    "after, and a map of the difference."
)


class ChangeMode(StudyMode[Changed]):
    title, asks, on_request = "Change", "What did my change do?", False
    wanted: MapKind = ATTEMPT_MAPS[0]

    @property
    def kinds(self) -> tuple[MapKind, ...]:
        return (*ATTEMPT_MAPS, *MAPS) if self.live.settings.attempts else MAPS

    @property
    def kind(self) -> MapKind:
        """Of the map that is shown. The figures are those of the same attempts or searches."""
        return self.wanted if self.wanted in self.kinds else MAPS[0]

    @property
    def inputs(self) -> object:
        return self.baseline.pair

    @property
    def refusal(self) -> str:
        if not self.live.document.is_dirty:
            return super().refusal
        return self.baseline.refusal and f"{self.baseline.refusal} Press A, and then F2."

    def work(self, results: Results) -> Callable[[RunOptions], Changed] | None:
        return partial(Changed, pair, with_proof=True) if (pair := self.baseline.pair) else None

    def choose(self, steps: int) -> None:
        self.wanted = self.kinds[(self.kinds.index(self.kind) + steps) % len(self.kinds)]

    def overlaid(self, bare: Scene) -> Scene:
        return replace(bare, time=self.position, answer=self.found.maps.get(self.kind) if self.found else None)

    def caption(self) -> str:
        if not self.found:
            return ""
        if answer := self.found.maps.get(self.kind):
            return f"On this map: {map_line(answer.change).lower()}."
        return "There is no map: the level's size has changed, or one side has no playthrough."

    def draw_page(self, ui: Ui, column: FRect) -> None:
        found = self.found
        if not self.live.document.is_dirty or self.baseline.obstacle:
            ui.say(column, self.baseline.obstacle if self.live.document.is_dirty else NO_EDITS)
            return
        if not found:
            draw_request(ui, column, self)
            return
        sides = found.comparison.sides
        ui.say(column, outcome_line(found, 3), COLOURS.text)
        draw_headings(ui, column, "", HEADINGS)
        proofs = [side.proof or {} for side in sides]
        verdicts, times = [*map(stealth_cell, proofs)], [figure(proof["fastest"], "s") for proof in proofs]
        cleans = [ladder_cells(proof)[0] for proof in proofs]
        for label, cells, moved in (
            ("Stealth", verdicts, verdicts[0] != verdicts[1]),
            *[("Clean", cleans, cleans[0] != cleans[1])] * have_ladders(proofs),
            ("Slack", [slack_cell(proof).replace("at least ", "≥ ") for proof in proofs], slacks_differ(*proofs)),
            ("Fastest found", times, times[0] != times[1]),
        ):
            outcome = "not known" if moved is None else "changed" if moved else "same"
            _draw_row(ui, take(column, 22, 0), label, [*cells, outcome], bool(moved))
        take(column, 0, 8)
        self._draw_figures(ui, column, found)

    def _draw_figures(self, ui: Ui, column: FRect, found: Changed) -> None:
        sides, show, of_attempts = found.comparison.sides, partial(setattr, self, "wanted"), self.kind in ATTEMPT_MAPS
        kinds: tuple[MapKind, ...] = ATTEMPT_MAPS if of_attempts else MAPS
        parts = {kind: title for kind, title in PARTS.items() if kind in self.kinds}
        ui.tabs("next", take(column, 26, 4), parts, kinds[0], show, parts)
        measures = [(side.played if of_attempts and side.played else side.searched).measures for side in sides]
        for name in AttemptFigure if of_attempts else FIGURES:
            change, label, row = found.figures[name], FIGURE_WORDS[name].label, take(column, 22, 0)
            cells = [value_of(name, change.before), value_of(name, change.after), change_cell(name, change)]
            _draw_row(ui, row, label, cells, change.beyond_noise)
            if ui.hovers(row):  # intervals are too dear for every frame
                saved, now = (with_interval(name, each.estimates()[name]) for each in measures)
                ui.zone(row, label, [f"{label}, with 95% intervals", f"Saved: {saved}", f"Now: {now}"])
        take(column, 0, 8)
        titles = {kind: HEAT_WORDS[kind].title for kind in kinds}
        ui.tabs("next", take(column, 26), titles, self.kind, show, {kind: f"Map {MAP_WORDS[kind]}" for kind in kinds})
        footnote(ui, column, NOT_VALIDATED if of_attempts else SEARCHES_NOTE)


def outcome_line(changed: Changed, most: int = 1) -> str:
    """Whether it is harder, and the `most` that moved most."""
    unplayed = differing_director_keys(*(side.level for side in changed.comparison.sides))
    lead, phrases = "Director edits not played. " * bool(unplayed), "; ".join(change_phrases(changed.leading)[:most])
    if changed.difficulty and changed.difficulty != Difficulty.SAME:
        before, after = (side.proof for side in changed.comparison.sides)
        is_same = stealth_cell(before) == stealth_cell(after)
        verdict = f"a clean way is {ladder_cells(after)[0]}" if is_same else f"stealth is {stealth_cell(after)}"
        why = phrases if changed.attempts and changed.attempts.changes else verdict
        return f"{lead}{DIFFICULTY_WORDS[changed.difficulty].capitalize()}: {why}."
    if changed.leading.identical:
        return f"{lead}Every {'attempt' if changed.attempts else 'search'} plays out the same."
    if not phrases:
        return f"{lead}No difference beyond noise."
    return f"{lead}{'Changed' if changed.attempts else 'Other ways exist'}: {phrases}."


def _draw_row(ui: Ui, row: FRect, label: str, cells: list[str], moved: bool) -> None:
    ui.text(label, (row.left + INSET, row.centery), SMALL, COLOURS.muted)
    colours = COLOURS.text, COLOURS.text, COLOURS.accent if moved else COLOURS.faint
    for words, edge, colour in zip(cells, HEADINGS.values(), colours, strict=True):
        ui.text(words, (row.left + edge, row.centery), SMALL, colour, "midright", colour == COLOURS.accent)
