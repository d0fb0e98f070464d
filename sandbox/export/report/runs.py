"""The report on a batch of runs under the Director."""

from collections.abc import Iterator

from stealthlab.planner.results.summary import Summary
from stealthlab.sandbox.export.report.page import Figures, Gallery, Picture, Section, Statement, Table, Tone, page
from stealthlab.sandbox.wording import counted, figure, interval_of, percent
from stealthlab.sandbox.wording.runs import (
    AMBUSH_HEADINGS,
    ENDINGS,
    ambush_row,
    no_place_line,
    route_line,
    run_findings,
    runs_line,
)

SCRIPTED = 0.75  # of the runs: an ambush that recurs so often will be learnt


def runs_report(summary: Summary, intensity: Picture, heat: Gallery) -> bytes:
    endings = [
        (f"The team {ENDINGS[ending]}", f"{count:,}", percent(count / summary["runs"]))
        for ending, count in summary["outcomes"].items()
    ]
    spawns = [(kind.title(), figure(mean)) for kind, mean in summary["spawns"].items()]
    route = route_line(summary["route"], summary["scale"], summary["reach_scale"])
    sections = [
        Section("Pacing", [route, intensity]),
        Section("Heat maps", [heat]),
        Section("Runs", [Figures(run_findings(summary)), Table(("Ending", "Runs", "Share"), endings, (1, 2))]),
        Section(
            "The most predictable ambushes", [Table(AMBUSH_HEADINGS, [*map(ambush_row, summary["ambushes"])], [3])]
        ),
        Section("Spawns", [Table(("Infected", "In a mean run"), spawns, [1])]),
    ]
    return page(summary["level"], runs_line(summary), list(_findings(summary)), sections)


def _findings(summary: Summary) -> Iterator[Statement]:
    runs, wipes, timeouts = counted(summary["runs"], "run"), summary["wipe_rate"], summary["outcomes"]["timeout"]
    yield Statement(
        f"The team was wiped out in {wipes['count']:,} of {runs}.",
        f"That is {percent(wipes['share'])} ({interval_of(wipes)}). The players were bots, not people.",
    )
    if timeouts:
        yield Statement(f"In {counted(timeouts, 'run')}, the bots never finished.", tone=Tone.WARNING)
    if line := no_place_line(summary):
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
