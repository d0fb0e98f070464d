"""The caption of a proof's picture."""

from stealthlab.planner.proof.prove import prove
from stealthlab.sandbox.export.answers import proof_caption
from tests import scenes


def test_the_caption_gives_the_time_of_the_route_that_is_drawn():
    beam = {"at": (10, 1), "fov": 20, "range": 7, "turn_speed": 60, "patrol": [{"face": f} for f in (120, 240, 0)]}
    proof = prove(scenes.level_file(scenes.room((20, 14), (1, 2), (19, 2), enemies=[beam])).level)
    safest, fastest = (f"{way.duration:.1f} s" for way in (proof.slack.route, proof.witness))
    assert f"safest route found, which takes {safest}" in proof_caption(proof) and fastest not in proof_caption(proof)
