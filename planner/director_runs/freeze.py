"""One run's population as a script, so that it can be played again as a level with no Director would play."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import tomlrt

from stealthlab.engine.errors import InputError
from stealthlab.engine.level import limits
from stealthlab.engine.level.draft import Draft, Put
from stealthlab.planner.director_runs.figures import RunRow
from stealthlab.planner.director_runs.tally import RunRecord
from stealthlab.planner.director_runs.variety import ambush_kind


def typical_run(rows: Sequence[RunRow]) -> int:
    """Of those that reach the safe room, the one with the median number of infected; or else the furthest."""
    survived = sorted((row.infected, run) for run, row in enumerate(rows) if row.outcome == "safe_room")
    return survived[len(survived) // 2][1] if survived else max(range(len(rows)), key=lambda run: rows[run].furthest)


def script_of(record: RunRecord) -> list[dict[str, Any]]:
    """Each cue is set off where the team then was. A mob keeps only those who came. An alarm calls its own."""
    times, furthest = record.samples["time"], np.maximum.accumulate(record.samples["progress"]).astype(int)
    cues: list[dict[str, Any]] = []
    mob: dict[str, Any] = {}
    holdout = None
    for event in record.events:
        if event["event"] == "holdout":
            holdout = event["t"]
        elif event["event"] == "spawn" and event["kind"] == "mob":
            mob["size"] += 1
        elif event["event"] == "spawn" or ambush_kind(event):
            flow = int(furthest[np.abs(times - event["t"]).argmin()])
            set_off = float(times[furthest.searchsorted(flow)]) if holdout is None else holdout
            cue = {"kind": event.get("kind", "mob"), "at": event["at"]}
            cue |= {"flow": flow} if holdout is None else {"holdout": True}
            cue |= {"wait": wait} if (wait := round(event["t"] - set_off, 1)) > 0 else {}
            if event["event"] == "mob":
                mob = cue = cue | {"size": 0}
            cues += [cue] * (event.get("cause") != "alarm")
    return [cue for cue in cues if cue.get("size") != 0]


def frozen_keys(record: RunRecord, spots: Sequence[tuple[float, float]]) -> tuple[list[Any], list[Any]]:
    """The script, and the loot spots that got an item, each with that item alone."""
    if len(script := script_of(record)) > limits.MOST_CUES:
        raise InputError(f"the run would make a script of {len(script):,} entries; the limit is {limits.MOST_CUES:,}")
    items = {event["spot"]: event["item"] for event in record.events if event["event"] == "loot"}
    return script, [{"at": list(spots[spot]), "items": [items[spot]]} for spot in sorted(items)]


def frozen_text(text: str, record: RunRecord, changes: Sequence[Put] = ()) -> str:
    """The level's own text, with the script and the loot put in."""
    draft = Draft(text)
    script, loot = frozen_keys(record, [spot.at for spot in draft.level.loot_spots])
    document = tomlrt.loads(draft.changed([*changes, Put(("loot_spots",), None), Put(("director", "script"), [])]).text)
    document["director"]["script"] = tomlrt.Array(script, multiline=True, indent=2)
    if loot:
        document["loot_spots"] = tomlrt.AoT(loot)
    return tomlrt.dumps(document)
