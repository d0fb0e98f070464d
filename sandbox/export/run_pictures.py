"""The pictures of a batch of runs under the Director."""

from pathlib import Path

from stealthlab.planner.director_runs.batch import Runs
from stealthlab.planner.director_runs.heat import RunHeat
from stealthlab.planner.results.saving import HEAT_TABLE, heat_csv
from stealthlab.planner.results.summary import Summary
from stealthlab.sandbox.draw.band import intensity_chart
from stealthlab.sandbox.draw.canvas import new_surface
from stealthlab.sandbox.draw.overlays.cells import heat_layer
from stealthlab.sandbox.draw.scene import Painter, Scene
from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.export.picture import HEADING, MARGIN, WIDTH, Renderer, headed, image_of, png_of
from stealthlab.sandbox.export.report.page import REPORT, Picture
from stealthlab.sandbox.export.report.pictures import heat_gallery
from stealthlab.sandbox.export.report.runs import runs_report
from stealthlab.sandbox.wording.heat import HEAT_WORDS
from stealthlab.sandbox.wording.runs import runs_line

HEAT_PICTURES = {f"{kind.name.lower()}.png": kind for kind in RunHeat}
INTENSITY, CHART_HEIGHT = "intensity.png", 420
RUN_PICTURES = (*HEAT_PICTURES, INTENSITY, HEAT_TABLE, REPORT)


def run_pictures(runs: Runs, summary: Summary, folder: Path) -> dict[str, bytes]:
    """The files of RUN_PICTURES, by name. `folder` is the level's."""
    level, pictures, heat = runs.arena.level, {}, []
    renderer = Renderer(Painter(level, folder), WIDTH, None, legends=1)
    for name, kind in HEAT_PICTURES.items():
        caption = f"{HEAT_WORDS[kind].meaning}. {runs_line(summary)}; cells of {level.grid.cell:g} m."
        heat.append(Scene(arena=runs.arena, heat=(heat_layer(runs.maps, kind),)))
        pictures[name] = png_of(renderer.image(heat[-1], caption))

    page = new_surface((WIDTH, HEADING + CHART_HEIGHT + MARGIN))
    page.fill(COLOURS.backdrop)
    size = WIDTH - 2 * MARGIN, CHART_HEIGHT
    page.blit(intensity_chart(summary["intensity"], summary["route"], size, 1.15, COLOURS.backdrop), (MARGIN, HEADING))
    chart = image_of(page).crop((0, HEADING - MARGIN, *page.size))
    meaning = "Intensity along the route: the median, half and 80% of the teams that got there."
    pictures[INTENSITY] = png_of(headed(page, level.name, f"{meaning} {runs_line(summary)}.", 1))
    report = runs_report(summary, Picture(chart, meaning), heat_gallery(renderer.painter, heat))
    table = heat_csv({kind.name.lower(): runs.maps.counts(kind) for kind in RunHeat}, level.grid.cell)
    return pictures | {HEAT_TABLE: table, REPORT: report}
