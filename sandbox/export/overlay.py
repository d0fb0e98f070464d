"""Heat maps and routes in the coordinates of the map or the scene that a level is from, to be laid over it."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import shapely
from PIL import Image, ImageDraw

from stealthlab.engine.arrays import Array
from stealthlab.engine.errors import InputError
from stealthlab.engine.importers.coordinates import Coordinates, MapCoordinates, SceneCoordinates
from stealthlab.engine.level.model import Level
from stealthlab.engine.play.playthrough import DECIMALS
from stealthlab.planner.results.analysis import Analysis
from stealthlab.planner.results.heat import AttemptHeat, AttemptMaps, Heat, HeatMaps
from stealthlab.planner.results.summary import RESULTS_FORMAT, rounded
from stealthlab.planner.routes.routes import Routes, routes_of
from stealthlab.planner.routes.steps import walks_of
from stealthlab.sandbox.draw.overlays.cells import GAMMA, HeatLayer, heat_colours, heat_layer
from stealthlab.sandbox.draw.overlays.routes import route_colour
from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.export.picture import png_of
from stealthlab.sandbox.sources import Source

if TYPE_CHECKING:
    import trimesh

ROUTE_WIDTH, ROUTE_STEP = 0.16, 0.25  # m. A route has a point at each step, so that it follows the floor.
HEAT_LIFT, ROUTE_LIFT, LAYER_LIFT = 0.1, 0.2, 0.01  # m above the floor, and from one layer to the next
SHADES = 12  # of a heat map in a scene, each a material, since not every engine shows the colours of vertices
MOST_PIXELS = 100_000_000


def check_overlay(output: Path, source: Source) -> Coordinates:
    if (coordinates := source.coordinates) is None:
        raise InputError(f"{source.level_file.source}: is no map or scene, so there is nothing to lay an overlay over")
    kind, suffix = ("map", ".png") if isinstance(coordinates, MapCoordinates) else ("scene", ".glb")
    if output.suffix.lower() not in (suffix, ".json"):
        raise InputError(f"{output}: the overlay of a {kind} must end in {suffix} or .json")
    if not output.parent.is_dir():
        raise InputError(f"{output}: its folder does not exist")
    if isinstance(coordinates, MapCoordinates) and output.suffix.lower() == suffix:
        width, height = _pixels(source.level_file.level, coordinates)
        if width * height > MOST_PIXELS:
            raise InputError(f"{output}: would be {width:,} × {height:,} pixels, which is too large; write a .json")
    return coordinates


def overlay_of(analysis: Analysis, coordinates: Coordinates, suffix: str, heat: Sequence[str], routes: bool) -> bytes:
    level, layers = analysis.level, [_layer(analysis, name) for name in heat]
    found = routes_of(analysis) if routes else Routes(analysis, (), 0, (), (), None)
    if suffix.lower() == ".json":
        return _json(level, coordinates, layers, found)
    if isinstance(coordinates, MapCoordinates):
        return _png(level, coordinates, layers, found)
    return _glb(level, coordinates, layers, found)


def _layer(analysis: Analysis, name: str) -> HeatLayer:
    if name in list(Heat):
        return heat_layer(HeatMaps(analysis), Heat(name))
    if not analysis.attempts:
        raise InputError(f"--heat {name} counts attempts, so --attempts must be more than 0")
    return heat_layer(AttemptMaps(analysis.level, analysis.attempts.playthroughs), AttemptHeat(name))


def _cells(layer: HeatLayer, level: Level) -> tuple[Array, Array]:
    """The centres of those that have any count, and their counts."""
    return (np.argwhere(layer.counts)[:, ::-1] + 0.5) * level.grid.cell, layer.counts[layer.counts != 0]


def _lines(found: Routes, index: int) -> list[Array]:
    """A route's typical playthrough, which each passage breaks."""
    walks = [shapely.LineString(walk) for walk in walks_of(found.routes[index].typical) if len(walk) > 1]
    lines = [shapely.remove_repeated_points(walk).segmentize(ROUTE_STEP) for walk in walks if walk.length]
    return [shapely.get_coordinates(line) for line in lines]


def _json(level: Level, coordinates: Coordinates, layers: list[HeatLayer], found: Routes) -> bytes:
    def written(places: Array, *more: Array) -> list[list[float]]:
        return [*np.column_stack([coordinates.to_source(places), *more]).round(DECIMALS).tolist()]

    corners = coordinates.to_source(np.array([[0, 0], [level.grid.cell, 0]]))
    routes = [
        {
            "name": route.name,
            "share": rounded(len(route.members) / len(found.analysis.batch.playthroughs)),
            "lines": [written(line) for line in _lines(found, index)],
        }
        for index, route in enumerate(found.routes)
    ]
    overlay = {
        "format": RESULTS_FORMAT,
        "level": level.name,
        "axes": [*coordinates.axes],
        "cell": round(corners[1, 0] - corners[0, 0], DECIMALS),
        "heat": {layer.kind: written(*_cells(layer, level)) for layer in layers},
        "routes": routes,
    }
    return json.dumps(overlay).encode() + b"\n"


def _colours(layer: HeatLayer, counts: Array, shades: int) -> Array:
    shares = np.ceil(np.minimum(counts / layer.top, 1) ** GAMMA * shades) / shades
    return np.asarray(heat_colours(layer.kind)[(shares * 255).astype(int)])


def _pixels(level: Level, coordinates: MapCoordinates) -> tuple[int, int]:
    return max(round(level.size[0] / coordinates.scale), 1), max(round(level.size[1] / coordinates.scale), 1)


def _png(level: Level, coordinates: MapCoordinates, layers: list[HeatLayer], found: Routes) -> bytes:
    """Pixel for pixel with the map, and clear where there is nothing."""
    image = Image.new("RGBA", _pixels(level, coordinates))
    for layer in layers:
        cells = Image.fromarray(_colours(layer, layer.counts, 255) * (layer.counts != 0)[..., None])
        columns, rows = np.minimum(np.divide(level.size, level.grid.cell), cells.size).tolist()
        image.alpha_composite(cells.resize(image.size, Image.Resampling.NEAREST, (0, 0, columns, rows)))
    pen, width = ImageDraw.Draw(image), max(round(ROUTE_WIDTH / coordinates.scale), 1)
    for index in reversed(range(len(found.routes))):
        for line in _lines(found, index):
            points = (line / coordinates.scale).ravel().tolist()
            pen.line(points, tuple(COLOURS.backdrop), width + 2 * (width > 1), "curve")
            pen.line(points, tuple(route_colour(index)), width, "curve")
    return png_of(image)


def _glb(level: Level, coordinates: SceneCoordinates, layers: list[HeatLayer], found: Routes) -> bytes:
    import trimesh

    from stealthlab.engine.importers.scenes.markers import OVERLAY

    scene, to_scene = trimesh.Scene(), np.linalg.inv(coordinates.to_metres).T

    def add(name: str, parent: str, middles: Array, offsets: Array, lift: float, colour: Sequence[int]) -> None:
        """Quadrilaterals. Each corner is at the height of the floor under its middle, and is offset from there."""
        centres = coordinates.to_source(middles.reshape(-1, 2)).reshape(-1, 4, 3)
        corners = centres + np.insert(offsets, 1, lift, axis=-1) @ to_scene
        scene.add_geometry(_mesh(corners, name, colour), name, name, parent)

    scene.graph.update(OVERLAY)
    square = np.array([[-1, -1], [-1, 1], [1, 1], [1, -1]]) * level.grid.cell / 2
    for number, layer in enumerate(layers):
        scene.graph.update(layer.kind.value, OVERLAY)
        centres, counts = _cells(layer, level)
        colours = _colours(layer, counts, SHADES)
        for shade, colour in enumerate(dict.fromkeys(map(tuple, colours[counts.argsort()].tolist())), 1):
            middles = np.repeat(centres[(colours == colour).all(1)], 4, axis=0)
            add(f"{layer.kind} {shade}", layer.kind.value, middles, square, HEAT_LIFT + number * LAYER_LIFT, colour)
    for index, route in enumerate(found.routes):
        if lines := _lines(found, index):
            legs = np.concatenate([np.stack([line[:-1], line[1:]], 1) for line in lines])
            along = legs[:, 1] - legs[:, 0]
            aside = along[:, ::-1] * (-1, 1) / np.linalg.norm(along, axis=1, keepdims=True) * ROUTE_WIDTH / 2
            offsets, lift = (
                aside[:, None] * [[-1], [1], [1], [-1]],
                ROUTE_LIFT + (len(found.routes) - index) * LAYER_LIFT,
            )
            add(f"route {route.name}", OVERLAY, legs[:, [0, 0, 1, 1]], offsets, lift, (*route_colour(index)[:3], 255))
    if not scene.geometry:
        raise InputError("There is nothing to lay over the scene: the heat maps are empty, and there is no route")
    return bytes(scene.export(file_type="glb"))


def _mesh(corners: Array, name: str, colour: Sequence[int]) -> "trimesh.Trimesh":
    import trimesh
    from trimesh.visual.material import PBRMaterial

    linear = [*(np.divide(colour[:3], 255) ** 2.2), colour[3] / 255]  # as glTF gives colours
    material = PBRMaterial(
        name, linear[:3], baseColorFactor=linear, metallicFactor=0, doubleSided=True, alphaMode="BLEND"
    )
    faces = (4 * np.arange(len(corners))[:, None, None] + [[0, 1, 2], [0, 2, 3]]).reshape(-1, 3)
    visual = trimesh.visual.TextureVisuals(material=material)
    return trimesh.Trimesh(corners.reshape(-1, 3), faces, visual=visual, process=False)
