"""What the pointer is over in a run, in words."""

import numpy as np
import shapely

from stealthlab.engine.horde.entities import TEAM, Item, Pose, Role
from stealthlab.engine.nav.mesh import area_at
from stealthlab.planner.director_runs.recording import RunMoment
from stealthlab.sandbox.draw.camera import Camera, Pair
from stealthlab.sandbox.draw.overlays.cells import HeatLayer
from stealthlab.sandbox.draw.overlays.horde import places_of
from stealthlab.sandbox.wording import figure
from stealthlab.sandbox.wording.heat import HEAT_WORDS

REACH, LEAST_REACH = 0.5, 9  # m, and points
GUNS = ("pistol", "SMG", "rifle")
DOINGS = {
    Pose.IDLE: "has noticed nothing",
    Pose.ACTIVE: "is after the team",
    Pose.WINDING_UP: "is about to strike",
    Pose.LEAPING: "is pouncing",
    Pose.HOLDING: "is holding a survivor",
}
CONDITIONS = {Pose.DOWN: "down", Pose.REVIVING: "helping a teammate up", Pose.HEALING: "using a kit"}


def condition_of(moment: RunMoment, who: int) -> str:
    """What a survivor is going through, or else what it carries."""
    body, kit = moment.bodies[who], moment.kits[who]
    if body["role"] != Role.SURVIVOR:
        return "dead"
    if body["held_by"] >= 0:
        return f"held by the {Role(moment.bodies['role'][body['held_by']]).name.title()}"
    return CONDITIONS.get(body["pose"]) or ", ".join(
        [GUNS[kit["gun"]], *(item for item in ("kit", "pills") if kit[item])]
    )


def describe_run(
    moment: RunMoment, heat: tuple[HeatLayer, ...], camera: Camera, pixel: Pair, point: float
) -> list[str]:
    level, place = moment.arena.level, camera.floor_at(pixel)
    reach = max(REACH, LEAST_REACH * point / camera.scale)
    gaps = np.where(moment.bodies["role"] != Role.NOBODY, np.hypot(*(places_of(moment.bodies) - place).T), np.inf)
    if gaps.min() <= reach:
        return _body(moment, int(gaps.argmin()))
    for index, spot in enumerate(level.loot_spots):
        if np.hypot(*np.subtract(spot.at, place)) <= reach:
            item = Item(moment.director_state.loot[index])
            return [
                f"Loot spot {index}",
                f"Holds: {item.name.lower() if item else 'nothing'}",
                f"May hold: {', '.join(spot.items)}",
            ]
    area = area_at(moment.arena.mesh, *place, -1)
    if area < 0 or not shapely.contains_xy(moment.arena.regions.floor, *place):
        return []
    row, column = (int(along / level.grid.cell) for along in reversed(place))
    return [
        *_area(moment, area),
        *(f"{HEAT_WORDS[layer.kind].title} here: {figure(layer.counts[row, column])}" for layer in heat),
    ]


def _body(moment: RunMoment, who: int) -> list[str]:
    body = moment.bodies[who]
    if who >= TEAM:
        name = "One of a mob" if body["role"] == Role.MOB else Role(body["role"]).name.title()
        return [name, f"Health {body['health']:.0f}; it {DOINGS[body['pose']]}"]
    temporary = f", and {body['temporary']:.0f} that will drain" * bool(body["temporary"] >= 1)
    return [
        f"Survivor {who + 1}: {condition_of(moment, who)}",
        f"Health {body['health']:.0f}{temporary}",
        f"Intensity {moment.director_state.intensity[who]:.2f}; downs since the last kit: {moment.kits['downs'][who]}",
    ]


def _area(moment: RunMoment, area: int) -> list[str]:
    """The paper's Table 1, then what else the Director keeps on it."""
    arena, director_state, team = moment.arena, moment.director_state, moment.bodies[:TEAM]
    pairs = arena.neighbours[(arena.neighbours == area).any(axis=1)]
    inside = np.flatnonzero((arena.located(places_of(team))["area"] == area) & (team["role"] == Role.SURVIVOR)) + 1

    def answer(holds: object) -> str:
        return "yes" if holds else "no"

    return [
        f"Area {area}",
        f"Visible: {answer(area in director_state.visible)}",
        f"Visited: {answer(len(inside) or moment.first_visit[area] <= moment.time)}",
        f"Adjacent areas: {', '.join(map(str, np.unique(pairs[pairs != area]))) or 'none'}",
        f"Survivors inside: {', '.join(map(str, inside)) or 'none'}",
        f"Active: {answer(area in director_state.active)}",
        f"Flow {figure(arena.flow[area], 'm')}, wanderer count {director_state.wanderers[area]}",
    ]
