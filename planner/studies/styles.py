"""One level played in every style."""

from collections.abc import Mapping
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
    """By style, on one grid and with one set of seeds. They run on this machine, whatever the options' executor.

    A style is a matter of the searches alone, so all share one set of attempts.
    """
    require_stealth_level(level)
    settings, options = settings or Settings(), options or RunOptions()
    analyses: dict[str, Analysis] = {}
    earlier, horizon = options.earlier, None

    def observe(done: int, _: object) -> None:
        options.progress(
            len(analyses) + done / (settings.searches + (0 if analyses else settings.attempts)), len(STYLES)
        )

    for style in STYLES:
        first, own = next(iter(analyses.values()), None), replace(settings, style=style)
        analysis = analyze(
            level,
            replace(own, attempts=0) if first else own,
            workers=options.workers,
            observer=observe,
            stop=options.stop,
            earlier=earlier,
            horizon=horizon,
        )
        if options.stop.is_set():
            raise CancelledError
        if first:
            analysis = replace(analysis, settings=own, attempts=first.attempts, curve=first.curve)
        analyses[style] = analysis
        earlier, horizon = analysis.occupancy, analysis.occupancy.world.horizon
    return analyses


def summarize_styles(analyses: Mapping[str, Analysis], proof: Summary | None = None) -> Summary:
    styles = {style: summarize(one) | {"figures": measure(one).estimates()} for style, one in analyses.items()}
    first = next(iter(styles.values()))
    shared = {key: first[key] for key in ("level", "unplayed", "seed", "searches", "samples", "grid")}
    return {"format": RESULTS_FORMAT, **shared, "proof": proof, "attempts": first["attempts"], "styles": styles}
