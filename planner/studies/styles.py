"""One level played in every style."""

from collections.abc import Iterator, Mapping
from concurrent.futures import CancelledError
from dataclasses import replace

from stealthlab.engine.level.model import Level
from stealthlab.planner.results.analysis import Analysis
from stealthlab.planner.results.summary import RESULTS_FORMAT, Summary, summarize
from stealthlab.planner.run import analyze
from stealthlab.planner.settings import Settings
from stealthlab.planner.studies.measures import measure
from stealthlab.planner.studies.trials import RunOptions
from stealthlab.planner.studies.unplayed import require_stealth_level
from stealthlab.planner.styles import STYLES


def analyze_styles(
    level: Level, settings: Settings | None = None, options: RunOptions | None = None
) -> dict[str, Analysis]:
    """By style, on one grid and with one set of seeds. They run on this machine, whatever the options' executor."""
    require_stealth_level(level)
    return {
        analysis.settings.style: analysis
        for analysis in _analyses(level, settings or Settings(), options or RunOptions())
    }


def _analyses(level: Level, settings: Settings, options: RunOptions) -> Iterator[Analysis]:
    earlier, finished, horizon = options.earlier, 0, None

    def observe(done: int, _: object) -> None:
        options.progress(finished + done / settings.searches, len(STYLES))

    for style in STYLES:
        styled = replace(settings, style=style)
        analysis = analyze(
            level,
            styled,
            workers=options.workers,
            observer=observe,
            stop=options.stop,
            earlier=earlier,
            horizon=horizon,
        )
        if options.stop.is_set():
            raise CancelledError
        earlier, finished, horizon = analysis.occupancy, finished + 1, analysis.occupancy.world.horizon
        yield analysis


def summarize_styles(analyses: Mapping[str, Analysis], proof: Summary | None = None) -> Summary:
    styles = {style: summarize(one) | {"figures": measure(one).estimates()} for style, one in analyses.items()}
    first = next(iter(styles.values()))
    shared = {key: first[key] for key in ("level", "unplayed", "seed", "searches", "samples", "grid")}
    return {"format": RESULTS_FORMAT, **shared, "proof": proof, "styles": styles}
