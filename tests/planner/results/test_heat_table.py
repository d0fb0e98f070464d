"""Heat maps as CSV."""

import numpy as np

from stealthlab.planner.results.saving import heat_csv


def test_a_row_is_the_centre_of_a_cell_in_metres():
    movement, deaths = np.zeros((3, 5)), np.zeros((3, 5))
    movement[0, 4], deaths[2, 1] = 7, 1.5
    table = heat_csv({"movement": movement, "player-deaths": deaths}, 0.5)
    assert table == b"x,y,movement,player_deaths\n2.25,0.25,7,0\n0.75,1.25,0,1.5\n"
