"""All that `--out` adds to the results of searches: heat maps, the proof, the routes, and the report on them."""

from pathlib import Path

from planner.proof.answers import Proof
from planner.proof.summary import summarize_proof
from planner.results.heat import HeatMaps
from planner.results.heat_table import HEAT_TABLE, heat_csv
from planner.results.saving import summary_json
from planner.results.summary import Summary
from planner.routes.routes import Routes
from planner.routes.summary import summarize_routes
from sandbox.draw.overlays.proof import ProofAnswer
from sandbox.draw.overlays.routes import RoutesAnswer
from sandbox.draw.scene import Painter, Scene
from sandbox.export.picture import HEAT_PICTURES, WIDTH, Easel, heat_pictures, png_of
from sandbox.export.report.page import REPORT
from sandbox.export.report.searches import PROOF_PICTURE, ROUTES_PICTURE, searches_report
from sandbox.proof_wording import verdict_line
from sandbox.route_wording import routes_line
from sandbox.wording import settings_line, why_no_path

PROOF, ROUTES = "proof.json", "routes.json"
ANSWER_FILES = (*HEAT_PICTURES, HEAT_TABLE, PROOF, PROOF_PICTURE, ROUTES, ROUTES_PICTURE, REPORT)


def answer_files(summary: Summary, proof: Proof, found: Routes, folder: Path) -> dict[str, bytes]:
    """By name. `folder` is the level's."""
    analysis, proved, routes = found.analysis, summarize_proof(proof), summarize_routes(found)
    painter, maps = Painter(analysis.level, folder), HeatMaps(analysis)
    pictures, counts = heat_pictures(maps, summary, painter)
    easel = Easel(painter, WIDTH, None, legends=0)
    about_routes = f"{routes_line(routes)} {settings_line(summary)}." if found.routes else why_no_path(summary) or ""
    for name, answer, caption in (
        (PROOF_PICTURE, ProofAnswer(proof), verdict_line(proved)),
        (ROUTES_PICTURE, RoutesAnswer(found), about_routes),
    ):
        pictures[name] = png_of(easel.image(Scene(analysis.occupancy, answer=answer), caption))
    blank = {name for name, kind in HEAT_PICTURES.items() if not counts[kind].any()}
    return pictures | {
        HEAT_TABLE: b"".join(heat_csv(counts, analysis.level.grid.cell)),
        PROOF: summary_json(proved).encode(),
        ROUTES: summary_json(routes).encode(),
        REPORT: searches_report(summary, proved, routes, {name: pictures[name] for name in pictures.keys() - blank}),
    }
