"""What every way to the goal needs."""

import pytest

from stealthlab.planner.grid.prerequisites import prerequisites_of
from tests import missions, scenes

VENT = {"name": "vent", "ends": [(6, 1), (12, 1)], "one_way": True}


@pytest.mark.parametrize(
    ("scene", "needed"),
    [
        (missions.key_and_door(), ["card", "hatch"]),
        (missions.key_and_door() | {"passages": [VENT]}, []),
        (missions.key_and_door() | {"passages": [VENT | {"needs": ["card"]}]}, ["card"]),
        (missions.key_and_door() | {"passages": [VENT | {"ends": VENT["ends"][::-1]}]}, ["card", "hatch"]),
        (missions.key_and_door(key_at=(12, 1)), None),
        (missions.heist(), ["loot"]),
        (missions.looped_camera(), []),
    ],
)
def test_only_what_has_no_alternative_is_needed_and_in_order(scene, needed):
    occupancy = scenes.occupancy(scene)
    assert prerequisites_of(occupancy.level, occupancy.floor_plan) == needed
