"""Saving a proof. Its folder has a summary and a level like any results, so that its witness can be checked."""

from collections.abc import Iterator, Mapping
from os import PathLike
from pathlib import Path

from engine.level.file import LevelFile
from engine.playthrough import Playthrough, Playthroughs
from planner.proof.answers import Proof
from planner.proof.summary import summarize_proof
from planner.results.files import PLAYTHROUGHS
from planner.results.folder import write_folder
from planner.results.lines import json_lines
from planner.results.risk import risks_of
from planner.results.saving import results_contents

SAFEST = "safest.jsonl"
FILES = PLAYTHROUGHS, SAFEST


def save_proof(
    folder: str | PathLike[str], level_file: LevelFile, proof: Proof, extra: Mapping[str, bytes] | None = None
) -> None:
    """`extra` holds more files by name, such as pictures."""

    def lines(run: Playthrough | None) -> Iterator[bytes]:
        runs = run.alone() if run else Playthroughs.joined([])
        return json_lines(runs, risks_of(proof.occupancy, runs), level_file.level.enemy_names)

    files = {PLAYTHROUGHS: lines(proof.witness), SAFEST: lines(proof.slack.route if proof.slack else None)}
    write_folder(*results_contents(Path(folder), level_file, summarize_proof(proof), files, extra or {}))
