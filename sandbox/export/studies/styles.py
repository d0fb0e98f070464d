"""The report on a level played in every style."""

from collections.abc import Mapping
from pathlib import Path

from stealthlab.planner.results.analysis import Analysis
from stealthlab.planner.results.heat import Heat, HeatMaps
from stealthlab.planner.results.summary import Summary
from stealthlab.planner.search.styles import DESCRIPTIONS
from stealthlab.sandbox.draw.overlays.cells import heat_layer
from stealthlab.sandbox.draw.scene import Overlay, Painter, Scene
from stealthlab.sandbox.export.report.page import Gallery, Section, Statement, Table, page
from stealthlab.sandbox.export.report.pictures import HALF_WIDTH, scene_picture
from stealthlab.sandbox.export.report.searches import VERDICT_TONES, unplayed_statements
from stealthlab.sandbox.wording.proof import slack_line, verdict_detail, verdict_title
from stealthlab.sandbox.wording.studies.rows import STYLES_NOTE, style_findings, style_rows, styles_line


def styles_report(analyses: Mapping[str, Analysis], summary: Summary, folder: Path) -> bytes:
    """`summary` has a proof, and `folder` is the level's."""
    proof, (headings, *rows) = summary["proof"], style_rows(summary)
    detail = f"{verdict_detail(proof)} {slack_line(proof)}"
    findings = unplayed_statements(summary)
    findings += [Statement(f"{verdict_title(proof)}.", detail, VERDICT_TONES[proof["stealth"]])]
    findings += map(Statement, style_findings(summary))
    maps = {style: HeatMaps(analysis) for style, analysis in analyses.items() if len(analysis.batch.playthroughs)}
    top = max((heat_layer(each, Heat.MOVEMENT).top for each in maps.values()), default=None)
    painter, pictures = Painter(next(iter(analyses.values())).level, folder), []
    for style, each in maps.items():
        heat = (heat_layer(each, Heat.MOVEMENT, top=top),)
        scene = Scene(analyses[style].occupancy, heat=heat, overlays=frozenset([Overlay.ROUTES, Overlay.CONES]))
        pictures.append(scene_picture(painter, scene, f"{style}: {DESCRIPTIONS[style]}", HALF_WIDTH))
    sections = [
        Section("Where each style goes", ["All on one scale." * bool(pictures), Gallery(pictures)]),
        Section("Figures", [STYLES_NOTE, Table(headings, rows, range(1, len(headings)))]),
    ]
    return page(summary["level"], styles_line(summary), findings, sections)
