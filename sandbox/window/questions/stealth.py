"""Can it be done unseen, and how tight is it?"""

from collections.abc import Hashable
from dataclasses import replace
from enum import StrEnum

import numpy as np
from pygame import FRect

from stealthlab.engine.play.playthrough import Playthrough
from stealthlab.engine.rules.state import Kind
from stealthlab.planner.proof.answers import Move, Proof, Reason, Stealth, TightPlace
from stealthlab.planner.results.summary import Summary
from stealthlab.sandbox.draw.camera import Pair
from stealthlab.sandbox.draw.overlays.proof import ProofAnswer
from stealthlab.sandbox.draw.overlays.tree import kind_marks
from stealthlab.sandbox.draw.scene import Scene
from stealthlab.sandbox.draw.theme import COLOURS, faded
from stealthlab.sandbox.window.jobs.analysis import Results
from stealthlab.sandbox.window.modes.mode import Mode, Track
from stealthlab.sandbox.window.questions.page import choices, draw_row_badge
from stealthlab.sandbox.window.questions.question import QuestionMode
from stealthlab.sandbox.window.ui.table import ROW, draw_headings
from stealthlab.sandbox.window.ui.widgets import PROSE, SMALL, Ui, take
from stealthlab.sandbox.wording import NOTHING
from stealthlab.sandbox.wording.proof import (
    clean_detail,
    clean_title,
    dead_end_lines,
    dead_ends_line,
    fewest_line,
    has_ladder,
    leg_rows,
    means_figure,
    order_rows,
    slack_figure,
    slack_line,
    tight_rows,
    verdict_detail,
)

WINDOW_BAND = faded(COLOURS.warning, 0.22)
CURVE_POINTS = 400


class Showing(StrEnum):
    SPREAD = "Spread"
    FASTEST = "Fastest"
    SAFEST = "Safest"
    FEWEST = "Fewest"


SHOWING_TIPS = {
    Showing.SPREAD: "Where an unseen player can be, as time runs",
    Showing.FASTEST: "Replay the fastest unseen way that was found",
    Showing.SAFEST: "Replay the unseen way with the most slack",
    Showing.FEWEST: "Replay the unseen way with the fewest takedowns and stones",
}
INKS = {Stealth.POSSIBLE: COLOURS.goal, Stealth.IMPOSSIBLE: COLOURS.tank, Stealth.UNDECIDED: COLOURS.warning}
ORDER_HEADINGS = {"When": 292}
RUNG_ROW, RUNG_LEFT = 20, 66  # points high, and from the left to a rung's verdict
HEADINGS = {"Safe for": 292}
LEG_HEADINGS = {"Slack": 292}
DEAD_ENDS_SHOWN = 2
TIGHT_ROW = ROW + 17


def _explained(summary: Summary) -> dict[Showing, str]:
    """Each part of a ladder, on which stealth is possible."""
    clean = f"{clean_title(summary)}. {clean_detail(summary)}"
    lines = clean, verdict_detail(summary), slack_line(summary), fewest_line(summary) or clean
    return dict(zip(Showing, lines, strict=True))


def _draw_ladder(ui: Ui, column: FRect, summary: Summary) -> None:
    """From the most that can be asked of a player to the least, each rung with its own slack."""
    means = means_figure(summary) or NOTHING
    draw_headings(ui, column, "The ladder", LEG_HEADINGS)
    for name, words, slack, tip in (
        ("Clean", summary["clean"], slack_figure(summary["clean_rung"]), "With no glimpse, takedown or noise"),
        ("Fewest", means, "", "The fewest takedowns and stones found to be enough"),
        ("Stealth", summary["stealth"], slack_figure(summary), "Unseen, by any means that the level gives"),
    ):
        row = take(column, RUNG_ROW, 0)
        ui.text(name, (row.left + 6, row.centery), PROSE, COLOURS.muted)
        ui.text(
            words,
            (row.left + RUNG_LEFT, row.centery),
            PROSE,
            INKS[Stealth(words)] if words in INKS else COLOURS.text,
            bold=True,
        )
        ui.text(
            slack.replace("at least ", "≥ "),
            (row.left + LEG_HEADINGS["Slack"], row.centery),
            PROSE,
            anchor="midright",
            bold=True,
        )
        ui.zone(row, f"rung {name}", [name, tip])
    take(column, 0, 8)


class StealthMode(QuestionMode):
    title, asks = "Stealth", "Can it be done unseen, and how tight is it?"

    def reset(self) -> None:
        super().reset()
        self.showing = Showing.SPREAD

    def enter(self, before: Mode) -> None:
        super().enter(before)
        self.chosen, self.controls.playing = None, True

    @property
    def proof(self) -> Proof | None:
        return proven.proof if (proven := self.verdict.proven) else None

    @property
    def places(self) -> tuple[TightPlace, ...]:
        return proof.slack.places if (proof := self.proof) and proof.slack else ()

    @property
    def showings(self) -> list[Showing]:
        """The fewest is a way of its own only on a level with verbs."""
        return [each for each in Showing if each != Showing.FEWEST or self.live.level.has_verbs]

    @property
    def moves(self) -> tuple[Move, ...]:
        """Those that are listed, in place of the tightest places."""
        return (
            proof.fewest[0].moves if (proof := self.proof) and proof.fewest and self.showing == Showing.FEWEST else ()
        )

    @property
    def run(self) -> Playthrough | None:
        if not (proof := self.proof) or self.showing == Showing.SPREAD:
            return None
        if proof.fewest and self.showing == Showing.FEWEST:
            return proof.fewest[0].run
        return proof.slack.route if proof.slack and self.showing == Showing.SAFEST else proof.witness

    def show(self, showing: Showing) -> None:
        if self.proof and self.proof.witness:
            self.showing, self.chosen, self.controls.time, self.controls.playing = showing, None, 0.0, True
        else:
            self.host.tell("There is no unseen way to replay.")

    @property
    def choices(self) -> int:
        return len(self.moves if self.showing == Showing.FEWEST else self.places)

    def pick(self, index: int | None) -> None:
        """Go to a tight place, at the moment when the safest route passes it; or to a move."""
        super().pick(index)
        if index is None:
            return
        self.controls.playing, self.controls.view.following = False, True
        self.showing = Showing.FEWEST if self.moves else Showing.SAFEST
        self.seek(self.moves[index].time if self.moves else self.places[index].passed)

    def click(self, pixel: Pair, point: float) -> None:
        marked = self.places if self.showing == Showing.SAFEST else self.moves
        self.pick(self.nearest(np.array([place.at for place in marked]), pixel, point))

    @property
    def focus(self) -> Pair | None:
        return run.at(self.position)[:2] if (run := self.run) else None

    def update(self, results: Results, seconds: float) -> None:
        if (
            self.proof and self.proof.closed_rung and not self.run
        ):  # where the front stops is the answer, so it stays in view
            self.seek(self.position + seconds * self.speed)
            self.controls.playing &= not seconds or self.position < self.length
        else:
            super().update(results, seconds)

    @property
    def is_ready(self) -> bool:
        return self.proof is not None

    @property
    def length(self) -> float:
        if run := self.run:
            return run.duration
        if not ((proof := self.proof) and proof.front):
            return 0.0
        return max(proof.front.duration, proof.witness.duration if proof.witness else 0.0)

    def overlaid(self, bare: Scene) -> Scene:
        if not (proof := self.proof):
            return bare
        is_safest = self.showing == Showing.SAFEST
        # With verbs the front is a clean player's, which the other ways do not keep to.
        with_front = not is_safest and not (self.run and proof.clean_rung)
        answer = ProofAnswer(proof, self.position, with_front, is_safest, self.chosen, bool(self.moves))
        return replace(bare, time=self.position, playthrough=self.run, answer=answer)

    @property
    def subject(self) -> Hashable:
        return self.proof, self.showing, self.chosen

    def track(self) -> Track | None:
        if not (proven := self.verdict.proven):
            return None
        proof, times, run = proven.proof, np.linspace(0, self.length, CURVE_POINTS), self.run
        way = run or proof.witness
        marks = kind_marks([(Kind.GOAL, np.array([way.duration]))] if way and way.duration <= self.length else [])
        if run:
            walked = np.append(0, np.hypot(*np.diff(run.places, axis=0).T).cumsum())
            chosen = [] if self.chosen is None or self.moves else [self.places[self.chosen]]
            bands = [(place.opens, min(place.closes, self.length), WINDOW_BAND) for place in chosen]
            return Track("way walked", COLOURS.trail, (run.points["time"], walked / (walked[-1] or 1)), bands, marks)
        if not proof.front:
            return None
        reached = np.interp(times / proof.front.interval, np.arange(len(proven.reached)), proven.reached)
        return Track("ground reached", COLOURS.player, (times, reached / (reached.max() or 1)), (), marks)

    def caption(self) -> str:
        if not (proof := self.proof):
            return ""
        if self.chosen is not None and not self.moves:
            place = self.places[self.chosen]
            enemy = self.live.level.enemy_names[place.enemy]
            return f"Safe from {place.opens:.1f} s until {enemy} closes it, at {place.closes:.1f} s."
        if (run := self.run) and self.showing == Showing.FEWEST:
            return f"The way with the fewest takedowns and stones reaches the goal at {run.duration:.1f} s."
        if run := self.run:
            return f"The {self.showing.lower()} unseen way reaches the goal at {run.duration:.1f} s."
        if not proof.front:
            return "No flood covers this level finely enough to show the spread."
        if proof.witness and proof.clean_rung and proof.clean != Stealth.POSSIBLE:
            stops = " It stops at the red line." * bool(proof.closed_rung and self.position >= proof.front.duration)
            return f"Blue is everywhere that a clean player may be by now.{stops}"
        if proof.reason and self.position >= self.length:
            return "The front stops at the red line" + (
                ", at the horizon." if proof.reason == Reason.HORIZON else ", and never gets further."
            )
        if proof.witness and proof.occupancy.level.is_mission:
            return "Blue is where a player can have got to, unseen, since the last action."
        return "Blue is everywhere that a player can be by now, unseen."

    def draw_page(self, ui: Ui, column: FRect) -> None:
        if not (proven := self.verdict.proven):
            ui.say(column, "Working it out…" if self.verdict.is_coming else "F5 starts the proof, with the searches.")
            ui.say(column, self.verdict.slot.fault, COLOURS.warning)
            return
        summary = proven.summary
        if has_ladder(summary):
            _draw_ladder(ui, column, summary)
        if not (has_ladder(summary) and proven.proof.witness):
            ui.say(column, f"{verdict_detail(summary)} {slack_line(summary)}".strip(), COLOURS.text)
        if line := dead_ends_line(summary):
            ends = dead_end_lines(summary)
            ui.say(column, " ".join([line, *ends[:DEAD_ENDS_SHOWN]]), COLOURS.warning if ends else COLOURS.muted)
        if not proven.proof.witness:
            if summary["reason"]:
                ui.say(
                    column, "The spread errs in the player's favour. Where it stops, in red, is as far as anyone gets."
                )
            if summary["doubt"] and summary["doubt"]["at"]:
                ui.say(column, "The spread errs in the player's favour. The question mark shows where the doubt is.")
            if summary["reason"] == Reason.WATCHED:
                several = len(summary["blockers"]) > 1
                ui.say(
                    column,
                    "The blockers are ringed in red, and none is spare."
                    if several
                    else "The blocker is ringed in red.",
                )
            return
        ui.tabs("showing", take(column, 26, 10), self.showings, self.showing, self.show, SHOWING_TIPS)
        if has_ladder(summary):
            ui.say(column, _explained(summary)[self.showing], COLOURS.text)
        if self.showing == Showing.FEWEST:
            self._draw_moves(ui, column, order_rows(summary))
        elif summary["legs"] and self.showing != Showing.SAFEST:
            self._draw_legs(ui, column, proven.proof, leg_rows(summary))
        elif rows := tight_rows(summary):
            self._draw_places(ui, column, rows)

    def _draw_moves(self, ui: Ui, column: FRect, rows: list[tuple[str, ...]]) -> None:
        if not rows:
            return
        draw_headings(ui, column, "Order of play", ORDER_HEADINGS)
        tips = [[what, f"At {where} m", "Click to go to that place and time"] for *_, what, where in rows]
        for index, row in choices(ui, column, self, ROW, tips.__getitem__):
            number, when, what, _ = rows[index]
            left = draw_row_badge(ui, row.left, row.centery, number, COLOURS.goal)
            time = ui.text(when, (row.left + ORDER_HEADINGS["When"], row.centery), PROSE, anchor="midright")
            ui.text(what, (left, row.centery), PROSE, most=time.left - left - 8)

    def _draw_legs(self, ui: Ui, column: FRect, proof: Proof, rows: list[tuple[str, ...]]) -> None:
        """As many as fit, and the tightest first if that is not all."""
        draw_headings(ui, column, "Legs", LEG_HEADINGS)
        legs, room = proof.slack.legs if proof.slack else (), max(int(column.height // ROW), 0)
        for index in sorted(sorted(range(len(legs)), key=lambda i: (legs[i].unwatched, legs[i].seconds))[:room]):
            row, (name, during, slack) = take(column, ROW, 0), rows[index]
            right = row.left + LEG_HEADINGS["Slack"], row.centery
            figure = ui.text(slack.replace("at least ", "≥ "), right, PROSE, anchor="midright", bold=True)
            ui.text(name, (row.left + 6, row.centery), PROSE, most=figure.left - row.left - 14)
            ui.zone(row, f"leg {index}", [name, f"On the safest route, from {during}"])

    def _draw_places(self, ui: Ui, column: FRect, rows: list[tuple[str, ...]]) -> None:
        draw_headings(ui, column, "Tightest places", HEADINGS)
        tips = [[f"At {where} m", "Click to go to that place and time"] for _, where, *_ in rows]
        for index, row in choices(ui, column, self, TIGHT_ROW, tips.__getitem__):
            number, _, window, during, enemy = rows[index]
            left = draw_row_badge(ui, row.left, row.centery, number, COLOURS.warning)
            safe = ui.text(window, (row.left + HEADINGS["Safe for"], row.centery), 14, anchor="midright", bold=True)
            ui.text(f"Closed by {enemy}", (left, row.top + 12), PROSE, most=safe.left - left - 8)
            ui.text(f"Open from {during}", (left, row.top + 28), SMALL, COLOURS.muted)
