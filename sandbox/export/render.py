"""Pictures and animations of a playthrough or an attempt, a crowd of either, or a growing tree."""

import io
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from stealthlab.engine.errors import InputError
from stealthlab.engine.level.model import Level
from stealthlab.engine.play.playthrough import Outcome, Playthrough
from stealthlab.engine.rules.events import is_sighting
from stealthlab.planner.players.attempts import Attempts, Players
from stealthlab.planner.players.player import Trace
from stealthlab.planner.results.analysis import Analysis
from stealthlab.planner.results.heat import AttemptHeat, AttemptMaps, Heat, HeatMaps
from stealthlab.planner.results.legs import leg_names
from stealthlab.planner.results.summary import summarize
from stealthlab.planner.search.trace import trace_search
from stealthlab.sandbox.draw.heat_marks import HeatKind
from stealthlab.sandbox.draw.overlays.belief import BeliefView
from stealthlab.sandbox.draw.overlays.cells import Maps, OnLeg, heat_layer, steady_top
from stealthlab.sandbox.draw.scene import Overlay, Painter, Scene
from stealthlab.sandbox.draw.tree_view import Colouring, TreeView, first_tilt, sample_line
from stealthlab.sandbox.example import crowd_duration, example_of, highlights_of
from stealthlab.sandbox.export.picture import Renderer, png_of
from stealthlab.sandbox.export.request import RenderRequest
from stealthlab.sandbox.files import write_file
from stealthlab.sandbox.wording import counted, playthrough_line, settings_line, why_no_path
from stealthlab.sandbox.wording.attempts import attempt_line, outcome_line

FRAME_RATE = 20  # a GIF's delays come in steps of 10 ms
USUAL_LENGTH = 12.0  # s of animation
LAST_FRAME = 1500  # ms that it is held for
MOST_PIXELS = 500_000_000  # over all frames, which are held in memory
LONGEST = 600  # s of animation. Equal frames are merged into one, and a GIF cannot hold one for over 655 s.
PALETTE_FRAMES = 6
WEBP_OPTIONS = {"quality": 80, "method": 2, "kmin": 0, "kmax": 0}  # no key frames: only changes


class _Subject:
    """What is rendered, at any position: a time in seconds, or for a tree a count of samples."""

    def __init__(self, analysis: Analysis, request: RenderRequest) -> None:
        self.analysis, self.request, self.summary = analysis, request, summarize(analysis)
        maps: dict[HeatKind, Maps] = dict.fromkeys(Heat, HeatMaps(analysis))
        if analysis.attempts:
            maps.update(dict.fromkeys(AttemptHeat, AttemptMaps(analysis.level, analysis.attempts.playthroughs)))
        elif request.needs_attempts:
            raise InputError("there are no attempts to draw; give a level, and an --attempts of 1 or more")
        self.maps = {kind: each for kind, each in maps.items() if kind in request.drawn_heat}
        if request.leg is not None:
            self.maps = {kind: OnLeg(each, request.leg) for kind, each in self.maps.items()}
        self.attempts = analysis.attempts if request.is_of_attempts else None
        self.beliefs: Trace | None = None
        overlays = frozenset(Overlay(name) for name in request.drawn_overlays if name != "none")
        self.scene, self.trace = Scene(analysis.occupancy, overlays=overlays), None
        if request.enemy is not None and request.show == "space-time":
            self.scene = replace(self.scene, alone=analysis.level.enemy_names.index(request.enemy))
        if request.around is None:
            self.scene = replace(self.scene, heat=tuple(heat_layer(each, kind) for kind, each in self.maps.items()))
        else:
            self.tops = {kind: steady_top(each, kind, request.around) for kind, each in self.maps.items()}
        if request.search is not None and request.search >= len(analysis.batch.searches):
            raise InputError(f"--search must be from 0 to {len(analysis.batch.searches) - 1}, not {request.search}")

        self.end, self.best_moment = crowd_duration(analysis), 0.0
        if self.attempts:
            self._show_attempts(self.attempts)
        elif request.is_tree:
            shown = example_of(analysis.batch.playthroughs)
            search = request.search if request.search is not None else shown.search if shown else 0
            self.trace = trace_search(analysis.occupancy, analysis.settings, search)
            self.end = self.best_moment = len(self.trace.log)
        elif request.show == "crowd":
            self.scene, self.best_moment = replace(self.scene, crowd=analysis.batch.playthroughs), self.end / 3
        elif request.show == "playthrough" and (run := self._playthrough()):
            self.scene, self.end = replace(self.scene, playthrough=run), run.duration
            self.best_moment = (
                (run.fights["start"][-1] + run.fights["end"][-1]) / 2 if len(run.fights) else self.end / 2
            )
        shown_run = self.scene.playthrough
        self.highlights = highlights_of(analysis.occupancy, shown_run) if shown_run else []
        if shown_run and self.highlights and shown_run.is_unseen and shown_run.outcome == Outcome.GOAL:
            self.best_moment = self.highlights[0]
        if (asked := request.step if request.is_tree else request.time) is not None:
            most = self.end if self.trace or self.scene.playthrough else analysis.occupancy.world.horizon
            self.end = self.best_moment = min(asked, most)

    def _show_attempts(self, attempts: Attempts) -> None:
        runs = attempts.playthroughs
        self.end = float(runs.durations.max())
        if self.request.show == "crowd":
            self.scene, self.best_moment = replace(self.scene, crowd=runs), float(np.median(runs.durations)) / 2
        elif self.request.show == "playthrough":
            run = runs[self._attempt_number(attempts)]
            self.scene, self.end = replace(self.scene, playthrough=run), run.duration
            self.beliefs = Players(self.analysis.occupancy).trace(
                run.search, attempts.skill, self.analysis.settings.seed
            )
            unseen_moment = self.end / 2 if run.outcome == Outcome.GOAL else self.end
            self.best_moment = (
                unseen_moment if run.is_unseen else float(run.events["start"][is_sighting(run.events)][0])
            )

    def _attempt_number(self, attempts: Attempts) -> int:
        """Unless one is asked for, the first with the commonest outcome, or with --death the first that was stopped."""
        if (number := self.request.attempt) is not None:
            if number >= len(attempts):
                raise InputError(f"--attempt must be from 0 to {len(attempts) - 1}, not {number}")
            return number
        if not self.request.death:
            outcomes = attempts.playthroughs.headers["outcome"]
            return int((outcomes == np.bincount(outcomes).argmax()).argmax())
        if not (stopped := attempts.outcomes["died"] | attempts.outcomes["detected"]).any():
            raise InputError("--death: no attempt died or raised an alarm")
        return int(stopped.argmax())

    def _playthrough(self) -> Playthrough | None:
        batch, request = self.analysis.batch, self.request
        runs = batch.deaths if request.death else batch.playthroughs
        if request.search is None:
            if request.death and not len(runs):
                raise InputError("--death: no search had a dead state")
            return example_of(runs)
        found = np.flatnonzero(runs.headers["search"] == request.search)
        if not len(found):
            raise InputError(
                f"--search {request.search} " + ("had no dead state" if request.death else "found no path")
            )
        return runs[found[0]]

    def at(self, position: float) -> tuple[Scene, str]:
        """The scene and its caption."""
        scene, level = replace(self.scene, time=float(position)), self.analysis.level
        if self.trace:
            view = TreeView(self.trace, round(position), Colouring(self.request.colour))
            scene = scene.with_tree(view)
            caption = f"Search {self.trace.search}, sample {view.step:,} of {len(self.trace.log):,}. "
            caption += sample_line(view, level)
        elif self.attempts and self.beliefs and (run := scene.playthrough):
            scene = replace(scene, belief=BeliefView.of(self.beliefs, position))
            caption = f"{position:.1f} s. {attempt_line(run, self.attempts.notes[run.search], level.enemy_names)}"
        elif self.attempts:
            caption = f"{position:.1f} s. {outcome_line(self.summary['attempts'])}"
        elif scene.playthrough:
            caption = f"{position:.1f} s. {playthrough_line(scene.playthrough)}"
        else:
            crowd = f"{counted(len(scene.crowd), 'playthrough')} of " if scene.crowd else ""
            caption = f"{position:.1f} s. " + (why_no_path(self.summary) or f"{crowd}{settings_line(self.summary)}.")
        if (alpha := self.request.around) is not None:
            during = scene.time - alpha, scene.time + alpha
            scene = replace(scene, heat=tuple(heat_layer(m, k, during, self.tops[k]) for k, m in self.maps.items()))
        return scene, caption


def check_names(request: RenderRequest, level: Level) -> None:
    if request.leg is not None and request.leg not in (names := leg_names(level)):
        raise InputError(f"--leg must be one of {', '.join(names)}, not {request.leg!r}")
    if request.enemy is not None and request.enemy not in level.enemy_names:
        choices = f"one of {', '.join(level.enemy_names)}" if level.enemies else "an enemy, and this level has none"
        raise InputError(f"--enemy must name {choices}, not {request.enemy!r}")


def render(
    analysis: Analysis, request: RenderRequest, folder: Path, track: Callable[[Sequence[float]], Iterable[float]] = iter
) -> None:
    """`folder` is the level's. `track` wraps the frames' positions, to show progress."""
    subject = _Subject(analysis, request)
    tilt = first_tilt(subject.trace) if subject.trace and request.show == "space-time" else None
    legends, with_checklist = len(subject.at(0)[0].legends), analysis.level.is_mission and request.show != "level"
    renderer = Renderer(Painter(analysis.level, folder), *request.pixels, legends, tilt, with_checklist)

    def frame(position: float) -> Image.Image:
        return renderer.image(*subject.at(position))

    if not request.is_animation:
        write_file(request.output, png_of(frame(subject.best_moment)))
        return
    seconds = subject.end / request.speed if request.speed else min(subject.end, USUAL_LENGTH)
    if seconds > LONGEST:
        least = math.ceil(subject.end / LONGEST * 1000) / 1000
        too_long = f"At --speed {request.speed:g} the animation is over the limit of {LONGEST // 60} minutes"
        raise InputError(f"{too_long}; raise --speed to {least:g} or more")
    steps = seconds * FRAME_RATE
    steps = min(steps, subject.end) if subject.trace else steps  # no two frames of one sample
    if (steps + 1) * math.prod(renderer.camera.size) > MOST_PIXELS:
        too_much = "{:,.0f} frames of {} × {}".format(steps + 1, *renderer.camera.size)
        raise InputError(f"{too_much} are over the limit of {MOST_PIXELS:,} pixels; raise --speed or lower --size")
    positions = np.linspace(0, subject.end, math.ceil(steps) + 1).tolist()
    delay = max(round(100 * seconds / max(len(positions) - 1, 1)) * 10, 1000 // FRAME_RATE)
    delays = [delay] * (len(positions) - 1) + [LAST_FRAME]
    samples = [*np.linspace(0, subject.end, PALETTE_FRAMES).tolist(), *subject.highlights]
    write_file(request.output, _encoded(request.output.suffix.lower(), frame, positions, samples, delays, track))


def _encoded(
    suffix: str,
    frame: Callable[[float], Image.Image],
    positions: list[float],
    samples: list[float],
    delays: list[int],
    track: Callable[[Sequence[float]], Iterable[float]],
) -> bytes:
    """A GIF takes its palette from the frames at the `samples`."""
    frames: Iterable[Image.Image] = map(frame, track(positions))
    if suffix == ".gif":  # one palette and no dither keep still parts the same from frame to frame, and the file small
        sampled = np.vstack([np.asarray(frame(at)) for at in samples])
        palette = Image.fromarray(sampled).quantize(255, Image.Quantize.FASTOCTREE)
        frames = (image.quantize(palette=palette, dither=Image.Dither.NONE) for image in frames)
    first, *rest = frames
    content = io.BytesIO()
    options = {"optimize": True} if suffix == ".gif" else WEBP_OPTIONS
    first.save(
        content,
        suffix[1:],
        save_all=True,
        append_images=rest,
        duration=delays if rest else LAST_FRAME,
        loop=0,
        **options,
    )
    return content.getvalue()
