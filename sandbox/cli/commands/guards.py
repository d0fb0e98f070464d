"""`stealthlab guards`."""

from typing import TYPE_CHECKING

from stealthlab.sandbox.cli.options import USUAL, Cluster, Json, SearchOptions, SkipProof
from stealthlab.sandbox.cli.tables import console, print_json, print_rows, print_title

if TYPE_CHECKING:
    from stealthlab.planner.studies.guards import Ranking


def guards(
    level: str,
    /,
    *,
    options: SearchOptions = USUAL,
    cluster: Cluster = None,
    skip_proof: SkipProof = False,
    json: Json = False,
) -> None:
    """Remove each enemy, pack, item, door and passage in turn, and rank them by what that changes.

    Args:
        level: A level file, a map, or a bundled level's name.
    """
    settings = options.settings()
    from stealthlab.planner.studies.guards import rank_guards, summarize_ranking
    from stealthlab.sandbox.cli.feedback import opened_level
    from stealthlab.sandbox.cli.study import options_for

    source = opened_level(level, "rank its guards")
    with options_for([source], options.workers, cluster, "Removing each in turn") as running:
        ranking = rank_guards(source.level_file.level, settings, running, with_proof=not skip_proof)
    if json:
        print_json(summarize_ranking(ranking))
    else:
        _print(ranking)


def _print(ranking: "Ranking") -> None:
    from stealthlab.engine.level.director_parts import director_keys
    from stealthlab.planner.studies.guards import Effect
    from stealthlab.sandbox.wording import percent
    from stealthlab.sandbox.wording.studies.guards import (
        idle_lines,
        removal_line,
        setting_line,
        standing_line,
        verdict_lines,
    )

    out = console()
    print_title(out, ranking.level.name, director_keys(ranking.level))
    out.print(setting_line(ranking), end="\n\n")
    if not ranking.removals:
        out.print("It has no enemies or packs to remove.")
        return
    if lines := verdict_lines(ranking):
        out.print(" ".join(lines), style="bold")
    out.print(standing_line(ranking))
    rows = [
        [
            str(rank),
            one.name,
            "{:.1f}, {:.1f}".format(*one.at),
            percent(one.difference.paths_changed),
            removal_line(one),
        ]
        for rank, one in enumerate(ranking.removals, 1)
        if one.effect in (Effect.VERDICT, Effect.CHANGE)
    ]
    if rows:
        print_rows(out, [["", "Without", "At", "Paths changed", "What changes, beyond noise"], *rows], (0, 3), labels=2)
    out.print("\n" + "\n".join(idle_lines(ranking)))
