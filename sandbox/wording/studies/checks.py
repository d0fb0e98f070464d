"""Expectations, and how they fared."""

import math
from collections.abc import Sequence

from stealthlab.engine.level.expect import Expect
from stealthlab.planner.director_runs.variety import MOST_RUNS
from stealthlab.planner.proof.answers import Stealth
from stealthlab.planner.studies.check import (
    FROM_ATTEMPTS,
    FROM_PROOF,
    FROM_RUNS,
    LEAST_ROUTES,
    MOST_KEYS,
    NO_DEAD_END,
    NO_IDLE_GUARDS,
    SLACK_KEYS,
    Checked,
    Expectation,
)
from stealthlab.sandbox.wording import counted, figure
from stealthlab.sandbox.wording.proof import dead_end_lines, dead_ends_line
from stealthlab.sandbox.wording.studies.figures import share_interval

SHARE_KEYS = (*FROM_ATTEMPTS, "success_ratio", "never_seen", "wipes", "rest")


def _amount(key: str, value: float) -> str:
    """In full, so that a near miss does not look like a hit."""
    extra = Expect.model_fields[key].json_schema_extra
    unit = extra["unit"] if isinstance(extra, dict) else ""
    return f"{100 * value:.6g}%" if key in SHARE_KEYS else f"{value:.6g} {unit}".rstrip()


def expected_cell(expectation: Expectation) -> str:
    key, expected = expectation.key, expectation.expected
    if key == NO_IDLE_GUARDS:
        return "every enemy matters"
    if key == NO_DEAD_END:
        return "no dead end"
    if isinstance(expected, str):
        return expected
    if key in MOST_KEYS:
        return f"at most {expected}"
    least, most = expected if isinstance(expected, tuple) else (expected, math.inf)
    return f"at least {_amount(key, least)}" if most == math.inf else f"{_amount(key, least)} to {_amount(key, most)}"


def found_cell(checked: Checked, expectation: Expectation) -> str:
    key, found, proof = expectation.key, expectation.found, checked.proof or {}
    if key == NO_IDLE_GUARDS:
        return f"idle: {', '.join(checked.idle_guards)}" if checked.idle_guards else "none is idle"
    if key == NO_DEAD_END:
        lines = filter(None, [dead_ends_line(proof), *dead_end_lines(proof)[:1]])
        return "there is none" if found else " ".join(lines) or "the mission cannot be finished at all"
    if key in FROM_RUNS and (runs := checked.runs):
        if isinstance(found, float | int):
            ends = runs["figures"][key]["interval"]
            interval = ends and (share_interval(*ends) if key in SHARE_KEYS else "({}–{})".format(*map(figure, ends)))
            count = min(runs["settings"]["runs"], MOST_RUNS) if key == "variety" else runs["settings"]["runs"]
            batch = "in {} on {difficulty} at skill {skill:g}".format(counted(count, "run"), **runs["settings"])
            return " ".join(filter(None, [_amount(key, found), interval, batch]))
        return "none: no team reached the safe room"
    if key in FROM_ATTEMPTS:
        if not (played := checked.attempts):
            return "none: no attempts were played"
        estimate = played["figures"][key]
        return f"{_amount(key, estimate['value'])} {share_interval(*estimate['interval'])} at skill {played['skill']:g}"
    if found is None:
        is_proven = key in FROM_PROOF or key in MOST_KEYS
        return f"none: stealth is {proof['stealth']}" if is_proven else "none: no search reached the goal"
    if found == Stealth.IMPOSSIBLE:
        rung = proof["clean_rung"] if key == "clean" else proof
        return (
            f"{found}: {rung['reason'].replace('_', ' ')}{' by ' * bool(rung['blockers'])}{', '.join(rung['blockers'])}"
        )
    if key in MOST_KEYS:
        return f"{found}, the fewest found"
    if isinstance(found, str):
        return f"{found}, which proves neither" if found == Stealth.UNDECIDED else found
    if found == math.inf:
        return "a route that nobody watches"
    if expectation.is_lower_bound:
        return f"at least {_amount(key, found)}" + "; there may be more, but how much is not proven" * (
            not expectation.passed
        )
    if key in SLACK_KEYS and not (expectation.passed or proof["time_limit"]):
        return f"{_amount(key, found)}, in the first {proof['grid']['horizon']:g} s of play"
    if key == LEAST_ROUTES:
        return f"{counted(int(found), 'route')} found"
    return _amount(key, found) + ", the fastest found" * (key == "fastest_unseen")


def tally_line(checks: Sequence[Checked]) -> str:
    results = [expectation.passed for checked in checks for expectation in checked.expectations]
    if not results:
        return "Nothing was checked: no level has an [expect] table."
    if all(results):
        return f"Passed: {counted(len(results), 'expectation')} held."
    levels = counted(sum(not checked.passed for checked in checks), "level")
    return f"Failed: {results.count(False):,} of {counted(len(results), 'expectation')}, in {levels}."
