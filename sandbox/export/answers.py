"""All that `--out` adds to the results of an analysis: heat maps, the proof, the routes, and the report on them."""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path

from stealthlab.engine.play.playthrough import Playthroughs
from stealthlab.planner.proof.answers import Proof, Stealth
from stealthlab.planner.proof.summary import save_proof, summarize_proof
from stealthlab.planner.results.analysis import Analysis
from stealthlab.planner.results.folder import manifest_of
from stealthlab.planner.results.heat import AttemptHeat, AttemptMaps, Heat, HeatMaps, maps_of
from stealthlab.planner.results.saving import HEAT_TABLE, heat_csv, summary_json
from stealthlab.planner.results.summary import Summary
from stealthlab.planner.routes.routes import Routes, summarize_routes
from stealthlab.sandbox.draw.overlays.cells import HeatLayer, heat_layer
from stealthlab.sandbox.draw.overlays.proof import ProofAnswer
from stealthlab.sandbox.draw.overlays.routes import RoutesAnswer
from stealthlab.sandbox.draw.scene import Overlay, Painter, Scene
from stealthlab.sandbox.export.picture import WIDTH, Renderer, png_of
from stealthlab.sandbox.export.report.analysis import analysis_report
from stealthlab.sandbox.export.report.page import REPORT
from stealthlab.sandbox.sources import Source
from stealthlab.sandbox.wording import settings_line, why_no_path
from stealthlab.sandbox.wording.attempts import attempts_line
from stealthlab.sandbox.wording.heat import heat_meaning
from stealthlab.sandbox.wording.proof import (
    clean_title,
    fewest_line,
    order_caption,
    slack_figure,
    verdict_line,
    verdict_title,
)
from stealthlab.sandbox.wording.routes import routes_line

HEAT_PICTURES = tuple(f"{kind}.png" for kind in (*Heat, *AttemptHeat))
PROOF, PROOF_PICTURE, ROUTES, ROUTES_PICTURE = "proof.json", "proof.png", "routes.json", "routes.png"
ANSWER_FILES = (*HEAT_PICTURES, HEAT_TABLE, PROOF, PROOF_PICTURE, ROUTES, ROUTES_PICTURE, REPORT)


def answer_files(summary: Summary, proof: Proof, found: Routes, source: Source, out: Path) -> dict[str, bytes]:
    """By name. `out` is where they will go."""
    analysis, proved, routes = found.analysis, summarize_proof(proof), summarize_routes(found)
    painter, settings, cell = Painter(analysis.level, source.folder), settings_line(summary), analysis.level.grid.cell
    files, heat, renderer = {}, [], Renderer(painter, WIDTH, None, legends=1)
    for layer, origin, if_empty in _heat_layers(analysis, summary, out):
        overlays = frozenset([Overlay.ROUTES] if layer.kind == Heat.EXPOSURE else [Overlay.ROUTES, Overlay.CONES])
        heat.append(Scene(analysis.occupancy, heat=(layer,), overlays=overlays))
        caption = f"{heat_meaning(layer.kind, analysis.level)}. {origin}; cells of {cell:g} m."
        files[f"{layer.kind}.png"] = png_of(renderer.image(heat[-1], (not layer.counts.any() and if_empty) or caption))

    renderer = Renderer(painter, WIDTH, None, legends=0)
    of_routes = Scene(analysis.occupancy, answer=RoutesAnswer(found))
    rings = " Red rings mark chokepoints." * bool(found.chokepoints)
    about_routes = f"{routes_line(routes)}{rings} {settings}." if found.routes else why_no_path(summary) or ""
    return files | {
        HEAT_TABLE: heat_csv({scene.heat[0].kind: scene.heat[0].counts for scene in heat}, cell, source.coordinates),
        PROOF: summary_json(proved).encode(),
        PROOF_PICTURE: proof_png(painter, proof),
        ROUTES: summary_json(routes).encode(),
        ROUTES_PICTURE: png_of(renderer.image(of_routes, about_routes)),
        REPORT: analysis_report(painter, (summary, heat), (proved, proof_scene(proof)), (routes, of_routes)),
    }


def _heat_layers(analysis: Analysis, summary: Summary, out: Path) -> Iterator[tuple[HeatLayer, str, str | None]]:
    """Each with its origin, and any reason to be empty. One that an earlier run left in `out` is always replaced."""
    maps, earlier, own = HeatMaps(analysis), manifest_of(out), maps_of(analysis.level, (*Heat, *AttemptHeat))
    due = [kind for kind in (*Heat, *AttemptHeat) if kind in own or f"{kind}.png" in earlier]
    yield from ((heat_layer(maps, kind), settings_line(summary), why_no_path(summary)) for kind in Heat if kind in due)
    played = AttemptMaps(
        analysis.level, analysis.attempts.playthroughs if analysis.attempts else Playthroughs.joined([])
    )
    origin = f"{attempts_line(summary['attempts'])}, seed {summary['seed']}" if analysis.attempts else "No attempts"
    yield from ((heat_layer(played, kind), origin, None) for kind in AttemptHeat if kind in due)


def proof_scene(proof: Proof) -> Scene:
    """Where no clean way is known, the order of play matters more than the tightest places."""
    with_moves = bool(proof.fewest) and proof.clean != Stealth.POSSIBLE
    return Scene(proof.occupancy, answer=ProofAnswer(proof, with_places=not with_moves, with_moves=with_moves))


def proof_caption(proof: Proof) -> str:
    """The route that is drawn is the safest, which may be much slower than the fastest."""
    summary = summarize_proof(proof)
    if fewest_line(summary):
        return f"{verdict_title(summary)}. {clean_title(summary)}. {order_caption(summary)}"
    if not proof.slack:
        return verdict_line(summary)
    route = f"Green is the safest route found, which takes {proof.slack.route.duration:.1f} s."
    places = " The numbers mark its tightest places." * bool(proof.slack.places)
    return f"{verdict_title(summary)}. {route} Slack: {slack_figure(summary)}.{places}"


def proof_png(painter: Painter, proof: Proof) -> bytes:
    return png_of(Renderer(painter, WIDTH, None, legends=0).image(proof_scene(proof), proof_caption(proof)))


def save_proof_with_picture(folder: str | PathLike[str], source: Source, proof: Proof) -> None:
    picture = proof_png(Painter(source.level_file.level, source.folder), proof)
    save_proof(folder, source.level_file, proof, {PROOF_PICTURE: picture})
