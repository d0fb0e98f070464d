"""What one simulated player carries from each decision to the next."""

import math
from typing import NamedTuple

from stealthlab.engine.arrays import Array, columns
from stealthlab.engine.jit.kernels import inlined
from stealthlab.engine.jit.references import by_reference
from stealthlab.engine.random_numbers import random_pair
from stealthlab.planner.grid.itineraries import Itinerary
from stealthlab.planner.grid.routing import Route
from stealthlab.planner.players.belief import (
    Belief,
)
from stealthlab.planner.players.planning import Planner

MIND = columns(
    target="i8",  # the action at the end of its route, or NO_ACTION
    errand="i8",  # that the route serves
    rethinks="i8",  # the tick at which a fact comes to hold or lapses
    setbacks="i8",  # times that its itinerary has come to nothing, or needed an aid
    home="i8",  # the waypoint that it is nearest to
    stops="i8",  # of the plan, that are left
    due="f8",  # s at which it plans again
    planned="f8",  # s
    trusts_until="f8",  # s: it goes by its guesses, having found no way to be sure
    least_cost="f8",  # on this route so far
    least_metres="f8",  # to this target so far
    stuck="f8",  # s since the cost last fell
    frustration="f8",  # s stuck since the metres last fell
    delay="f8",  # s stuck in all
    strain="f8",  # the share of its patience that is spent, here or in all
    total_strain="f8",  # in all
    longest_lap="f8",  # s, of those that it has waited for
    error="f8",  # s by which it takes a lap to be further on than it is
    aside="f8",  # m that it is steering off
    studied="i8",  # the enemy that it has settled down to watch, or -1
    has_news="?",  # that its route does not allow for
    is_cornered="?",
    is_waiting="?",
)


@by_reference
class Player(NamedTuple):
    """The memory that one attempt after another is played in."""

    self: Array  # (1,) PERSONALITY
    mind: Array  # (1,) MIND
    belief: Belief
    route: Route
    planner: Planner
    itinerary: Itinerary


@inlined
def normal(player: Player) -> float:
    """A draw from the standard normal distribution."""
    size, angle = random_pair(player.self)
    return math.sqrt(-2 * math.log(1 - size)) * math.cos(math.tau * angle)
