import pytest

from stealthlab.sandbox.wording.proof import slacks_differ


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
