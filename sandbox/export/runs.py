"""The pictures of a batch of runs under the Director, and the report on them."""

from collections.abc import Iterator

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
from stealthlab.sandbox.export.report.page import (
    REPORT,
    Figures,
    Gallery,
    Picture,
    Section,
    Statement,
    Table,
    Tone,
    page,
)
from stealthlab.sandbox.export.report.pictures import heat_gallery
from stealthlab.sandbox.sources import Source
from stealthlab.sandbox.wording import counted, figure, interval_of, percent
from stealthlab.sandbox.wording.heat import HEAT_WORDS
from stealthlab.sandbox.wording.runs import (
    AMBUSH_HEADINGS,
    CAUSE_HEADINGS,
    ENDINGS,
    MISSION_IGNORED,
    ambush_row,
    cause_rows,
    deadliest_line,
    kind_title,
    no_loot_line,
    no_place_line,
    route_line,
    run_findings,
    runs_line,
    supplies_line,
)

HEAT_PICTURES = {f"{kind.name.lower()}.png": kind for kind in RunHeat}
INTENSITY, CHART_HEIGHT = "intensity.png", 420
RUN_PICTURES = (*HEAT_PICTURES, INTENSITY, HEAT_TABLE, REPORT)
SCRIPTED = 0.75  # of the runs: an ambush that recurs so often will be learnt


def run_pictures(runs: Runs, summary: Summary, source: Source) -> dict[str, bytes]:
    """The files of RUN_PICTURES, by name."""
    level, pictures, heat = runs.arena.level, {}, []
    renderer = Renderer(Painter(level, source.folder), WIDTH, None, legends=1)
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
    table = heat_csv(
        {kind.name.lower(): runs.maps.counts(kind) for kind in RunHeat}, level.grid.cell, source.coordinates
    )
    return pictures | {HEAT_TABLE: table, REPORT: report}


def runs_report(summary: Summary, intensity: Picture, heat: Gallery) -> bytes:
    endings = [
        (f"The team {ENDINGS[ending]}", f"{count:,}", percent(count / summary["runs"]))
        for ending, count in summary["outcomes"].items()
    ]
    spawns = [(kind_title(kind), figure(mean)) for kind, mean in summary["spawns"].items()]
    route = route_line(summary["route"], summary["scale"], summary["reach_scale"])
    sections = [
        Section("Pacing", [route, intensity]),
        Section("Heat maps", [heat]),
        Section("Runs", [Figures(run_findings(summary)), Table(("Ending", "Runs", "Share"), endings, (1, 2))]),
        Section("Causes", [Table(CAUSE_HEADINGS, cause_rows(summary), (1, 2, 3, 4)), supplies_line(summary)]),
        Section(
            "The most predictable ambushes", [Table(AMBUSH_HEADINGS, [*map(ambush_row, summary["ambushes"])], [3])]
        ),
        Section("Spawns", [Table(("Infected", "In a mean run"), spawns, [1])]),
    ]
    return page(summary["level"], runs_line(summary), list(_findings(summary)), sections)


def _findings(summary: Summary) -> Iterator[Statement]:
    runs, wipes, timeouts = counted(summary["runs"], "run"), summary["wipe_rate"], summary["outcomes"]["timeout"]
    players = "A person played, beside any bots." if summary["by_hand"] else "The players were bots, not people."
    yield Statement(
        f"The team was wiped out in {wipes['count']:,} of {runs}.",
        f"That is {percent(wipes['share'])} ({interval_of(wipes)}). {players} {deadliest_line(summary)}".rstrip(),
    )
    if summary.get("mission_ignored"):
        yield Statement(MISSION_IGNORED, tone=Tone.WARNING)
    if timeouts and not summary["by_hand"]:
        yield Statement(f"In {counted(timeouts, 'run')}, the bots never finished.", tone=Tone.WARNING)
    for line in filter(None, (no_place_line(summary), no_loot_line(summary))):
        yield Statement(line, tone=Tone.WARNING)
    duration, lull = figure(summary["duration"]["median"], "s"), summary["longest_lull"]
    yield Statement(
        f"The median run lasts {duration}, and intensity peaks {figure(summary['peaks_per_minute'])} times a minute.",
        f"A run's longest lull is usually {figure(lull['median'], 's')}, and at most {figure(lull['max'], 's')}.",
    )
    if summary["runs"] > 1:
        compared = min(summary["runs"], 100)
        variety = f"{compared} runs play like {figure(summary['variety'])} different ones."
        detail, tone = "", Tone.PLAIN
        for ambush in summary["ambushes"][:1]:
            detail = "The most predictable ambush is the {}, {} along the route near {}, in {} of runs."
            detail, tone = detail.format(*ambush_row(ambush)), Tone.WARNING if ambush["share"] >= SCRIPTED else tone
        yield Statement(variety, detail, tone)
