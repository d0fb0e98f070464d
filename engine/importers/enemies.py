"""Guards and cameras as the level's enemies: their types, facings, cones and the steps of their patrols."""

import math
from itertools import pairwise
from typing import Any

from stealthlab.engine.errors import InputError
from stealthlab.engine.importers import keys
from stealthlab.engine.importers.draft import DECIMALS, Entry, toml_key
from stealthlab.engine.importers.drawing import MapObject, Place
from stealthlab.engine.importers.names import AREAS, ENEMIES, ITEMS, KIND_PROPERTIES, NOUNS, Role, labels, lookup, plain
from stealthlab.engine.importers.patrols import Patrols, Route, along, is_line, standing_place
from stealthlab.engine.importers.reading import counted
from stealthlab.engine.importers.state import ImportState
from stealthlab.engine.level import limits
from stealthlab.engine.level.presets import PRESETS

BEAM = 1.0  # degrees, of a tripwire's cone
ROUND = 'open_lines = "round" under [patrolling] in a recipe'


def add_enemies(state: ImportState) -> None:
    if (count := len(state.waiting(*ENEMIES))) > limits.MOST_ENEMIES + limits.MOST_PATROL_STEPS:  # some may be stops
        raise InputError(f"has {count:,} guards; the limit is {limits.MOST_ENEMIES:,}")
    routes, walking_back = Patrols(state).tied(), {}
    for (guard, route), name in zip(routes.items(), state.names_for(list(routes), "guard"), strict=True):
        entry = _enemy(state, guard, name)
        if not route and state.roles[guard] == Role.CAMERA and is_line(guard) and not _take_cone(state, guard, entry):
            route = along(guard)._replace(parts=())
        if not route:
            _stand(state, guard, entry)
        elif _walk(state, guard, route, entry):
            walking_back[guard] = route, entry
        for part in route.parts if route else ():
            # A pack on the way, or the pond that it walks round, keeps its own role.
            if part not in routes and state.roles.get(part, Role.PACK) not in (*AREAS, *ITEMS, Role.PACK):
                state.take(part, "patrol")
        state.draft.add("enemies", entry)
    if walking_back:
        state.notes.append(
            f"{counted(len(walking_back), 'open patrol')} will be walked there and back, unless {ROUND}."
        )
    rings = [guard for guard, (route, entry) in walking_back.items() if entry.values.get("loop") or _is_ring(route)]
    state.warn_of(rings, f'walks its patrol there and back; if the game goes round, set {ROUND}, and otherwise "back"')


def _enemy(state: ImportState, guard: MapObject, name: str) -> Entry:
    role = state.roles[guard] or Role.GUARD
    values: dict[str, Any] = {"name": name, "at": state.frame.point(standing_place(guard))}
    values |= {"alarm": True} if role == Role.CAMERA else {}
    if not guard.corners and (guard.rotation or any(guard.flips)):
        at_rest = state.options.sprites_face or 0.0
        flipped = (180 - at_rest if guard.flips[0] else at_rest) * (-1 if guard.flips[1] else 1)
        values["facing"] = (flipped + guard.rotation) % 360
    entry = state.entry(guard, role, values, keys.ENEMY, state.layers[guard])
    if kind := _type_of(state, guard, entry.extras.get("preset"), role):
        entry.values = {"name": name, "type": kind} | entry.values
        if kind in state.options.types:
            state.draft.tables[f"types.{toml_key(kind)}"] = Entry("the recipe", state.options.types[kind])
    return entry


def _type_of(state: ImportState, guard: MapObject, stated: Any, role: Role) -> str | None:
    """A class `Camera` does not make it the preset `camera`, whose figures the game knows nothing of."""
    own = {plain(name): name for name in state.options.types}
    if stated:
        return own.get(plain(str(stated)), str(stated).lower())
    known = {name: name for name in PRESETS if name != "camera"} | own
    names = sorted(map(plain, (*labels(guard), state.layers[guard].name)), key=lambda name: name == NOUNS[role])
    kind = next((known[name] for name in (*names, NOUNS[role]) if name in known), None)
    for key in KIND_PROPERTIES:
        if kind and (found := lookup(guard.properties, [key])) and plain(str(found[1])) == plain(kind):
            state.converter.spend(guard, found[0])
    return kind


def _bearing(begin: Place, end: Place) -> float:
    return math.degrees(math.atan2(end[1] - begin[1], end[0] - begin[0])) % 360


def _take_cone(state: ImportState, camera: MapObject, entry: Entry) -> bool:
    """A camera's polygon is what it sees, and a single stroke is where it looks. With a speed, either is a rail."""
    corners = list(dict.fromkeys(map(state.frame.point, camera.corners)))
    is_stroke = len(corners) == 2
    if len(corners) < 2 or "speed" in entry.values or not (is_stroke or along(camera).closed):
        return False

    def unevenness(apex: Place) -> float:
        reaches = [math.dist(apex, corner) for corner in corners if corner != apex]
        return 1 - min(reaches) / max(reaches) + 0.08 * (apex != corners[0])  # a cone is usually drawn from its tip

    apex = min(corners[:100], key=unevenness)
    rim = [corner for corner in corners if corner != apex]
    turns = [(_bearing(apex, corner) - _bearing(apex, rim[0]) + 180) % 360 - 180 for corner in rim]
    cone = {
        "facing": round((_bearing(apex, rim[0]) + (min(turns) + max(turns)) / 2) % 360, 2),
        "range": round(max(math.dist(apex, corner) for corner in rim), DECIMALS),
    }
    if not is_stroke:
        cone["fov"] = round(max(turns) - min(turns), 2)
    elif "tripwire" in map(plain, labels(camera)):
        cone |= {"fov": BEAM, "radius": 0}
    entry.values = entry.values | {key: value for key, value in cone.items() if key not in entry.values} | {"at": apex}
    state.take(camera, "camera, drawn as its view")
    return True


def _stand(state: ImportState, guard: MapObject, entry: Entry) -> None:
    if state.options.sprites_face and not guard.corners:
        entry.values.setdefault("facing", state.options.sprites_face)
    extras, facing = state.fill(entry, keys.SWEEP, guard, state.layers[guard]).extras, entry.values.get("facing", 0)
    if not (sweep := extras.get("sweep")) or isinstance(facing, str | list):
        return
    if isinstance(sweep, str | list) or not 0 < sweep <= 360:
        raise InputError(f"{guard.place}: property '{entry.sources['sweep']}': must be from 0 to 360, not {sweep!r}")
    wait = state.fill(entry, keys.WAIT, guard, state.layers[guard]).extras.get("wait")
    entry.values["patrol"] = steps = []
    # A turn goes the shorter way, so a wide sweep is made in parts.
    for share in (0.5, 1, 0.5, 0, -0.5, -1, -0.5, 0) if sweep >= 180 else (1, -1):
        steps.append({"face": round((facing + share * sweep / 2) % 360, 2)})
        steps += [{"wait": wait}] if wait and abs(share) == 1 else []


def _walk(state: ImportState, guard: MapObject, route: Route, entry: Entry) -> bool:
    """Returns whether it turns back at an end where it might have gone round, with nothing said of which."""
    lines = [part for part in route.parts if is_line(part)]
    state.fill(entry, keys.LINE, guard, *lines, state.layers[guard])
    state.fill(entry, keys.WAIT, *lines)
    way = entry.extras.get("open_lines") or state.options.patrolling.open_lines
    if way == "once" and not route.closed:
        entry.values.setdefault("loop", False)
    loops = entry.values.get("loop", state.options.types.get(entry.values.get("type", ""), {}).get("loop")) is not False
    could_go_round = loops and not route.closed and len(route.stops) > 2
    if way == "round" and could_go_round:
        route = route._replace(closed=True)
    if steps := _steps(state, guard, route, loops, entry.extras.get("wait")):
        at = entry.values["at"]
        ahead = next((step["to"] for step in steps if step.get("to", at) != at), at)
        entry.values.setdefault("facing", round(_bearing(at, ahead), 2))
        entry.values["patrol"] = steps
        entry.sources |= {"patrol": route.source} if route.source else {}
    return could_go_round and not way


def _is_ring(route: Route) -> bool:
    """Whether it looks like one with its last side left undrawn."""
    places = [stop.at for stop in route.stops]
    return len(places) > 3 and math.dist(places[0], places[-1]) <= 1.1 * max(
        math.dist(*leg) for leg in pairwise(places)
    )


def _steps(state: ImportState, guard: MapObject, route: Route, loops: bool, wait: Any) -> list[dict[str, Any]]:
    """One lap, which ends where the next can begin."""
    stops, at, frame = route.stops, standing_place(guard), state.frame
    if loops and not route.closed:
        stops = stops + stops[-2:0:-1]
    if loops and not any(stop.waypoint for stop in stops):  # a line is joined at its nearest corner
        nearest = min(range(len(stops)), key=lambda index: math.dist(stops[index].at, at))
        stops = stops[nearest:] + stops[:nearest]
    on_route = frame.point(stops[0].at) == frame.point(at)
    if not loops and route.closed:
        stops = [*stops, stops[0]]
    if on_route:
        stops = stops[1:] + stops[:1] if loops else stops[1:]

    # A line has no properties for each corner, so one wait serves: at every corner of a ring, or else at both ends.
    ends = {route.stops[0].at, route.stops[-1].at}
    steps: list[dict[str, Any]] = []
    for stop in stops:
        own = [stop.waypoint] if stop.waypoint and stop.waypoint is not guard else []
        values = {"wait": wait if route.closed or stop.at in ends else None}
        values |= {key: found.value for key, found in state.converter.read(keys.STOP, *own).items()}
        steps.append(
            {"to": frame.point(stop.at)} | {key: values[key] for key in ("speed", "turn_speed") if key in values}
        )
        steps += [{"face": values["face"]}] if "face" in values else []
        steps += [{"wait": values["wait"]}] if values["wait"] else []
    return steps
