"""The paper's experiment on the bundled levels, as the tables of docs/paper.md: python -m tests.benchmarks.paper"""

from stealthlab.assets import bundled_levels
from stealthlab.engine.level.file import load_level
from stealthlab.planner.results.summary import summarize
from stealthlab.planner.run import analyze
from stealthlab.planner.settings import Settings

BOSS = ("boss-no-pack", "boss-far-pack", "boss-near-pack", "boss-four-packs")
SIMPLE = ("simple-weak-enemy", "simple-strong-enemy", "simple-frail-player")


def kills(summary, counts):
    return " / ".join(f"{100 * summary['kills'].get(count, 0) / summary['successes']:.0f}" for count in counts)


ROWS = {
    BOSS: {
        "1 / 2 / 3 / 4 kills, %": lambda summary: kills(summary, "1234"),
        "Paths of 1,500": lambda summary: f"{summary['successes']:,}",
        "Dead states": lambda summary: f"{summary['deaths']:,}",
        "Median time, s": lambda summary: f"{summary['completion_time']['median']:.0f}",
    },
    SIMPLE: {
        "0 / 1 kills, %": lambda summary: kills(summary, "01"),
        "Mean time, s": lambda summary: f"{summary['completion_time']['mean']:.0f}",
    },
}

if __name__ == "__main__":
    for names, rows in ROWS.items():
        print("\n" + ", ".join(names))
        for style in ("paper", "explorer"):
            levels = (load_level(bundled_levels()[name]).level for name in names)
            summaries = [summarize(analyze(level, Settings(style=style))) for level in levels]
            for label, cell in rows.items():
                print(f"| {label} | `{style}` | {' | '.join(map(cell, summaries))} |")
