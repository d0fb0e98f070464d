"""What is known of a slack, which a proof may give only a lower bound for."""

import math

from stealthlab.planner.results.summary import Summary, rounded

PRECISION = 2  # ticks by which two proofs may differ over one slack


def slack_bounds(proof: Summary) -> tuple[float, float]:
    """The least and the most seconds that it can be. For a proof that has measured one."""
    least = math.inf if proof["unwatched"] else proof["slack"]
    return least, least if proof["slack_exhaustive"] else math.inf


def may_gain_slack(proof: Summary | None) -> bool:
    """Whether another level could be shown to have more."""
    return proof is not None and proof["slack"] is not None and slack_bounds(proof)[1] < math.inf


def slack_gain(before: Summary | None, after: Summary | None) -> float:
    """Seconds by which the slack is sure to have grown."""
    if not (before and after and may_gain_slack(before)) or after["slack"] is None:
        return 0.0
    gain = rounded(slack_bounds(after)[0] - slack_bounds(before)[1])
    return gain if gain > PRECISION * after["grid"]["tick"] else 0.0


def has_no_more_slack(before: Summary | None, after: Summary | None) -> bool:
    """Whether it is sure not to have grown, but for half of the precision."""
    if not (before and after) or after["slack"] is None:
        return False
    return rounded(slack_bounds(after)[1] - slack_bounds(before)[1]) <= PRECISION / 2 * after["grid"]["tick"]
