"""The window's modes, each behind the one interface in `mode`."""

from sandbox.window.modes.attempt import AttemptMode
from sandbox.window.modes.director import DirectorMode
from sandbox.window.modes.edit import EditMode
from sandbox.window.modes.play import CrowdMode, PlaythroughMode
from sandbox.window.modes.questions import QUESTIONS
from sandbox.window.modes.tree import SpaceTimeMode, TreeMode

MODES = (PlaythroughMode, CrowdMode, TreeMode, SpaceTimeMode, DirectorMode, EditMode, AttemptMode, *QUESTIONS)
