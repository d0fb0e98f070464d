"""One level played in every style."""

from collections.abc import Iterator, Mapping
from concurrent.futures import CancelledError
from dataclasses import replace

from engine.level.model import Level
from planner.results.analysis import Analysis
from planner.results.summary import RESULTS_FORMAT, Summary, summarize
from planner.run import analyze
from planner.search.styles import STYLES
from planner.settings import Settings
from planner.studies.measures import measure
from planner.studies.trials import Crew
from planner.studies.unplayed import require_stealth_level


def analyze_styles(level: Level, settings: Settings | None = None, crew: Crew | None = None) -> dict[str, Analysis]:
    """By style, on one grid and with one set of seeds. They run on this machine, whatever the crew's executor."""
    require_stealth_level(level)
    return {analysis.settings.style: analysis for analysis in _analyses(level, settings or Settings(), crew or Crew())}


def _analyses(level: Level, settings: Settings, crew: Crew) -> Iterator[Analysis]:
    earlier, finished, horizon = crew.earlier, 0, None

    def observe(done: int, _: object) -> None:
        crew.progress(finished + done / settings.searches, len(STYLES))

    for style in STYLES:
        styled = replace(settings, style=style)
        analysis = analyze(
            level, styled, workers=crew.workers, observer=observe, stop=crew.stop, earlier=earlier, horizon=horizon
        )
        if crew.stop.is_set():
            raise CancelledError
        earlier, finished, horizon = analysis.occupancy, finished + 1, analysis.occupancy.world.horizon
        yield analysis


def summarize_styles(analyses: Mapping[str, Analysis], proof: Summary | None = None) -> Summary:
    styles = {style: summarize(one) | {"figures": measure(one).estimates()} for style, one in analyses.items()}
    first = next(iter(styles.values()))
    shared = {key: first[key] for key in ("level", "unplayed", "seed", "searches", "samples", "grid")}
    return {"format": RESULTS_FORMAT, **shared, "proof": proof, "styles": styles}
