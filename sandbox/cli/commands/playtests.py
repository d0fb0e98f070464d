"""`stealthlab playtests`."""

from typing import TYPE_CHECKING, Annotated, Literal

from stealthlab.planner.settings import Settings
from stealthlab.sandbox.cli.options import WHOLE, Json, OptionalPath, Seed, Workers, naming_options
from stealthlab.sandbox.cli.progress import working
from stealthlab.sandbox.cli.tables import console, print_figures, print_json, print_rows, print_title

if TYPE_CHECKING:
    from stealthlab.planner.results.summary import Summary


def playtests(
    level: str,
    /,
    *files: str,
    coordinates: Literal["source", "level", "unity", "unreal", "blender"] | None = None,
    attempts: Annotated[int, WHOLE] = Settings.attempts,
    seed: Seed = Settings.seed,
    workers: Workers = None,
    watch: bool = False,
    out: OptionalPath = None,
    json: Json = False,
) -> None:
    """Set real players' runs beside simulated ones, and find the skill that fits best.

    Args:
        level: A level file, a map, or a bundled level's name.
        files: Telemetry as CSV, attempts from play mode, or folders of them. By default, those kept here.
        coordinates: What telemetry's places are in. By default a map's or a scene's own, or else the level's metres.
        attempts: How many simulated attempts to set beside them. Half as many are played at each skill that is tried.
        watch: Then replay the real runs in the window.
        out: A folder for the figures, the maps and the report.
    """
    with naming_options(workers):
        settings = Settings(seed=seed, attempts=attempts)
    from stealthlab.engine.errors import InputError
    from stealthlab.planner.playtests.playtests import fit_playtests, summarize_playtests
    from stealthlab.sandbox.cli.feedback import NO_DISPLAY, compile_if_cold, opened_level, progress_bar, remark
    from stealthlab.sandbox.export.playtests import check_playtests_out, save_playtests
    from stealthlab.sandbox.kept_attempts import real_runs
    from stealthlab.sandbox.warmup import kernels_for
    from stealthlab.sandbox.window.app import has_display, run_window

    source = opened_level(level, "read its playtests")
    with working("Reading the runs"):
        real = real_runs(source, files, coordinates)
    if out:
        check_playtests_out(out, source)
    if watch and not has_display():
        raise InputError(f"{NO_DISPLAY}, so --watch cannot replay the runs; --out writes their maps")
    compile_if_cold(kernels_for(source.level_file.level))
    with progress_bar() as bar, source.placing_refusals():
        task = bar.add_task("Trying each skill", total=None)
        found = fit_playtests(
            source.level_file.level,
            real,
            settings,
            workers,
            lambda n, total: bar.update(task, completed=n, total=total),
        )
    if out:
        with working("Drawing the maps"):
            save_playtests(out, source, found)
    (print_json if json else _print)(summarize_playtests(found))
    if out:
        remark(f"The figures, the maps and report.html are in {out}.")
    if watch:
        fitted = Settings(seed=seed, attempts=attempts, skill=found.simulated.skill)
        run_window(source, fitted, workers, begin=lambda state: state.replay_playtests(real))


def _print(summary: "Summary") -> None:
    from stealthlab.sandbox.wording import playtests as words

    out = console()
    print_title(out, summary["level"], summary["unplayed"])
    out.print(words.runs_line(summary), end="\n\n")
    out.print(words.skill_line(summary["fit"]), style="bold")
    out.print(words.match_line(summary["fit"]))
    for line in words.caveats(summary):
        out.print(line, style="yellow")
    print_figures(out, words.figure_rows(summary))
    print_rows(out, words.match_rows(summary["fit"]), (1, 2))
    out.print(f"\n{words.FIGURES_NOTE} {words.OVERLAP_NOTE}", style="dim")
