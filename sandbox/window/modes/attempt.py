"""The mode in which a person plays the level, and its page."""

import math
from collections.abc import Hashable
from concurrent.futures import Future
from dataclasses import replace
from itertools import compress

import numpy as np
import pygame
from pygame import FRect

from stealthlab.engine.errors import InputError
from stealthlab.engine.play.attempt import LONGEST_STEP, Attempt
from stealthlab.engine.play.playthrough import ROUNDING, Outcome, Playthrough
from stealthlab.engine.play.replay import Moment
from stealthlab.engine.rules.events import Event
from stealthlab.engine.rules.targets import NO_ACTION
from stealthlab.engine.rules.world import Layout
from stealthlab.engine.tolerances import TAKEDOWN_REACH
from stealthlab.planner.playtests.reading import kept_line
from stealthlab.planner.results.analysis import played_by_hand
from stealthlab.planner.results.files import save_results
from stealthlab.planner.results.verbs import has_stones
from stealthlab.planner.search.finish import finish_from
from stealthlab.sandbox.draw.camera import Pair
from stealthlab.sandbox.draw.overlays.mission import Prompt
from stealthlab.sandbox.draw.overlays.verbs import Aim
from stealthlab.sandbox.draw.scene import Overlay, Scene
from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.example import example_of
from stealthlab.sandbox.files import free_path
from stealthlab.sandbox.kept_attempts import keep, kept_folder, new_kept_path
from stealthlab.sandbox.window.controls import Family
from stealthlab.sandbox.window.jobs.analysis import Results
from stealthlab.sandbox.window.jobs.threads import in_background
from stealthlab.sandbox.window.modes.mode import Mode, Track
from stealthlab.sandbox.window.modes.playthrough import PlaythroughMode, TimedMode, health_track
from stealthlab.sandbox.window.ui.widgets import Ui, take
from stealthlab.sandbox.wording import counted, figure
from stealthlab.sandbox.wording.things import deed_words, lack_words, thing_of
from stealthlab.sandbox.wording.verbs import verb_words

HEADINGS = {  # by the keys' places, so that the four lie together on any layout
    **dict.fromkeys((pygame.KSCAN_A, pygame.KSCAN_LEFT), (-1, 0)),
    **dict.fromkeys((pygame.KSCAN_D, pygame.KSCAN_RIGHT), (1, 0)),
    **dict.fromkeys((pygame.KSCAN_W, pygame.KSCAN_UP), (0, -1)),
    **dict.fromkeys((pygame.KSCAN_S, pygame.KSCAN_DOWN), (0, 1)),
}
ENDINGS = {
    Outcome.GOAL: "You reached the goal",
    Outcome.DEATH: "You died",
    Outcome.DETECTED: "You raised an alarm",
    Outcome.GAVE_UP: "A wall closed on you",
}
USE_KEY, SNEAK_KEY, TAKEDOWN_KEY, THROW_KEY = "X", "J", "Z", "Q"
AXIS_STEP = 30.0  # s that the timeline grows by
KEEP_EVERY = 5.0  # s of play, so that a crash loses no more
HIDDEN = "The verdict and the figures are hidden until your attempt is over."
HELPED = "You have had the planner's help, so this attempt will not count as a playtest."
RULES = "Being seen starts a fight, which holds you until it is over. While hurt, you take any pack that you touch."
METER_RULE = "A cone fills while its guard senses you, and you are spotted once it is full."
SNEAK_RULE = "While you sneak, nobody hears you, and the striped part of a cone does not see you."


class AttemptMode(TimedMode):
    page_titles, family = ("Attempt", "Enemies", "Settings"), Family.PLAY
    with_ghost = keeps_sneaking = is_aiming = False
    _pointer: Pair | None = None  # on the floor
    _layout: Layout  # of the attempt
    attempt: Attempt | None = None
    run: Playthrough | None = None
    is_helped = False  # by the planner's advice or the ghost
    keeping_fault = ""
    _kept_until = 0.0  # s of the attempt
    _has_seen_end = False  # so that a replay does not hide the results again

    def reset(self) -> None:
        """An attempt outlasts new searches of the same level."""
        if not (self.attempt and self.attempt.level == self.live.level):
            self._keep()
            self.attempt = self.run = None
        elif self.host.mode is self:
            self.controls.time, self.controls.playing = self.attempt.time, False
        self.ghost: Playthrough | None = None
        self._advice: Future[Playthrough | None] | None = None

    def enter(self, before: Mode) -> None:
        if isinstance(before, PlaythroughMode) and before.run and before.run.outcome == Outcome.GOAL:
            self.ghost = before.run
        self.controls.view.following, self.controls.playing = True, False
        self.controls.time = self.run.duration if self.run else 0.0

    def leave(self) -> None:
        """The other modes give the level away, so an attempt cannot be taken up again."""
        self.is_aiming = False
        if not self.is_decided:
            self._keep()
            self.attempt = self.run = self._advice = None

    def _keep(self) -> None:
        """Over its earlier file. Until it has an outcome, it is one that gave up."""
        if not (self.attempt and self.run and self.run.duration > self._kept_until):
            return
        outcome = Outcome.GAVE_UP if self.attempt.outcome is None else self.attempt.outcome
        self._kept_until, self.keeping_fault = self.run.duration, ""
        try:
            keep(self._kept_path, kept_line(self.attempt.level, replace(self.run, outcome=outcome), self.is_helped))
        except InputError as error:
            self.keeping_fault = f"Your attempt was not kept. {error}"
            self.host.tell(self.keeping_fault)

    @property
    def hides_results(self) -> bool:
        return not (self.is_decided and self._has_seen_end)

    def retry(self) -> None:
        self._keep()
        self.attempt, self.run, self._advice, self.controls.time, self.controls.playing = None, None, None, 0.0, False

    def takes_key(self, event: pygame.Event) -> bool:
        """The clock starts with the first step."""
        if event.scancode not in HEADINGS or event.mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI):
            return False
        if not self.attempt:  # the grid is on its way, and A must not mean the Director meanwhile
            return True
        if self.attempt.is_over:
            return event.scancode not in (pygame.KSCAN_LEFT, pygame.KSCAN_RIGHT)  # those step through the replay
        self._go_on()
        return True

    def _go_on(self) -> None:
        if not self.controls.playing:
            self.controls.playing, self.controls.time = True, max(self.controls.time, self._last_free_moment)

    @property
    def _is_free(self) -> bool:
        """Whether the view has caught up with the attempt, so that no fight or action is still to be watched."""
        return bool(self.attempt and not self.attempt.is_over and self.attempt.time - self.position < 2 * LONGEST_STEP)

    def use(self) -> None:
        if not (self.attempt and self._is_free):
            return
        if self.attempt.in_reach() == NO_ACTION:
            self.host.tell("Nothing is in reach.")
            return
        self._go_on()
        self.attempt.use()
        self.run = self.attempt.playthrough()

    @property
    def sneaks(self) -> bool:
        return self._has_verbs and (self.keeps_sneaking or self.controls.shift)

    @property
    def _has_verbs(self) -> bool:
        return bool(self.attempt and self._layout.world.has_verbs)

    def toggle_sneaking(self) -> None:
        if self._has_verbs:
            self.keeps_sneaking = not self.keeps_sneaking
        else:
            self.host.tell("On this level, sneaking changes nothing.")

    def take_down(self) -> None:
        if not (self.attempt and self._is_free):
            return
        if self.live.level.player.takedown is None:
            self.host.tell("This level has no takedowns.")
        elif self.attempt.victim() is None:
            self.host.tell("Nobody can be taken down from here.")
        else:
            self._go_on()
            self.attempt.take_down()
            self.run = self.attempt.playthrough()

    def aim_or_throw(self) -> None:
        if not (self.attempt and self._is_free):
            return
        if self.is_aiming and self._pointer:
            self._go_on()
            self.attempt.throw(self._pointer)
            self.run = self.attempt.playthrough()
        elif not self.attempt.stones:
            self.host.tell("You have no stone.")
            return
        self.is_aiming = not self.is_aiming

    def point_at(self, pixel: Pair | None) -> None:
        self._pointer = self.controls.view.camera.floor_at(pixel) if pixel else None

    def press(self, pixel: Pair, point: float) -> bool:
        if throws := self.is_aiming:
            self.point_at(pixel)
            self.aim_or_throw()
        return throws

    @property
    def has_hold(self) -> bool:
        return self.is_aiming

    def deselect(self) -> None:
        self.is_aiming = False

    def _aim(self) -> Aim | None:
        if not (self.is_aiming and self.attempt and self._is_free and self._pointer):
            return None
        landing = self.attempt.landing(self._pointer)
        return landing and Aim(self.attempt.place, self._pointer, landing, self.live.level.player.stone_noise)

    def _prompt(self, scene: Scene) -> Prompt | None:
        """Of what can be done, or else of why something in reach cannot."""
        if not (self.attempt and self._is_free and scene.moment):
            return None
        if self.is_aiming:
            return Prompt(
                self.attempt.place, f"Click or {THROW_KEY}: throw" if self._pointer else "Aim with the mouse", True
            )
        prompts = [*filter(None, (ask(self.attempt, scene.moment) for ask in (self._guard_prompt, self._thing_prompt)))]
        if doable := [prompt.words for prompt in prompts if prompt.can_act]:
            return Prompt(self.attempt.place, "   ".join(doable), True)
        return next(iter(prompts), None)

    def _guard_prompt(self, attempt: Attempt, moment: Moment) -> Prompt | None:
        level, (x, y), traits = attempt.level, attempt.place, self._layout.world.enemies
        if level.player.takedown is None:
            return None
        if (victim := attempt.victim()) is not None:
            seconds = f" ({figure(level.player.takedown, 's')})" * bool(level.player.takedown)
            return Prompt((x, y), f"{TAKEDOWN_KEY}: {verb_words(Event.TAKEDOWN, victim, level)}{seconds}", True)
        is_near = np.hypot(moment.poses["x"] - x, moment.poses["y"] - y) <= traits["radius"] + TAKEDOWN_REACH
        for enemy in np.flatnonzero(is_near & moment.watching & ~traits["takedown"]):
            return Prompt((x, y), f"{level.enemy_names[enemy]} cannot be taken down", False)
        return None

    def _thing_prompt(self, attempt: Attempt, moment: Moment) -> Prompt | None:
        level, place, facts = attempt.level, attempt.place, moment.mission.facts
        if (action := attempt.in_reach()) != NO_ACTION:
            thing = thing_of(level, *self._layout.targets[["verb", "subject"]][action].tolist())
            lack, seconds = lack_words(thing, facts), f" ({figure(thing.time, 's')})" * bool(thing.time)
            return Prompt(place, lack or f"{USE_KEY}: {deed_words(thing)}{seconds}", not lack)
        lack = lack_words(level.goal, facts)
        return Prompt(place, lack, False) if lack and math.dist(place, level.goal.at) <= level.goal.radius else None

    @property
    def _last_free_moment(self) -> float:
        """The present, or the start of the fight or the action that is still to be watched."""
        if not self.run:
            return 0.0
        fighting = len(self.run.fights) and self.run.fights["end"][-1] >= self.run.duration - self.live.level.grid.tick
        now = float(self.run.fights["start"][-1]) if fighting else self.run.duration
        acting = len(self.run.actions) and self.run.actions["end"][-1] >= now - ROUNDING
        return float(self.run.actions["start"][-1]) if acting else now

    def update(self, results: Results, seconds: float) -> None:
        occupancy = results.occupancy
        if not self.attempt:
            self.attempt = Attempt(occupancy.level, occupancy.game, occupancy.regions.floor)
            self.run, self.controls.time, self.controls.playing = self.attempt.playthrough(), 0.0, False
            self._kept_path, self._kept_until = new_kept_path(self.live.source), 0.0
            self.is_helped = self._has_seen_end = self.is_aiming = False
            self._layout = occupancy
        if self.ghost is None and not self.live.job.busy:
            self.ghost = example_of(results.analysis.batch.playthroughs)
        wanted = self.controls.time + seconds * self.speed
        dx, dy = (
            max(min(sum(HEADINGS[key][axis] for key in self.controls.held if key in HEADINGS), 1), -1)
            for axis in (0, 1)
        )
        if self.attempt.time < wanted and not self.attempt.is_over:
            while self.attempt.time < wanted and not self.attempt.is_over:
                self.attempt.step(dx, dy, self.sneaks)
            self.run = self.attempt.playthrough()
            self.is_helped |= self.with_ghost and self.ghost is not None
        if self.attempt.is_over or self.attempt.time >= self._kept_until + KEEP_EVERY:
            self._keep()
        self.controls.time = min(wanted, self.attempt.time)
        self.controls.playing &= not (seconds and self.has_ended)
        self._has_seen_end |= self.has_ended
        self.is_aiming &= not self.attempt.is_over

    @property
    def has_ended(self) -> bool:
        return bool(self.attempt and self.attempt.is_over and self.controls.time >= self.attempt.time)

    def advise(self) -> None:
        """Stand still to the next tick, and see any fight out, then ask the planner."""
        attempt = self.attempt
        if not (attempt and self.live.results):
            return
        while not (start := attempt.as_start()) and not attempt.is_over:
            attempt.step(0, 0)
        self.run, self.controls.time, self.controls.playing = attempt.playthrough(), attempt.time, False
        if attempt.is_over or not start:
            self.host.tell("This attempt is over.")
            return
        occupancy, settings, self.is_helped = self.live.results.occupancy, self.live.settings, True
        self._advice = in_background(lambda: finish_from(occupancy, start, settings))

    @property
    def advice(self) -> Playthrough | None:
        return self._advice.result() if self._advice and self._advice.done() else None

    @property
    def advice_line(self) -> str:
        if not self._advice:
            return ""
        if not self._advice.done():
            return "The planner is looking for a way…"
        if not (way := self.advice):
            return "The planner found no way from there. That does not prove that there is none."
        fights = counted(len(way.fights), "fight") if len(way.fights) else "no fight"
        began = way.points["time"][0]
        return f"From {began:.1f} s, the green way reaches the goal at {way.duration:.1f} s, with {fights}."

    def replay(self) -> None:
        self.controls.time, self.controls.playing = 0.0, True

    def save(self) -> None:
        if not (self.attempt and self.run and self.live.results) or self.attempt.outcome is None:
            self.host.tell("An attempt can be saved once it has reached the goal, died or raised an alarm.")
            return
        folder = free_path(f"{self.live.source.name}-attempt")
        try:
            save_results(folder, self.live.source.level_file, played_by_hand(self.live.results.occupancy, self.run))
        except InputError as error:
            self.host.complain(error)
        else:
            self.host.tell(f"Saved {folder}")

    def scene(self) -> Scene:
        scene = super().scene()
        if prompt := self._prompt(scene):
            scene = replace(scene, prompt=prompt, aim=self._aim())
        if not self.hides_results:
            return scene
        return replace(scene, heat=(), overlays=scene.overlays & {Overlay.CONES}, with_foresight=False)

    def overlaid(self, bare: Scene) -> Scene:
        ghost = self.ghost if self.with_ghost else None
        is_whole = bool(self.attempt and self.attempt.outcome is not None)
        return replace(
            bare, time=self.position, playthrough=self.run, ghost=ghost, advice=self.advice, is_whole=is_whole
        )

    @property
    def focus(self) -> Pair | None:
        return self.run.at(self.position)[:2] if self.run else None

    @property
    def length(self) -> float:
        if not (self.attempt and self.run):
            return 0.0
        return self.run.duration if self.is_decided else (self.run.duration // AXIS_STEP + 1) * AXIS_STEP

    @property
    def is_decided(self) -> bool:
        return bool(self.attempt and self.attempt.is_over)

    def seek(self, position: float) -> None:
        self.controls.time = min(max(position, 0.0), self.run.duration if self.run else 0.0)

    def choose(self, steps: int) -> None:
        """Another playthrough as the ghost."""
        if self.live.results and len(runs := self.live.results.analysis.batch.playthroughs):
            now = int(runs.headers["search"].searchsorted(self.ghost.search)) if self.ghost else 0
            self.ghost, self.with_ghost = runs[(now + steps) % len(runs)], True

    def click(self, pixel: Pair, point: float) -> None:
        """There is no list to filter."""

    @property
    def subject(self) -> Hashable:
        return self.run and (id(self.attempt), round(self.run.duration * 4), self.is_decided)

    def track(self) -> Track | None:
        return health_track(self.run, self._layout, self.is_decided and not self._timed_out) if self.run else None

    @property
    def _timed_out(self) -> bool:
        return bool(self.attempt and self.attempt.out_of_time)

    def caption(self) -> str:
        if not (self.attempt and self.run):
            return ""
        if not self.has_ended:
            using = f" {USE_KEY} uses what is in reach." * bool(self.live.level.usables or self.live.level.passages)
            using += " Hold Shift to sneak." * self.live.level.rewards_sneaking
            using += f" {THROW_KEY} aims a stone." * bool(self.attempt.stones)
            return "Move with WASD or the arrows." + " The clock starts when you do." * (self.position == 0) + using
        if self.attempt.outcome is None:
            return "The level's horizon has passed. Backspace tries again."
        return f"{ENDINGS[self.attempt.outcome]} at {self.run.duration:.1f} s. Backspace tries again."


def draw_attempt_page(ui: Ui, column: FRect, mode: AttemptMode) -> None:
    if run := mode.run:
        now = mode.position + ROUNDING
        kills, packs = (run.fights["done"] & (run.fights["end"] <= now)).sum(), (run.pickups["start"] <= now).sum()
        row = take(column, 26, 8)
        ui.text(f"Health {figure(round(run.at(now)[2], 1))}", row.midleft, 17, bold=True)
        takedowns = ((run.actions["kind"] == Event.TAKEDOWN) & (run.actions["start"] <= now)).sum()
        tally = [*[counted(takedowns, "takedown")] * bool(takedowns), counted(kills, "kill"), counted(packs, "pack")]
        ui.text(", ".join(tally), row.midright, colour=COLOURS.muted, anchor="midright", most=row.width - 104)
    level = mode.live.level
    has = level.rewards_sneaking, level.player.takedown is not None, has_stones(level)
    if verbs := list(compress(("sneak", "take-down", "throw"), has)):
        ui.button_row(verbs, take(column, 28, 4))
    if mode.live.level.usables or mode.live.level.passages:
        ui.button_row(("use",), take(column, 28, 4))
    ui.button_row(("advise", "ghost"), take(column, 28, 4))
    ui.button_row(("retry", "rewatch", "keep"), take(column, 28, 4))
    ui.button_row(("playtests",), take(column, 28, 12))
    ui.say(column, mode.advice_line, COLOURS.goal if mode.advice else COLOURS.warning, 13, 10)
    if mode.with_ghost:
        words = (
            f"The ghost is search {mode.ghost.search}, which takes {mode.ghost.duration:.1f} s."
            if mode.ghost
            else "No search found a way, so there is no ghost."
        )
        ui.say(column, words, COLOURS.text, gap=10)
    ui.say(column, HELPED * mode.is_helped, COLOURS.warning)
    ui.say(column, mode.keeping_fault, COLOURS.warning)
    ui.say(column, f"Every attempt is kept in {kept_folder(mode.live.source)}" * (not mode.keeping_fault))
    if mode.hides_results:
        ui.say(column, HIDDEN)
        ui.say(column, RULES)
        ui.say(column, METER_RULE * any(any(enemy.notice) for enemy in level.enemies))
        ui.say(column, SNEAK_RULE * level.rewards_sneaking)
