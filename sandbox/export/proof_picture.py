"""The picture of a proof, which `prove` and `analyze` both write."""

from stealthlab.planner.proof.answers import Proof
from stealthlab.planner.proof.summary import summarize_proof
from stealthlab.sandbox.draw.overlays.proof import ProofAnswer
from stealthlab.sandbox.draw.scene import Painter, Scene
from stealthlab.sandbox.export.picture import WIDTH, Renderer, png_of
from stealthlab.sandbox.wording.proof import slack_figure, verdict_line, verdict_title


def proof_scene(proof: Proof) -> Scene:
    return Scene(proof.occupancy, answer=ProofAnswer(proof))


def proof_caption(proof: Proof) -> str:
    """The route that is drawn is the safest, which may be much slower than the fastest."""
    summary = summarize_proof(proof)
    if not proof.slack:
        return verdict_line(summary)
    route = f"Green is the safest route found, which takes {proof.slack.route.duration:.1f} s."
    places = " The numbers mark its tightest places." * bool(proof.slack.places)
    return f"{verdict_title(summary)}. {route} Slack: {slack_figure(summary)}.{places}"


def proof_png(painter: Painter, proof: Proof) -> bytes:
    return png_of(Renderer(painter, WIDTH, None, legends=0).image(proof_scene(proof), proof_caption(proof)))
