"""What the pointer is over in the view, in words."""

from functools import partial

import numpy as np
import shapely

from stealthlab.engine.level.model import Door, Wall, Zone, polygon_of
from stealthlab.engine.rules.fixtures import changing_things
from stealthlab.planner.players.belief import Knowledge
from stealthlab.planner.results.heat import ALL_TIME, AttemptHeat, Heat, maps_of
from stealthlab.sandbox.draw.camera import Pair
from stealthlab.sandbox.draw.overlays.actors import BODY
from stealthlab.sandbox.draw.overlays.cells import IN_SECONDS, HeatLayer
from stealthlab.sandbox.draw.scene import Scene
from stealthlab.sandbox.window.controls import Family
from stealthlab.sandbox.window.jobs.heat import COUNTED
from stealthlab.sandbox.window.modes.director_panel import describe_run
from stealthlab.sandbox.window.modes.tree import TreeMode
from stealthlab.sandbox.window.state import State
from stealthlab.sandbox.wording import counted, figure, percent
from stealthlab.sandbox.wording.heat import HEAT_WORDS
from stealthlab.sandbox.wording.things import condition_words, thing_lines
from stealthlab.sandbox.wording.verbs import lateness_words, means_lines, senses_lines

LEAST_REACH = 9  # points
KNOWLEDGE = {
    Knowledge.NONE: "The player does not know that it is here",
    Knowledge.STUDYING: "The player is studying it, and allows for a turn at any moment",
    Knowledge.GUESSING: "The player guesses that it will carry on as it is going",
    Knowledge.LAP: "The player knows its lap",
}


def describe(state: State, scene: Scene, pixel: Pair, point: float) -> list[str]:
    """A heading, then details."""
    camera, level, moment = state.controls.view.camera, state.live.level, scene.moment

    if state.mode.hides_results or state.mode.family == Family.RUN_QUESTIONS:
        return []
    if state.mode.family in (Family.EDIT, Family.MAP):
        return state.mode.describe(pixel, point)
    if scene.run:
        return describe_run(scene.run.moment, scene.heat, camera, pixel, point)

    nearest = partial(state.controls.view.nearest, pixel=pixel, reach=max(BODY * camera.scale, LEAST_REACH * point))

    if moment and moment.player and not scene.tree and nearest(moment.player[:2]) is not None:
        stats = f"Attack {figure(level.player.attack)} a second, speed {figure(level.player.speed, 'm/s')}"
        title = "The player" + ", sneaking" * (moment.is_sneaking and level.rewards_sneaking)
        means = means_lines(level.player, moment.mission.stones) if level.has_verbs else []
        return [title, f"Health {figure(moment.player[2])} of {figure(level.player.health)}", stats, *means]
    if own := state.mode.describe(pixel, point):
        return own
    places = np.stack([moment.poses["x"], moment.poses["y"]], 1) if moment else [enemy.at for enemy in level.enemies]
    if (index := nearest(places, time=scene.time)) is not None:
        return _enemy(state, scene, index)
    index = nearest([pack.at for pack in level.health_packs])
    if index is not None and (not moment or moment.packs_left[index]):
        heal = level.health_packs[index].heal
        lines = [f"Health pack {index}", f"Heals {figure(heal)}" if heal else "Heals to full"]
        share = state.live.results.summary["packs"][index]["taken"]["share"] if state.live.results else None
        return lines if share is None else [*lines, f"Taken in {percent(share)} of playthroughs"]
    if (index := nearest(state.live.painter.mission.places)) is not None:
        return thing_lines(level.usables[index])
    if (index := nearest([passage.ends for passage in level.passages])) is not None:
        return thing_lines(level.passages[index // 2])
    if nearest(level.goal.at) is not None:
        return ["The goal", *[f"Needs {condition_words(level.goal.needs)}"] * bool(level.goal.needs)]
    if nearest(level.player.start) is not None:
        return ["The start"]
    return [] if camera.tilt else _ground(state, scene, camera.floor_at(pixel))


def _enemy(state: State, scene: Scene, index: int) -> list[str]:
    enemy, lines = state.live.level.enemies[index], [state.live.level.enemy_names[index]]
    if enemy.alarm:
        lines.append("An alarm" if enemy.raises else "An alarm: being seen ends the playthrough")
    else:
        health = round(scene.moment.health[index], 1) if scene.moment else enemy.health
        lines.append(f"Health {figure(health)} of {figure(enemy.health)}, attack {figure(enemy.attack)} a second")
    lines.append(
        f"Sees {figure(enemy.range, 'm')} over {figure(enemy.fov)}°, and {figure(enemy.radius, 'm')} all round"
    )
    if state.live.level.has_verbs:
        lines += senses_lines(enemy, state.live.level.player)
    if (moment := scene.moment) and moment.meters is not None and scene.occupancy:
        late = lateness_words(scene.occupancy.world, moment.mission.row, index, moment.mission.tick)
        lines += [f"Its meter is at {percent(moment.meters[index])}"] * bool(moment.meters[index])
        lines += [f"It is {late}"] * bool(late)
    lines += [f"Raises {enemy.raises} when it sees the player"] * bool(enemy.raises)
    lines += [f"There while: {condition_words(enemy.when)}"] * bool(enemy.when)
    if scene.belief and scene.moment and scene.moment.watching[index]:
        lines.append(KNOWLEDGE[scene.belief.enemies["knowledge"][index]])
    if state.live.results and state.live.results.played:
        record = state.live.results.played.summary["enemies"][index]
        spots, ends = (percent(record[key]["share"]) for key in ("spots_first", "ends"))
        lines.append(f"Spots {spots} of attempts first, and ends {ends}")
    if state.live.results and not enemy.alarm and not state.controls.shows_attempts:
        record = state.live.results.summary["enemies"][index]
        if record["killed"]["share"] is not None:
            lines.append(f"Killed in {percent(record['killed']['share'])} of playthroughs")
        if record["fights_tried"]:
            lines.append(f"{percent(record['share_lost'])} lost, of {counted(record['fights_tried'], 'fight')} tried")
    return lines


def _limits(layer: HeatLayer) -> str:
    return " around now" * (layer.during != ALL_TIME) + " on this leg" * (layer.leg is not None)


def _ground(state: State, scene: Scene, place: Pair) -> list[str]:
    (x, y), regions, cell = place, state.live.painter.terrain.regions, state.live.level.grid.cell
    if not (0 <= x < state.live.level.size[0] and 0 <= y < state.live.level.size[1]):
        return []
    if shapely.intersects_xy(regions.opaque, x, y):
        return ["A wall"]
    if shapely.intersects_xy(regions.low, x, y):
        return ["A low wall", "It stops feet, and hides only a sneaking player or a body"]
    if shapely.intersects_xy(regions.glass, x, y):
        return ["See-through", "Glass, a fence or a pit: it stops feet, not sight"]
    for thing, when in changing_things(state.live.level):
        if shapely.intersects_xy(polygon_of(thing), x, y):
            noun = (
                "Cover"
                if isinstance(thing, Zone)
                else "A low wall"
                if isinstance(thing, Wall) and thing.low
                else "A wall"
            )
            return thing_lines(thing) if isinstance(thing, Door) else [noun, f"There while: {condition_words(when)}"]
    lines = [f"Cell at {x:.1f}, {y:.1f} m"]
    if shapely.intersects_xy(regions.cover, x, y):
        lines.append("Cover: only an enemy right beside it notices the player")
    results, heat, level = state.live.results, state.mode.heat, state.live.level
    if state.controls.shows_attempts:
        totals = heat.totals(results.played.maps, maps_of(level, AttemptHeat)) if results and results.played else {}
    else:
        totals = heat.totals(results.maps, maps_of(level, COUNTED)) if results else {}
    counts = {kind: (values, "") for kind, values in totals.items()}
    counts |= {layer.kind: (layer.counts, _limits(layer)) for layer in scene.heat}
    for kind, (values, limits) in counts.items():
        value = values[min(int(y / cell), values.shape[0] - 1), min(int(x / cell), values.shape[1] - 1)]
        if not value and kind not in {layer.kind for layer in scene.heat}:
            continue
        amount = percent(value) if kind == Heat.EXPOSURE else figure(value, "s" * (kind in IN_SECONDS))
        lines.append(f"{HEAT_WORDS[kind].title}{limits}: {amount}")
    return (
        lines
        if isinstance(state.mode, TreeMode) or state.mode.family != Family.SEARCH or not counts
        else [*lines, f"Click to list its {'attempts' if state.controls.shows_attempts else 'playthroughs'}"]
    )
