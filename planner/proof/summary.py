"""A proof as its summary holds it."""

from stealthlab.engine.level.director_parts import director_keys
from stealthlab.planner.proof.answers import Proof
from stealthlab.planner.results.summary import RESULTS_FORMAT, Summary, rounded


def summarize_proof(proof: Proof) -> Summary:
    level, world, slack, walk = (
        proof.occupancy.level,
        proof.occupancy.world,
        proof.slack,
        proof.occupancy.walks.shortest,
    )
    names, doubt = level.enemy_names, proof.doubt
    return {
        "format": RESULTS_FORMAT,
        "level": level.name,
        "level_fingerprint": level.fingerprint,
        "unplayed": director_keys(level),
        "grid": {"cell": level.grid.cell, "tick": world.tick, "horizon": world.horizon},
        "time_limit": level.grid.horizon,
        "sweep_cell": rounded(proof.front.cell) if proof.front else None,
        "stealth": proof.stealth,
        "reason": proof.reason,
        "blockers": [names[enemy] for enemy in proof.blockers],
        "doubt": doubt
        and {
            "cause": doubt.cause,
            "at": doubt.at and [*map(rounded, doubt.at)],
            "enemies": [names[enemy] for enemy in doubt.enemies],
            "closed_until": rounded(doubt.closed_until),
        },
        "starts_in_sight": proof.starts_in_sight,
        "shortest_walk": None if walk is None else rounded(walk / level.player.speed),
        "successes": int(proof.witness is not None),  # lines of playthroughs.jsonl
        "fastest": rounded(proof.witness.duration) if proof.witness else None,
        "slack": rounded(slack.seconds) if slack else None,
        "unwatched": slack.unwatched if slack else None,
        "slack_exhaustive": slack.exhaustive if slack else None,
        "tight_places": [
            {
                "at": [*map(rounded, place.at)],
                "window": rounded(place.window),
                "opens": rounded(place.opens),
                "closes": rounded(place.closes),
                "enemy": names[place.enemy],
            }
            for place in (slack.places if slack else ())
        ],
        "seconds": rounded(proof.seconds),
    }
