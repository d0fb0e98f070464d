"""Whether a variant is harder or easier. The searches have no say, since they know the future."""

from collections.abc import Mapping
from enum import StrEnum

from stealthlab.planner.proof.answers import RUNGS, Stealth
from stealthlab.planner.results.summary import Summary
from stealthlab.planner.studies.measures import SUCCESSES, AnyFigure
from stealthlab.planner.studies.noise import Change


class Difficulty(StrEnum):
    HARDER = "harder"
    EASIER = "easier"
    MIXED = "mixed"  # harder by one figure, and easier by another
    SAME = "same"  # within noise


def difficulty_of(
    attempts: Mapping[AnyFigure, Change], before: Summary | None, after: Summary | None
) -> Difficulty | None:
    """From the changes in the attempts, and the two proofs. None if there are no attempts and the proofs do not say."""
    rises = {(attempts[name].amount or 0) > 0 for name in SUCCESSES if attempts and attempts[name].beyond_noise}
    for rung in RUNGS:
        if before and after and {before[rung], after[rung]} == {Stealth.POSSIBLE, Stealth.IMPOSSIBLE}:
            rises.add(after[rung] == Stealth.POSSIBLE)
    if not rises:
        return Difficulty.SAME if attempts else None
    return Difficulty.MIXED if len(rises) > 1 else Difficulty.EASIER if True in rises else Difficulty.HARDER
