"""What `stealthlab guards` does."""

import sys
from dataclasses import asdict

from stealthlab.engine.level.director_parts import director_keys
from stealthlab.planner.results.saving import summary_json
from stealthlab.planner.settings import Settings
from stealthlab.planner.studies.guards import Effect, Ranking, rank_guards, summarize_ranking
from stealthlab.sandbox.cli.feedback import opened_level
from stealthlab.sandbox.cli.report import print_title
from stealthlab.sandbox.cli.study import options_for, print_rows
from stealthlab.sandbox.cli.tables import console
from stealthlab.sandbox.wording import percent, settings_line
from stealthlab.sandbox.wording.studies.guards import idle_lines, removal_line, verdict_lines


def guards(
    target: str, settings: Settings, workers: int | None, cluster: str | None, with_proof: bool, as_json: bool
) -> None:
    source = opened_level(target, "rank its guards")
    with options_for([source], workers, cluster, "Removing each in turn") as options:
        ranking = rank_guards(source.level_file.level, settings, options, with_proof=with_proof)
    if as_json:
        sys.stdout.write(summary_json(summarize_ranking(ranking)))
    else:
        _print(ranking)


def _print(ranking: Ranking) -> None:
    out = console()
    print_title(out, ranking.level.name, director_keys(ranking.level))
    out.print(f"{settings_line(asdict(ranking.settings))}, horizon {ranking.grid.horizon:g} s", end="\n\n")
    if not ranking.removals:
        out.print("It has no enemies or packs to remove.")
        return
    if lines := verdict_lines(ranking):
        out.print(" ".join(lines), style="bold")
    if not ranking.measures.playthroughs:
        out.print("No search reaches the goal as the level stands, so little can be compared.", style="yellow")
    rows = [
        [
            str(rank),
            one.name,
            "{:.1f}, {:.1f}".format(*one.at),
            percent(one.difference.searches_changed),
            removal_line(one),
        ]
        for rank, one in enumerate(ranking.removals, 1)
        if one.effect in (Effect.VERDICT, Effect.CHANGE)
    ]
    if rows:
        print_rows(out, [["", "Without", "At", "Paths changed", "What changes, beyond noise"], *rows], (0, 3), labels=2)
    out.print("\n" + "\n".join(idle_lines(ranking)))
