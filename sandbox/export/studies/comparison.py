"""The files of a comparison: heat maps on one scale, maps of the difference, and a page with all of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from engine.arrays import Array
from engine.geometry.shapes import regions_of
from planner.grid.occupancy import layout_of
from planner.results.heat import ALL_TIME, Heat
from planner.results.saving import summary_json
from planner.studies.compare import HEAT_KINDS, Comparison, summarize_comparison
from planner.studies.measures import MAPS
from sandbox.draw.overlays.cells import HeatLayer, heat_layer
from sandbox.draw.overlays.difference import TITLES, DifferenceAnswer, top_of
from sandbox.draw.scene import Overlay, Painter, Scene
from sandbox.export.picture import Easel, headed, png_of
from sandbox.export.report.page import REPORT, Gallery, Picture, Section, Statement, Table, Tone, page
from sandbox.heat_wording import HEAT_WORDS
from sandbox.study_wording import comparison as words
from sandbox.study_wording.figures import map_line

COMPARISON = "comparison.json"
PICTURE_WIDTH = 680  # pixels; they stand two abreast, and their legends must stay legible
MAPS_NOTE = (
    "Orange is where a larger share of playthroughs goes or fights than in A, and blue a smaller. "
    "Squares whose change is within noise are left blank."
)


def _heat_name(kind: Heat, side: int) -> str:
    return f"{kind}-{words.LETTERS[side].lower()}.png"


def _difference_name(kind: Heat, side: int) -> str:
    return f"difference-{_heat_name(kind, side)}"


def comparison_names(sides: int) -> list[str]:
    """Of every file that may be written."""
    heat = [_heat_name(kind, side) for kind in HEAT_KINDS for side in range(sides)]
    return [COMPARISON, REPORT, *heat, *(_difference_name(kind, side) for kind in MAPS for side in range(1, sides))]


def comparison_files(comparison: Comparison, folders: Sequence[Path]) -> dict[str, bytes]:
    """By name. `folders` holds each level's own."""
    pictures = _pictures(comparison, folders)
    return {name: picture.image for name, picture in pictures.items() if isinstance(picture.image, bytes)} | {
        COMPARISON: summary_json(summarize_comparison(comparison)).encode(),
        REPORT: _page(comparison, pictures),
    }


@dataclass(frozen=True, eq=False)
class _Counted:
    """One finished map, for `heat_layer`."""

    cells: Array

    def counts(self, kind: Heat, during: tuple[float, float] = ALL_TIME) -> Array:
        return self.cells

    def times(self, kind: Heat) -> Array:
        return self.cells[:0]


def layers_on_one_scale(comparison: Comparison, kind: Heat) -> list[HeatLayer]:
    """Counts are brought to the first side's number of searches."""
    searches = comparison.sides[0].settings.searches
    maps = [_Counted(side.searched.heat[kind] * (searches / side.settings.searches)) for side in comparison.sides]
    top = max(heat_layer(counted, kind).top for counted in maps)
    return [heat_layer(counted, kind, top=top) for counted in maps]


def _pictures(comparison: Comparison, folders: Sequence[Path]) -> dict[str, Picture]:
    sides, pictures = comparison.sides, {}
    layers = {kind: layers_on_one_scale(comparison, kind) for kind in HEAT_KINDS}
    changes = [side.difference.maps if side.difference else {} for side in sides]
    overlays = frozenset([Overlay.ROUTES, Overlay.CONES])
    for index, (side, folder) in enumerate(zip(sides, folders, strict=True)):
        easel = Easel(Painter(side.level, folder), PICTURE_WIDTH, None, legends=1)
        layout, label, scenes = layout_of(side.level, regions_of(side.level)), words.label_of(comparison, side), {}
        for kind in HEAT_KINDS:
            caption = f"{HEAT_WORDS[kind].meaning}, in {sides[0].settings.searches:,} searches."
            scenes[_heat_name(kind, index)] = Scene(layout, heat=(layers[kind][index],), overlays=overlays), caption
        for kind, change in changes[index].items():
            answer = DifferenceAnswer(change, top_of(*(maps[kind] for maps in changes if maps)))
            caption = f"{TITLES[kind]} from A. {map_line(change)}."
            scenes[_difference_name(kind, index)] = Scene(layout, overlays=overlays, answer=answer), caption
        for name, (scene, caption) in scenes.items():
            image = headed(easel.painter.paint(scene, easel.camera, easel.point), label, caption, easel.point)
            pictures[name] = Picture(png_of(image), f"{label}. {caption}")
    return pictures


def _page(comparison: Comparison, pictures: dict[str, Picture]) -> bytes:
    sides = comparison.sides
    labels = [words.label_of(comparison, side) for side in sides]
    findings = [Statement(*words.side_findings(comparison, side)) for side in sides[1:]]
    findings += [Statement(note, tone=Tone.WARNING) for note in words.notes(comparison)]

    def gallery(names: Sequence[str]) -> Gallery:
        return Gallery([pictures[name] for name in names if name in pictures])

    every, (headings, *rows) = range(len(sides)), words.table_rows(comparison, labels)
    differences = gallery([_difference_name(kind, side) for side in every for kind in MAPS])
    sections = [Section("Where it differs", [MAPS_NOTE, differences])] if differences.pictures else []
    for kind in HEAT_KINDS:
        if any(side.searched.heat[kind].any() for side in sides):
            shown = gallery([_heat_name(kind, side) for side in every])
            sections.append(Section(HEAT_WORDS[kind].title, ["All on one scale.", shown]))
    sections.append(Section("Figures", [words.TABLE_NOTE, Table(headings, rows, range(1, len(headings)))]))
    subtitle = "" if len(sides) == 2 else f"{'; '.join(labels[1:])}. "
    title = f"{labels[0]} against " + (labels[1] if len(sides) == 2 else f"{len(sides) - 1} others")
    return page(title, subtitle + words.setting_line(comparison), findings, sections)
