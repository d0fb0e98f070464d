"""The report on an analysis: the proof, then the attempts, then the ways that the searches found."""

from collections.abc import Iterator, Sequence

from stealthlab.planner.proof.answers import Stealth
from stealthlab.planner.results.heat import AttemptHeat
from stealthlab.planner.results.summary import Summary
from stealthlab.sandbox.draw.overlays.routes import route_colour
from stealthlab.sandbox.draw.scene import Painter, Scene
from stealthlab.sandbox.export.report.attempts import attempt_statements, attempts_section
from stealthlab.sandbox.export.report.page import Figures, Section, Statement, Swatch, Table, Tone, page
from stealthlab.sandbox.export.report.pictures import heat_gallery, scene_picture
from stealthlab.sandbox.wording import (
    ENEMY_HEADINGS,
    budget_finding,
    counted,
    enemy_row,
    level_findings,
    percent,
    risk_finding,
    search_findings,
    settings_line,
    unplayed_line,
    why_no_path,
)
from stealthlab.sandbox.wording.attempts import SEARCHES_NOTE, SEARCHES_TITLE, attempts_line
from stealthlab.sandbox.wording.mission import (
    ALERT_HEADINGS,
    MISSION_TITLE,
    STEP_HEADINGS,
    STEP_NOTE,
    alert_rows,
    failure_line,
    step_rows,
)
from stealthlab.sandbox.wording.proof import (
    LEG_HEADINGS,
    ORDER_HEADINGS,
    TIGHT_HEADINGS,
    clean_detail,
    clean_title,
    dead_end_lines,
    dead_ends_line,
    fewest_line,
    has_ladder,
    leg_rows,
    order_caption,
    order_rows,
    slack_line,
    tight_rows,
    verdict_detail,
    verdict_title,
)
from stealthlab.sandbox.wording.routes import (
    ROUTE_HEADINGS,
    ROUTE_NUMBERS,
    bypass_lines,
    chokepoints_line,
    figures_note,
    others_line,
    route_cells,
    route_description,
    routes_line,
)
from stealthlab.sandbox.wording.verb_figures import VERBS_NOTE, VERBS_TITLE, enemy_tables, verb_lines, verb_rows

VERDICT_TONES = {Stealth.POSSIBLE: Tone.GOOD, Stealth.IMPOSSIBLE: Tone.BAD, Stealth.UNDECIDED: Tone.WARNING}
PROOF_CAPTIONS = {
    Stealth.POSSIBLE: "Blue is how far the search for an unseen way spread. Green is the safest route.",
    Stealth.IMPOSSIBLE: "Blue is everywhere that a player could get to unseen. It stops at the red edge.",
    Stealth.UNDECIDED: "Blue is where a player may get to unseen.",
}
ROUTES_CAPTION = "Each route's typical playthrough, as wide as its share, over others. Red rings mark chokepoints."


def analysis_report(
    painter: Painter, analysed: tuple[Summary, list[Scene]], proof: tuple[Summary, Scene], routes: tuple[Summary, Scene]
) -> bytes:
    """Each part is a summary with what shows it. For the analysis, that is their heat maps."""
    summary, heat = analysed
    grid = "horizon {horizon:g} s, cells of {cell:g} m".format(**summary["grid"])
    attempts, of_attempts = (
        summary["attempts"],
        [scene for scene in heat if isinstance(scene.heat[0].kind, AttemptHeat)],
    )
    findings = [*unplayed_statements(summary), *_of_the_proof(proof[0])]
    findings += [*(attempt_statements(attempts) if attempts else ()), *_of_the_ways(summary, routes[0])]
    if summary["mission"] and (line := failure_line(summary["mission"])):
        findings.append(Statement(line, ""))
    if summary["verbs"] and attempts:
        findings.append(Statement(*verb_lines(summary["verbs"]["attempts"])))
    found = [*level_findings(summary), risk_finding(summary)] if summary["successes"] else []
    guards = sorted((enemy for enemy in summary["enemies"] if not enemy["alarm"]), key=lambda e: -e["fights_tried"])
    packs = [
        ("At ({:g}, {:g})".format(*pack.at), percent(row["taken"]["share"]))
        for pack, row in zip(painter.level.health_packs, summary["packs"], strict=True)
    ]
    ways = [
        _routes_section(painter, *routes),
        Section("Heat maps", [heat_gallery(painter, [scene for scene in heat if scene not in of_attempts])]),
        Section(f"Over the {counted(summary['successes'], 'way')} found", [Figures(found)]),
        Section("Fights", [Table(ENEMY_HEADINGS, [*map(enemy_row, guards)], (1, 2, 3))]),
        Section("Health packs", [Table(("Pack", "Taken in"), packs if found else [], [1])]),
        Section("The search itself", [Figures([*search_findings(summary), budget_finding(summary)])]),
    ]
    sections = [
        _proof_section(painter, *proof),
        *([attempts_section(painter, attempts, of_attempts)] if attempts else []),
        *([_mission_section(summary["mission"])] if summary["mission"] else []),
        *([_verbs_section(summary["verbs"])] if summary["verbs"] else []),
        Section(SEARCHES_TITLE, [SEARCHES_NOTE], ways),
    ]
    subtitle = [attempts_line(attempts)] if attempts else []
    return page(summary["level"], "; ".join([*subtitle, settings_line(summary), grid]), findings, sections)


def unplayed_statements(summary: Summary) -> list[Statement]:
    return [Statement("Bear in mind", line, Tone.WARNING)] if (line := unplayed_line(summary["unplayed"])) else []


def _of_the_proof(proof: Summary) -> Iterator[Statement]:
    yield Statement(f"{verdict_title(proof)}.", verdict_detail(proof), VERDICT_TONES[proof["stealth"]])
    if has_ladder(proof):
        yield Statement(f"{clean_title(proof)}.", f"{clean_detail(proof)} {fewest_line(proof)}".strip())
    if line := slack_line(proof):
        tightest = "The tightest place, at ({1}), is safe for {2}, until {4} closes it."
        yield Statement(line, "".join(tightest.format(*row) for row in tight_rows(proof)[:1]))
    if line := dead_ends_line(proof):
        is_clear = proof["dead_ends_exhaustive"] and not proof["dead_ends"]
        yield Statement(line, " ".join(dead_end_lines(proof)[:1]), Tone.GOOD if is_clear else Tone.WARNING)


def _of_the_ways(summary: Summary, routes: Summary) -> Iterator[Statement]:
    if not summary["successes"]:
        yield Statement("No search reached the goal.", why_no_path(summary) or "", Tone.WARNING)
        return
    for line in bypass_lines(routes):
        headline, _, detail = line.partition(": ")
        yield Statement(f"{headline}.", detail, Tone.WARNING)


def _mission_section(mission: Summary) -> Section:
    tables = Table(STEP_HEADINGS, step_rows(mission), range(1, 5)), Table(ALERT_HEADINGS, alert_rows(mission), (1, 2))
    return Section(MISSION_TITLE, [STEP_NOTE, *tables])


def _verbs_section(verbs: Summary) -> Section:
    tables = [
        Table(rows[0], rows[1:], range(1, len(rows[0]))) for rows in (verb_rows(verbs), *enemy_tables(verbs)) if rows
    ]
    return Section(VERBS_TITLE, [VERBS_NOTE * bool(tables), *tables])


def _proof_section(painter: Painter, proof: Summary, scene: Scene) -> Section:
    rows = tight_rows(proof)
    caption = PROOF_CAPTIONS[proof["stealth"]] + " The numbers mark its tightest places." * bool(rows)
    caption = order_caption(proof) if fewest_line(proof) else caption
    order = Table(ORDER_HEADINGS, order_rows(proof) if fewest_line(proof) else [], (1,))
    tables = order, Table(TIGHT_HEADINGS, rows, (2, 3)), Table(LEG_HEADINGS, leg_rows(proof), (1, 2))
    dead_ends = Table(("Dead end",), [(line,) for line in dead_end_lines(proof)], ())
    return Section("Stealth", [scene_picture(painter, scene, caption), *tables, dead_ends])


def _routes_section(painter: Painter, routes: Summary, scene: Scene) -> Section:
    if not routes["routes"]:
        return Section("Routes", ())
    told: list[Sequence[str | Swatch]] = []
    rows: list[Sequence[str | Swatch]] = []
    for index, route in enumerate(routes["routes"]):
        name, *figures = route_cells(route).values()
        told.append((Swatch(route["name"], route_colour(index)), route_description(route)))
        rows.append((Swatch(name, route_colour(index)), *figures))
    lead, picture = f"{routes_line(routes)} {chokepoints_line(routes)}", scene_picture(painter, scene, ROUTES_CAPTION)
    tables = Table(("Route", "The way that it goes"), told), Table(ROUTE_HEADINGS, rows, ROUTE_NUMBERS)
    return Section("Routes", [lead, picture, *tables, others_line(routes), figures_note(routes)])
