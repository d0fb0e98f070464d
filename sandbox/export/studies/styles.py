"""The report on a level played in every style."""

from collections.abc import Mapping
from pathlib import Path

from stealthlab.planner.proof.prove import prove_analysed
from stealthlab.planner.proof.summary import summarize_proof
from stealthlab.planner.results.analysis import Analysis
from stealthlab.planner.results.files import analysis_contents
from stealthlab.planner.results.folder import Contents, write_folders
from stealthlab.planner.results.heat import Heat, HeatMaps
from stealthlab.planner.results.saving import check_kind, summary_json
from stealthlab.planner.results.summary import Summary
from stealthlab.planner.routes.routes import routes_of
from stealthlab.planner.studies.styles import summarize_styles
from stealthlab.planner.styles import DESCRIPTIONS
from stealthlab.sandbox.draw.overlays.cells import heat_layer
from stealthlab.sandbox.draw.scene import Overlay, Painter, Scene
from stealthlab.sandbox.export.answers import answer_files
from stealthlab.sandbox.export.report.analysis import VERDICT_TONES, unplayed_statements
from stealthlab.sandbox.export.report.page import REPORT, Gallery, Section, Statement, Table, page
from stealthlab.sandbox.export.report.pictures import HALF_WIDTH, scene_picture
from stealthlab.sandbox.sources import Source
from stealthlab.sandbox.wording.attempts import NOT_VALIDATED, SEARCHES_TITLE, outcome_line
from stealthlab.sandbox.wording.proof import ladder_lines, slack_line, verdict_detail, verdict_title
from stealthlab.sandbox.wording.studies.rows import STYLES_NOTE, style_findings, style_rows, styles_line

SUMMARY = "styles.json"


def save_styles(out: Path, source: Source, analyses: Mapping[str, Analysis]) -> Summary:
    """Write a folder of results for each style, and the report on them all. Returns the summary, with its proof."""
    check_kind(out, None)
    with source.placing_refusals():
        proof, folders = prove_analysed(*analyses.values()), []
        summary = summarize_styles(analyses, summarize_proof(proof))
        for style, analysis in analyses.items():
            own = {key: value for key, value in summary["styles"][style].items() if key != "figures"}
            files = answer_files(own, proof, routes_of(analysis), source, out / style)
            folders.append(analysis_contents(out / style, source.level_file, analysis, files, own))
    report = styles_report(analyses, summary, source.folder)
    write_folders([*folders, Contents(out, {REPORT: [report], SUMMARY: [summary_json(summary).encode()]}, {})])
    return summary


def styles_report(analyses: Mapping[str, Analysis], summary: Summary, folder: Path) -> bytes:
    """`summary` has a proof, and `folder` is the level's."""
    proof, (headings, *rows) = summary["proof"], style_rows(summary)
    detail = " ".join([verdict_detail(proof), slack_line(proof), *ladder_lines(proof)])
    findings = unplayed_statements(summary)
    findings += [Statement(f"{verdict_title(proof)}.", detail, VERDICT_TONES[proof["stealth"]])]
    if played := summary["attempts"]:
        findings.append(Statement(outcome_line(played), NOT_VALIDATED))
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
        Section(SEARCHES_TITLE, [STYLES_NOTE, Table(headings, rows, range(1, len(headings)))]),
    ]
    return page(summary["level"], styles_line(summary), findings, sections)
