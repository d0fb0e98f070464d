import pytest

from stealthlab.sandbox.wording.proof import dead_end_lines, slack_line, slacks_differ


def slack(seconds, exact=True, unwatched=False):
    return {"slack": seconds, "slack_exhaustive": exact, "unwatched": unwatched}


@pytest.mark.parametrize(
    ("before", "after", "differ"),
    [
        (slack(2), slack(3), True),
        (slack(2), slack(2.01), False),
        (slack(2), slack(3, exact=False), True),
        (slack(3), slack(2, exact=False), None),
        (slack(2), slack(2, exact=False), None),
        (slack(2, exact=False), slack(3, exact=False), None),
        (slack(9, exact=False), slack(50, unwatched=True), None),
        (slack(40, unwatched=True), slack(50, unwatched=True), False),
        (slack(None), slack(2, exact=False), True),
    ],
)
def test_a_lower_bound_shows_a_change_only_if_it_settles_one(before, after, differ):
    assert slacks_differ(before, after) is differ
    assert slacks_differ(after, before) is differ


def test_a_missions_unlimited_slack_does_not_speak_for_its_timers():
    plain, mission = (
        slack_line(slack(50, unwatched=True) | {"mission": flag, "verbs": False}) for flag in (False, True)
    )
    assert "timing does not matter" in plain
    assert "timing does not matter" not in mission and "timer" in mission


def test_a_dead_end_behind_a_timed_gate_is_blamed_on_where_the_player_is():
    steps = [{"do": "use", "what": "lever"}, {"do": "outlast", "what": "lever"}]
    assert dead_end_lines({"dead_ends": [{"steps": steps, "out_of_reach": []}]}) == [
        "Use lever, then be in the wrong place as lever lapses. "
        "The player cannot get to the goal, or not with what it needs."
    ]
