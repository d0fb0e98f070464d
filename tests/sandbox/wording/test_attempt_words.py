"""Why an attempt was caught, in words."""

import numpy as np
import pytest

from stealthlab.engine.play.playthrough import POINT, Outcome, Playthrough
from stealthlab.engine.rules.events import EVENT, Event
from stealthlab.planner.players.player import NOTE, Mistake
from stealthlab.sandbox.wording.attempts import MISTAKES, attempt_line


def line(outcome, mistake=Mistake.NONE, seconds=0.0, out_of_time=False):
    events = np.zeros(int(bool(mistake)), EVENT)
    events["kind"], events["start"] = Event.ALARM, 4
    run = Playthrough(3, outcome, np.array([(0, 1, 1, 100), (4, 2, 1, 100)], POINT), events)
    note = np.array([(0 if mistake else -1, mistake, seconds, out_of_time, False)], NOTE)[0]
    return attempt_line(run, note, ["the {porter}"])


def test_every_mistake_has_words():
    assert set(MISTAKES) == set(Mistake) - {Mistake.NONE}


@pytest.mark.parametrize(
    ("arguments", "ending"),
    [
        ((Outcome.GOAL,), "Attempt 3 reaches the goal at 4.0 s, never seen."),
        ((Outcome.DETECTED, Mistake.UNAWARE), "Spotted by the {porter} at 4.0 s: it had not seen the {porter}."),
        ((Outcome.DETECTED, Mistake.LATE, 0.42), "it left 0.4 s late."),
        ((Outcome.DETECTED, Mistake.EARLY, 0.02), "it left a moment early."),
        ((Outcome.GAVE_UP,), "gives up at 4.0 s, never seen. It found no way on that it would take."),
        ((Outcome.GAVE_UP, Mistake.NONE, 0, True), "The horizon came first."),
    ],
)
def test_the_line_says_how_it_ended_and_why(arguments, ending):
    assert line(*arguments).endswith(ending)
