"""The window's modes, each behind the one interface in `mode`."""

from stealthlab.sandbox.window.modes.attempt import AttemptMode
from stealthlab.sandbox.window.modes.director import DirectorMode
from stealthlab.sandbox.window.modes.edit import EditMode
from stealthlab.sandbox.window.modes.map_roles import MapMode
from stealthlab.sandbox.window.modes.playtests import PlaytestsMode
from stealthlab.sandbox.window.modes.playthrough import CrowdMode, PlaythroughMode
from stealthlab.sandbox.window.modes.survivor import SurvivorMode
from stealthlab.sandbox.window.modes.tree import SpaceTimeMode, TreeMode

MODES = (
    PlaythroughMode,
    CrowdMode,
    TreeMode,
    SpaceTimeMode,
    DirectorMode,
    EditMode,
    AttemptMode,
    PlaytestsMode,
    MapMode,
    SurvivorMode,
)
