"""`stealthlab LEVEL`, with no command."""

from pathlib import Path

from stealthlab.assets import DEFAULT_LEVEL
from stealthlab.engine.errors import InputError
from stealthlab.sandbox.cli.options import USUAL, SearchOptions


def window(
    level: str = DEFAULT_LEVEL,
    /,
    *,
    options: SearchOptions = USUAL,
    play: bool = False,
) -> None:
    """Open the window.

    Args:
        level: What the window opens: a level file, a map, a bundled level's name, or a folder of saved results.
        play: Open in play mode, so that a playtester sees nothing of the results first.
    """
    settings = options.settings()
    from stealthlab.planner.proof.summary import summarize_proof
    from stealthlab.planner.results.summary import summarize
    from stealthlab.sandbox.cli.analysis import analysed, analyze_and_report, proved
    from stealthlab.sandbox.cli.feedback import NO_DISPLAY, opened, remark
    from stealthlab.sandbox.cli.report import print_report, print_saved_runs
    from stealthlab.sandbox.window.app import has_display, run_window

    can_show = has_display()
    source = opened(level, any_map=can_show and not play)
    if can_show:
        run_window(source, settings, options.workers, begin=lambda state: state.start_playing() if play else None)
    elif play:
        raise InputError(f"{NO_DISPLAY}, so the level cannot be played")
    elif source.results and source.holds_runs:
        print_saved_runs(source.results)
    elif source.results:
        remark(f"{NO_DISPLAY}. The pictures of these results are in {source.results}.")
        analysis = analysed(source, settings, options.workers)
        print_report(summarize(analysis), summarize_proof(proved(source, analysis, with_slack=False)))
    else:
        out = Path(f"{source.name}-results")
        remark(f"{NO_DISPLAY}, so the pictures will go in {out}.")
        analyze_and_report(source, settings, options.workers, out, as_json=False)
