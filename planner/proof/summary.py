"""A proof's summary, and its folder. That has a level like any results, so that its witness can be checked."""

from collections.abc import Iterator, Mapping
from os import PathLike
from pathlib import Path

from stealthlab.engine.level.director_parts import director_keys
from stealthlab.engine.level.file import LevelFile
from stealthlab.engine.play.playthrough import Playthrough, Playthroughs
from stealthlab.planner.proof.answers import Proof
from stealthlab.planner.results.files import PLAYTHROUGHS
from stealthlab.planner.results.folder import write_folder
from stealthlab.planner.results.risk import risks_of
from stealthlab.planner.results.saving import json_lines, results_contents
from stealthlab.planner.results.summary import RESULTS_FORMAT, Summary, rounded

SAFEST = "safest.jsonl"
FILES = PLAYTHROUGHS, SAFEST


def summarize_proof(proof: Proof) -> Summary:
    level, world, walk = proof.occupancy.level, proof.occupancy.world, proof.occupancy.walks.shortest
    names, slack, doubt = level.enemy_names, proof.slack, proof.doubt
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
        "legs": [
            {
                "from": leg.after,
                "to": leg.until,
                "start": rounded(leg.begins),
                "end": rounded(leg.ends),
                "slack": rounded(leg.seconds),
                "unwatched": leg.unwatched,
                "slack_exhaustive": leg.unwatched,
            }
            for leg in (slack.legs if slack else ())
        ],
        "mission": level.is_mission,
        "out_of_reach": list(proof.out_of_reach),
        "dead_ends": [
            {
                "steps": [{"do": step.do, "what": step.what, "at": [*map(rounded, step.at)]} for step in end.steps],
                "out_of_reach": list(end.out_of_reach),
            }
            for end in proof.dead_ends.found
        ],
        "dead_ends_exhaustive": proof.dead_ends.exhaustive,
        "seconds": rounded(proof.seconds),
    }


def save_proof(
    folder: str | PathLike[str], level_file: LevelFile, proof: Proof, extra: Mapping[str, bytes] | None = None
) -> None:
    """`extra` holds more files by name, such as pictures."""

    def lines(run: Playthrough | None) -> Iterator[bytes]:
        runs = run.alone() if run else Playthroughs.joined([])
        return json_lines(runs, risks_of(proof.occupancy, runs), level_file.level)

    files = {PLAYTHROUGHS: lines(proof.witness), SAFEST: lines(proof.slack.route if proof.slack else None)}
    write_folder(*results_contents(Path(folder), level_file, summarize_proof(proof), files, extra or {}))
