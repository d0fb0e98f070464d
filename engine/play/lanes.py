"""What each enemy does over a playthrough, as spans of time."""

import math
from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.play.meters import played
from stealthlab.engine.play.playthrough import ROUNDING, Playthrough
from stealthlab.engine.play.replay import mission_at
from stealthlab.engine.rules.events import EVENT, Event, is_sighting
from stealthlab.engine.rules.facts import NO_CONDITION, ticks_in
from stealthlab.engine.rules.world import Layout


class Lanes(NamedTuple):
    changes: Array  # (n,) s from which each column of `there` holds; the first is 0
    there: Array  # (enemies, n) bool
    sees: Array  # (enemies,) s at which each spots the player; infinite if it never does
    fight_ends: Array  # (enemies,) s, likewise
    falls: Array  # (enemies,) s, likewise: at the end of its fight, or as it is taken down


def lanes_of(layout: Layout, run: Playthrough | None) -> Lanes:
    events, enemies, tick = run.events if run else np.empty(0, EVENT), layout.world.enemies, layout.world.tick
    sees, fight_ends, falls = np.full((3, len(enemies)), math.inf)
    seen, fights = events[is_sighting(events) & (events["subject"] >= 0)], events[events["kind"] == Event.FIGHT]
    spots, won, takedowns = (
        seen[seen["kind"] != Event.FIND],
        fights[fights["done"]],
        events[events["kind"] == Event.TAKEDOWN],
    )
    sees[spots["subject"]], fight_ends[fights["subject"]] = spots["start"], fights["end"]
    falls[won["subject"]], falls[takedowns["subject"]] = won["end"], takedowns["start"]
    ticks = {0}
    if (enemies["when"] != NO_CONDITION).any():
        ticks |= {round(start / tick) + 1 for start in (*seen["start"], *takedowns["start"])}
        ticks |= {math.ceil((end - ROUNDING) / tick) for end in events["end"][events["kind"] < Event.DETOUR]}
        for subject, end in events[events["kind"] == Event.USE][["subject", "end"]].tolist():
            if (lasts := layout.level.usables[subject].lasts) < math.inf:
                ticks.add(round(end / tick) + ticks_in(lasts, tick))
    there = [mission_at(layout, played(layout, events, now * tick)[0], now).enemies for now in sorted(ticks)]
    return Lanes(np.array(sorted(ticks)) * tick, np.transpose(there), sees, fight_ends, falls)
