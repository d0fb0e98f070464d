"""The mode in which a person plays one of the survivors under the Director, and its panel."""

import math
from dataclasses import replace

import pygame
from pygame import FRect

from stealthlab.engine.horde.entities import PERSON, PISTOL, Command, Pose, Role
from stealthlab.engine.horde.simulation import Control, Simulation
from stealthlab.engine.nav.arena import Arena
from stealthlab.planner.director_runs.heat import RunHeat
from stealthlab.planner.director_runs.recording import Recording, RunMoment
from stealthlab.sandbox.draw.camera import Pair
from stealthlab.sandbox.draw.overlays.horde import RunView
from stealthlab.sandbox.draw.scene import Scene
from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.window.controls import Family
from stealthlab.sandbox.window.jobs.heat import HeatSwitches
from stealthlab.sandbox.window.modes.attempt import HEADINGS
from stealthlab.sandbox.window.modes.director import DirectorMode
from stealthlab.sandbox.window.modes.director_panel import GUNS, draw_feed, draw_team
from stealthlab.sandbox.window.modes.mode import Mode, Track
from stealthlab.sandbox.window.ui.progress import draw_status
from stealthlab.sandbox.window.ui.widgets import SMALL, Ui, take
from stealthlab.sandbox.wording.runs import MISSION_IGNORED

# Buttons are kept among the held keys, below every scancode, so that they too are let go when the window loses focus.
FIRE, SHOVE = -pygame.BUTTON_LEFT, -pygame.BUTTON_RIGHT
HOW = (
    "You are survivor 1, in white. Move with WASD, aim with the mouse, fire with the left button and shove with the "
    "right. Stand still to heal or revive. The green line leads to the safe room."
)


class SurvivorMode(DirectorMode):
    """Once the run is over, `DirectorMode` takes its recording, to show it with all that was hidden."""

    family, speeds = Family.SURVIVOR, (0.25, 0.5, 1)
    _pointer: Pair | None = None
    _command, _clicked = Command.NONE, False  # since the last step

    def reset(self) -> None:
        super().reset()
        self.heat = HeatSwitches(RunHeat, shown=False)

    def enter(self, before: Mode) -> None:
        """A run that was left halfway goes on, unless the settings have changed since."""
        self.controls.view.following, self.controls.playing = True, False
        if self.recording and (self._has_ended or self.settings != self.controls.run_settings):
            self.recording = None

    def _begin(self, arena: Arena, run: int) -> None:
        settings = self.controls.run_settings
        self._steps: list[Control] = []
        self._show(Recording(Simulation(arena, settings.seed, 0, settings.difficulty, settings.skill, self._steps)), 0)
        self.controls.playing, self._command, self._clicked = False, Command.NONE, False

    @property
    def hides_results(self) -> bool:
        return True

    def advance(self, seconds: float) -> None:
        if not self.recording and self.job.arena:
            self._begin(self.job.arena, 0)
            return
        if not (recording := self.recording):
            return
        self._time += seconds * self.speed
        while not self._has_ended and recording.simulation.time < self._time:
            self._steps.append(self._control(recording.simulation))
            recording.step()
        self._time = min(self._time, recording.simulation.time)
        self.controls.playing &= not self._has_ended
        self._read_log(recording)
        self.feed = [(event, line) for event, line in self.feed if "why" not in event or event["event"] == "alarm"]

    def _control(self, simulation: Simulation) -> Control:
        held, me = self.controls.held, simulation.team[PERSON]
        dx, dy = (max(min(sum(HEADINGS[key][axis] for key in held & HEADINGS.keys()), 1), -1) for axis in (0, 1))
        aim = float(me["facing"])
        if self._pointer:
            x, y = self.controls.view.camera.floor_at(self._pointer)
            aim = math.atan2(y - me["y"], x - me["x"])
        command = self._command or (Command.SHOVE if SHOVE in held else Command.NONE)
        control = dx, dy, aim, self._clicked or FIRE in held, command
        self._command, self._clicked = Command.NONE, False
        return control

    def order(self, command: Command) -> None:
        self._command, self.controls.playing = command, self.is_ready and not self._has_ended

    def takes_key(self, event: pygame.Event) -> bool:
        """The clock starts with the first step."""
        if event.scancode not in HEADINGS or event.mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI):
            return False
        self.order(self._command)
        return True

    def takes_button(self, event: pygame.Event) -> bool:
        if event.type == pygame.MOUSEBUTTONUP:
            self.controls.held.discard(-event.button)
        elif self._pointer and -event.button in (FIRE, SHOVE):
            self.controls.held.add(-event.button)
            self._clicked |= -event.button == FIRE
            self.order(Command.SHOVE if -event.button == SHOVE else self._command)
            return True
        return False

    def point_at(self, pixel: Pair | None) -> None:
        self._pointer = pixel

    def review(self) -> None:
        """A run that is not over is stopped."""
        if recording := self.recording:
            while not recording.simulation.ending:
                recording.step()
            self.host.switch(DirectorMode).review_run(recording, self.settings)

    def scene(self) -> Scene:
        if not (moment := self.moment):
            return Scene()
        seen = replace(moment, bodies=moment.bodies.copy())
        size = len(moment.team)
        seen.bodies["role"][size:][~moment.seen[size:]] = Role.NOBODY
        return Scene(arena=moment.arena, time=self._time, run=RunView(seen, frozenset(), is_played=True))

    @property
    def focus(self) -> Pair | None:
        me = self.moment.team[PERSON] if self.moment else None
        return (float(me["x"]), float(me["y"])) if me is not None and me["role"] == Role.SURVIVOR else super().focus

    def seek(self, position: float) -> None:
        """There is no going back until the run is over."""

    def choose(self, steps: int) -> None:
        """A person plays only a seed's first run."""

    def toggle_play(self) -> None:
        self.controls.playing = not (self.controls.playing or self._has_ended)

    def track(self) -> Track | None:
        return None

    def caption(self) -> str:
        if not (self.recording and (moment := self.moment)):
            return ""
        if self._has_ended:
            return f"{self.feed[-1][1].capitalize()}. Enter shows the run with the Director's reasons."
        if not self.controls.playing:
            return "The clock starts when you move or fire."
        if (arrived := self.recording.simulation.arrived) is not None:
            return f"Hold out for {max(arrived + moment.arena.level.director.holdout - self._time, 0):.0f} s more."
        return _advice(moment)


def _advice(moment: RunMoment) -> str:
    me, team = moment.team[PERSON], moment.team
    if me["role"] != Role.SURVIVOR:
        return "You are dead, and the bots play on. Enter stops the run."
    if me["held_by"] >= 0 or me["pose"] == Pose.DOWN:
        return "Only a teammate can free you." if me["held_by"] >= 0 else "You are down, but can still fire."
    if me["pose"] in (Pose.HEALING, Pose.REVIVING):
        return f"Stand still for {max(me['until'] - moment.time, 0):.0f} s more."
    is_needed = ((team["role"] == Role.SURVIVOR) & (team["pose"] == Pose.DOWN)).any()
    return "A teammate is down. Stand beside them, and press X." if is_needed else ""


def draw_survivor_panel(ui: Ui, column: FRect, mode: SurvivorMode) -> None:
    settings = mode.controls.run_settings
    detail = f"seed {settings.seed}, bots of skill {settings.skill:g}"
    draw_status(ui, take(column, 34, 8), mode.job, "reroll", f"You, on {mode.difficulty}", detail)
    if mode.live.level.is_mission:
        ui.say(column, MISSION_IGNORED, COLOURS.warning, size=SMALL, gap=4)
    draw_team(ui, column, mode)
    row = take(column, 26, 8)
    if moment := mode.moment:
        kit = moment.kits[PERSON]
        gun = PISTOL if moment.team["pose"][PERSON] == Pose.DOWN else kit["gun"]
        rounds = f"{kit['loaded']} + {kit['spare']}" if gun != PISTOL else "no limit"
        ui.text(GUNS[gun][0].upper() + GUNS[gun][1:], row.midleft, 17, bold=True)
        ui.text("reloading" if kit["reloaded"] > moment.time else rounds, row.midright, 17, anchor="midright")
    ui.button_row(("shove", "heal", "revive", "reload"), take(column, 28, 4))
    ui.button_row(("review", "again"), take(column, 28, 12))
    ui.say(column, HOW)
    draw_feed(ui, column, mode)
