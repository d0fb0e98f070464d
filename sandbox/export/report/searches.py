"""The report on an analysis: the proof, the routes, the heat maps and the tables."""

from collections.abc import Iterator, Sequence

from stealthlab.planner.proof.answers import Stealth
from stealthlab.planner.results.summary import Summary
from stealthlab.sandbox.draw.overlays.routes import route_colour
from stealthlab.sandbox.draw.scene import Painter, Scene
from stealthlab.sandbox.export.report.page import Figures, Section, Statement, Swatch, Table, Tone, page
from stealthlab.sandbox.export.report.pictures import heat_gallery, scene_picture
from stealthlab.sandbox.wording import (
    ENEMY_HEADINGS,
    budget_finding,
    counted,
    enemy_row,
    figure,
    level_findings,
    percent,
    risk_finding,
    search_findings,
    settings_line,
    some_of,
    unplayed_line,
    why_no_path,
)
from stealthlab.sandbox.wording.proof import TIGHT_HEADINGS, slack_line, tight_rows, verdict_detail, verdict_title
from stealthlab.sandbox.wording.routes import (
    RISK_NOTE,
    ROUTE_HEADINGS,
    ROUTE_NUMBERS,
    bypass_lines,
    route_row,
    routes_line,
    variety_line,
)

VERDICT_TONES = {Stealth.POSSIBLE: Tone.GOOD, Stealth.IMPOSSIBLE: Tone.BAD, Stealth.UNDECIDED: Tone.WARNING}
PROOF_CAPTIONS = {
    Stealth.POSSIBLE: "Blue is how far the search for an unseen way spread. Green is the safest route.",
    Stealth.IMPOSSIBLE: "Blue is everywhere that a player could get to unseen. It stops at the red edge.",
    Stealth.UNDECIDED: "Blue is where a player may get to unseen.",
}
ROUTES_CAPTION = "Each route's typical playthrough, as wide as its share, over others that take it."
SEARCH_NOTE = (
    "These describe the planner more than the level. Intervals cover the chance in a batch of searches, not the gap "
    "between searches and people."
)


def searches_report(
    painter: Painter, searched: tuple[Summary, list[Scene]], proof: tuple[Summary, Scene], routes: tuple[Summary, Scene]
) -> bytes:
    """Each part is a summary with what shows it. For the searches, that is their heat maps."""
    summary, heat = searched
    grid = "horizon {horizon:g} s, cells of {cell:g} m".format(**summary["grid"])
    findings = [*_of_the_proof(proof[0]), *_of_the_playthroughs(summary, routes[0]), *_of_the_enemies(summary)]
    findings[:0] = unplayed_statements(summary)
    played = [*level_findings(summary), risk_finding(summary)] if summary["successes"] else []
    guards = sorted((enemy for enemy in summary["enemies"] if not enemy["alarm"]), key=lambda e: -e["fights_tried"])
    packs = [
        ("At ({:g}, {:g})".format(*pack.at), percent(row["taken"]["share"]))
        for pack, row in zip(painter.level.health_packs, summary["packs"], strict=True)
    ]
    sections = [
        _proof_section(painter, *proof),
        _routes_section(painter, *routes),
        Section("Heat maps", [heat_gallery(painter, heat)]),
        Section("Playthroughs", [Figures(played)]),
        Section("Enemies", [Table(ENEMY_HEADINGS, [*map(enemy_row, guards)], (1, 2, 3))]),
        Section("Health packs", [Table(("Pack", "Taken in"), packs if played else [], [1])]),
        Section("The search", [SEARCH_NOTE, Figures([*search_findings(summary), budget_finding(summary)])]),
    ]
    return page(summary["level"], f"{settings_line(summary)}; {grid}", findings, sections)


def unplayed_statements(summary: Summary) -> list[Statement]:
    return [Statement("Bear in mind", line, Tone.WARNING)] if (line := unplayed_line(summary["unplayed"])) else []


def _of_the_proof(proof: Summary) -> Iterator[Statement]:
    yield Statement(f"{verdict_title(proof)}.", verdict_detail(proof), VERDICT_TONES[proof["stealth"]])
    if line := slack_line(proof):
        tightest = "The tightest place, at ({1}), is safe for {2}, until {4} closes it."
        yield Statement(line, "".join(tightest.format(*row) for row in tight_rows(proof)[:1]))


def _of_the_playthroughs(summary: Summary, routes: Summary) -> Iterator[Statement]:
    if not summary["successes"]:
        yield Statement("No search reached the goal.", why_no_path(summary) or "", Tone.WARNING)
        return
    for line in bypass_lines(routes):
        headline, _, detail = line.partition(": ")
        yield Statement(f"{headline}.", detail, Tone.WARNING)
    yield Statement(routes_line(routes), variety_line(routes))
    time, lost = figure(summary["completion_time"]["median"], "s"), summary["health_lost"]["median"]
    reached = f"{summary['successes']:,} of {counted(summary['searches'], 'search', 'searches')} reached the goal"
    yield Statement(
        f"The median playthrough takes {time}, and loses {figure(lost) if lost else 'no'} health.",
        f"{reached}, and {percent(summary['never_seen']['share'])} of those went unseen.",
    )


def _of_the_enemies(summary: Summary) -> Iterator[Statement]:
    guards = [enemy for enemy in summary["enemies"] if not enemy["alarm"]]
    worst = max(guards, key=lambda guard: guard["fights_lost"], default=None)
    if worst and worst["fights_lost"]:
        lost = f"lost {percent(worst['share_lost'])} of the {counted(worst['fights_tried'], 'fight')} that they tried"
        yield Statement(f"The enemy who wins the most fights is {worst['name']}.", f"The searches {lost} with it.")
    idle = [guard["name"] for guard in guards if not guard["fights_tried"]]
    if 0 < len(idle) < len(guards):
        yield Statement(f"No search ever fought {some_of(idle)}.", "The guards command tells whether that matters.")


def _proof_section(painter: Painter, proof: Summary, scene: Scene) -> Section:
    rows = tight_rows(proof)
    caption = PROOF_CAPTIONS[proof["stealth"]] + " The numbers mark its tightest places." * bool(rows)
    return Section("Stealth", [scene_picture(painter, scene, caption), Table(TIGHT_HEADINGS, rows, (2, 3))])


def _routes_section(painter: Painter, routes: Summary, scene: Scene) -> Section:
    rows: list[Sequence[str | Swatch]]
    rows = [(Swatch(name, route_colour(i)), *rest) for i, (name, *rest) in enumerate(map(route_row, routes["routes"]))]
    blocks = scene_picture(painter, scene, ROUTES_CAPTION), Table(ROUTE_HEADINGS, rows, ROUTE_NUMBERS), RISK_NOTE
    return Section("Routes", blocks if rows else ())
