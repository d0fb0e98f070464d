"""The files of a comparison: heat maps on one scale, maps of the difference, and a page with all of it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from stealthlab.engine.arrays import Array
from stealthlab.engine.geometry.shapes import regions_of
from stealthlab.planner.grid.occupancy import layout_of
from stealthlab.planner.results.heat import ALL_TIME, AttemptHeat
from stealthlab.planner.results.saving import summary_json
from stealthlab.planner.studies.compare import HEAT_KINDS, Comparison, Side, summarize_comparison
from stealthlab.planner.studies.difference import MapChange
from stealthlab.planner.studies.measures import ATTEMPT_MAPS, MAPS, MapKind
from stealthlab.sandbox.draw.overlays.cells import HeatLayer, heat_layer
from stealthlab.sandbox.draw.overlays.difference import DifferenceAnswer, top_of
from stealthlab.sandbox.draw.scene import Overlay, Painter, Scene
from stealthlab.sandbox.export.picture import WIDTH, Renderer, png_of
from stealthlab.sandbox.export.report.page import REPORT, Block, Gallery, Picture, Section, Statement, Table, Tone, page
from stealthlab.sandbox.export.report.pictures import HALF_WIDTH, scene_picture
from stealthlab.sandbox.wording.attempts import ATTEMPTS_TITLE, SEARCHES_TITLE
from stealthlab.sandbox.wording.heat import HEAT_WORDS
from stealthlab.sandbox.wording.studies import comparison as words
from stealthlab.sandbox.wording.studies.figures import MAP_WORDS, map_line

COMPARISON = "comparison.json"
MAPS_NOTE = (
    "In the maps of change, orange marks a larger share than in A, and blue a smaller. "
    "Squares whose change is within noise are left blank."
)
DIFFERENCE_KINDS = (*ATTEMPT_MAPS, *MAPS)
KINDS_UNDER: dict[str, Sequence[MapKind]] = {
    ATTEMPTS_TITLE: ATTEMPT_MAPS,
    SEARCHES_TITLE: [kind for kind in HEAT_KINDS if kind not in ATTEMPT_MAPS],
}


def _heat_name(kind: MapKind, side: int) -> str:
    return f"{kind}-{words.LETTERS[side].lower()}.png"


def _difference_name(kind: MapKind, side: int) -> str:
    return f"difference-{_heat_name(kind, side)}"


def comparison_names(sides: int) -> list[str]:
    """Of every file that may be written."""
    heat = [_heat_name(kind, side) for kind in HEAT_KINDS for side in range(sides)]
    return [
        COMPARISON,
        REPORT,
        *heat,
        *(_difference_name(kind, side) for kind in DIFFERENCE_KINDS for side in range(1, sides)),
    ]


def comparison_files(comparison: Comparison, folders: Sequence[Path]) -> dict[str, bytes]:
    """By name. `folders` holds each level's own."""
    kinds = [kind for kind in HEAT_KINDS if all(kind in _heat_of(side) for side in comparison.sides)]
    layers = {kind: layers_on_one_scale(comparison, kind) for kind in kinds}
    files, pictures = {}, {}
    for index, (side, folder) in enumerate(zip(comparison.sides, folders, strict=True)):
        renderer = Renderer(Painter(side.level, folder), WIDTH, None, legends=1)
        label = words.label_of(comparison, side)
        for name, scene, caption in _scenes(comparison, index, {kind: each[index] for kind, each in layers.items()}):
            files[name] = png_of(renderer.image(scene, caption, label))
            pictures[name] = scene_picture(renderer.painter, scene, f"{label}. {caption}", HALF_WIDTH)
    summary = summary_json(summarize_comparison(comparison))
    return files | {COMPARISON: summary.encode(), REPORT: _page(comparison, pictures)}


@dataclass(frozen=True, eq=False)
class _Counted:
    """One finished map, for `heat_layer`."""

    cells: Array

    def counts(self, kind: MapKind, during: tuple[float, float] = ALL_TIME) -> Array:
        return self.cells

    def times(self, kind: MapKind) -> Array:
        return self.cells[:0]


def _heat_of(side: Side) -> dict[MapKind, Array]:
    return side.searched.heat | (side.played.heat if side.played else {})


def _changes_of(side: Side) -> dict[MapKind, MapChange]:
    differences = filter(None, (side.attempts_difference, side.difference))
    return {kind: change for found in differences for kind, change in found.maps.items()}


def _runs_of(side: Side, kind: MapKind) -> tuple[int, str]:
    """What a map counts over."""
    settings = side.settings
    return (settings.attempts, "attempts") if isinstance(kind, AttemptHeat) else (settings.searches, "searches")


def layers_on_one_scale(comparison: Comparison, kind: MapKind) -> list[HeatLayer]:
    """Counts are brought to the first side's number of searches or attempts."""
    runs = _runs_of(comparison.sides[0], kind)[0]
    maps = [_Counted(_heat_of(side)[kind] * (runs / _runs_of(side, kind)[0])) for side in comparison.sides]
    top = max(heat_layer(counted, kind).top for counted in maps)
    return [heat_layer(counted, kind, top=top) for counted in maps]


def _scenes(
    comparison: Comparison, index: int, layers: Mapping[MapKind, HeatLayer]
) -> Iterator[tuple[str, Scene, str]]:
    """One side's, each with its file's name and its caption."""
    sides, side = comparison.sides, comparison.sides[index]
    bare = Scene(layout_of(side.level, regions_of(side.level)), overlays=frozenset([Overlay.ROUTES, Overlay.CONES]))
    for kind, layer in layers.items():
        caption = "{}, for every {:,} {}.".format(HEAT_WORDS[kind].meaning, *_runs_of(sides[0], kind))
        yield _heat_name(kind, index), replace(bare, heat=(layer,)), caption
    changes = list(map(_changes_of, sides))
    for kind, change in changes[index].items():
        answer = DifferenceAnswer(change, top_of(*(maps[kind] for maps in changes if kind in maps)))
        yield (
            _difference_name(kind, index),
            replace(bare, answer=answer),
            f"Change from A in {MAP_WORDS[kind]}. {map_line(change)}.",
        )


def _page(comparison: Comparison, pictures: dict[str, Picture]) -> bytes:
    sides = comparison.sides
    labels = [words.label_of(comparison, side) for side in sides]
    findings = [Statement(*words.side_findings(comparison, side)) for side in sides[1:]]
    if notes := words.notes(comparison):
        findings.append(Statement("Bear in mind", " ".join(notes), Tone.WARNING))

    def gallery(names: Sequence[str]) -> Gallery:
        return Gallery([pictures[name] for name in names if name in pictures])

    sections, every = [], range(len(sides))
    for title, note, (headings, *rows) in words.tables(comparison, labels):
        blocks: list[Block] = [note, Table(headings, rows, range(1, len(headings)))]
        kinds = [kind for kind in KINDS_UNDER.get(title, ()) if any(_heat_of(side)[kind].any() for side in sides)]
        if (changes := gallery([_difference_name(kind, side) for side in every for kind in kinds])).pictures:
            blocks += [MAPS_NOTE, changes]
        for kind in kinds:
            shown = gallery([_heat_name(kind, side) for side in every])
            blocks += [f"{HEAT_WORDS[kind].title}, with every map on one scale.", shown]
        sections.append(Section(title, blocks))
    sections.append(Section("Noise", [words.TABLE_NOTE]))
    subtitle = "" if len(sides) == 2 else f"{'; '.join(labels[1:])}. "
    title = f"{labels[0]} against " + (labels[1] if len(sides) == 2 else f"{len(sides) - 1} others")
    return page(title, subtitle + words.setting_line(comparison), findings, sections)
