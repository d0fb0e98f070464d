"""Following a plan: at full speed where nobody looks, on time where somebody does, and always a little off."""

import math

from stealthlab.engine.geometry.segments import length
from stealthlab.engine.jit.kernels import inlined
from stealthlab.engine.rules.targets import Place
from stealthlab.planner.grid.floor_plan import FloorPlan
from stealthlab.planner.grid.routing import Route, is_walkable
from stealthlab.planner.players.mind import Player, normal

AIM_AHEAD, FREE_AIM_AHEAD = 1.3, 3.0  # m along the plan: near a cone, and away from any
DRIFT_TIME = 1.2  # s over which the error in steering changes
GAIT_SLACK = 0.15  # m


@inlined
def steer(plan: FloorPlan, player: Player, x: float, y: float, now: float, seconds: float) -> tuple[Place, float]:
    """Where to go along the plan in so long, and the share of that time which it needs."""
    mind, route, stops = player.mind[0], player.route, player.planner.stops
    is_free = now >= mind.hopes_until  # while a tactic lasts, it cuts no corners
    while mind.stops > 1:
        stop, following = stops[mind.stops - 1], stops[mind.stops - 2]
        is_free, distance = is_free and stop.free and following.free, length(following.x - x, following.y - y)
        is_there = length(stop.x - x, stop.y - y) < 1e-6
        if stop.leave > stop.arrive and stop.leave > now + seconds / 2:
            break
        is_near = distance <= max(FREE_AIM_AHEAD if is_free else AIM_AHEAD, 1.5 * plan.speed * seconds)
        if stop.sneaks != following.sneaks:  # it changes its gait where it meant to
            is_near = distance <= length(following.x - stop.x, following.y - stop.y) + GAIT_SLACK
        if not (is_there or (is_near and is_walkable(plan, route, x, y, following.x, following.y))):
            break
        mind.stops -= 1
    stop = stops[mind.stops - 1]
    speed = player.planner.outlook[0].sneak_length / plan.step_time if stop.sneaks else plan.speed
    dx, dy, stride = stop.x - x, stop.y - y, speed * seconds
    distance, mind.home = length(dx, dy), stop.place
    if not stop.free and stop.arrive > now + seconds:  # keep to the plan's time
        stride = min(stride, distance * seconds / (stop.arrive - now))
        stride *= stride > 0.4 * speed * seconds
    if distance <= stride or not stride:
        return (stop.x, stop.y) if stride else (x, y), distance / stride if stride and distance else 1.0
    drift, spread = math.exp(-seconds / DRIFT_TIME), player.self[0].steering_error
    mind.aside = drift * mind.aside + spread * math.sqrt(1 - drift * drift) * normal(player)
    for aside in (mind.aside * min(distance / AIM_AHEAD, 1.0) / distance, 0.0):
        share = stride / (distance * length(1.0, aside))
        to_x, to_y = x + (dx - dy * aside) * share, y + (dy + dx * aside) * share
        if not aside or (
            is_walkable(plan, route, x, y, to_x, to_y) and is_walkable(plan, route, to_x, to_y, stop.x, stop.y)
        ):
            break
    return (to_x, to_y), 1.0


@inlined
def nearest_home(plan: FloorPlan, route: Route, home: int, x: float, y: float) -> int:
    """Go from link to link, to the nearest waypoint that the player can walk straight to."""
    while True:
        best, least = home, length(plan.places[home].x - x, plan.places[home].y - y)
        for edge in plan.edges[plan.starts[home] : plan.starts[home + 1]]:
            place = plan.places[edge.to]
            if length(place.x - x, place.y - y) < least and is_walkable(plan, route, x, y, place.x, place.y):
                best, least = int(edge.to), length(place.x - x, place.y - y)
        if best == home:
            return home
        home = best
