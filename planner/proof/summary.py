"""A proof's summary, and its folder. That has a level like any results, so that its witness can be checked."""

from collections.abc import Iterator, Mapping
from os import PathLike
from pathlib import Path

from stealthlab.engine.level.director_parts import director_keys
from stealthlab.engine.level.file import LevelFile
from stealthlab.engine.play.playthrough import Playthrough, Playthroughs
from stealthlab.planner.proof.answers import Proof, Solution
from stealthlab.planner.results.files import PLAYTHROUGHS
from stealthlab.planner.results.folder import write_folder
from stealthlab.planner.results.risk import risks_of
from stealthlab.planner.results.saving import json_lines, results_contents
from stealthlab.planner.results.summary import RESULTS_FORMAT, Summary, rounded

SAFEST, FEWEST, CLEAN = "safest.jsonl", "fewest.jsonl", "clean.jsonl"
FILES = PLAYTHROUGHS, SAFEST, FEWEST, CLEAN


def _rung(proof: Proof) -> Summary:
    """What there is to say of either."""
    names, slack, doubt = proof.occupancy.level.enemy_names, proof.slack, proof.doubt
    return {
        "reason": proof.reason,
        "blockers": [names[enemy] for enemy in proof.blockers],
        "doubt": doubt
        and {
            "cause": doubt.cause,
            "at": doubt.at and [*map(rounded, doubt.at)],
            "enemies": [names[enemy] for enemy in doubt.enemies],
            "closed_until": rounded(doubt.closed_until),
        },
        "fastest": rounded(proof.witness.duration) if proof.witness else None,
        "slack": rounded(slack.seconds) if slack else None,
        "unwatched": slack.unwatched if slack else None,
        "slack_exhaustive": slack.exhaustive if slack else None,
    }


def _solution(solution: Solution) -> Summary:
    steps = [
        {"do": move.do, "what": move.what or None, "at": [*map(rounded, move.at)]}
        | {"time": rounded(move.time), "draws": list(move.draws)}
        for move in solution.moves
    ]
    counts = {"takedowns": solution.takedowns, "stones": solution.stones}
    return counts | {"seconds": rounded(solution.run.duration), "steps": steps}


def summarize_proof(proof: Proof) -> Summary:
    level, world, walk = proof.occupancy.level, proof.occupancy.world, proof.occupancy.walks.shortest
    names, slack = level.enemy_names, proof.slack
    return {
        "format": RESULTS_FORMAT,
        "level": level.name,
        "level_fingerprint": level.fingerprint,
        "unplayed": director_keys(level),
        "grid": {"cell": level.grid.cell, "tick": world.tick, "horizon": world.horizon},
        "time_limit": level.grid.horizon,
        "sweep_cell": rounded(proof.front.cell) if proof.front else None,
        "stealth": proof.stealth,
        **_rung(proof),
        "slack_rung": "stealth",
        "verbs": world.has_verbs,
        "clean": proof.clean,
        "clean_rung": _rung(proof.clean_rung or proof),
        "takedowns": proof.fewest[0].takedowns if proof.fewest else None,
        "stones": proof.fewest[0].stones if proof.fewest else None,
        "fewest": [*map(_solution, proof.fewest)],
        "needed": list(proof.needed),
        "starts_in_sight": proof.starts_in_sight,
        "shortest_walk": None if walk is None else rounded(walk / level.player.speed),
        "successes": int(proof.witness is not None),  # lines of playthroughs.jsonl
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
                "after_lure": leg.after_lure,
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

    def lines(*some: Playthrough | None) -> Iterator[bytes]:
        runs = Playthroughs.joined([run.alone() for run in some if run])
        return json_lines(runs, risks_of(proof.occupancy, runs), level_file.level)

    files = {PLAYTHROUGHS: lines(proof.witness), SAFEST: lines(proof.slack.route if proof.slack else None)}
    files |= {FEWEST: lines(*(each.run for each in proof.fewest)), CLEAN: lines((proof.clean_rung or proof).witness)}
    write_folder(*results_contents(Path(folder), level_file, summarize_proof(proof), files, extra or {}))
