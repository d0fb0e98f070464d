"""What each heat map is called, and what it counts."""

from typing import NamedTuple

from stealthlab.engine.level.model import Level
from stealthlab.planner.director_runs.heat import RunHeat
from stealthlab.planner.results.heat import AttemptHeat, Heat


class HeatWords(NamedTuple):
    title: str
    unit: str
    meaning: str


HEAT_WORDS: dict[Heat | AttemptHeat | RunHeat, HeatWords] = {
    Heat.MOVEMENT: HeatWords("Movement", "playthroughs per cell", "How many playthroughs cross each cell"),
    Heat.PLAYER_DEATHS: HeatWords(
        "Deaths, alarms",
        "dead states per cell",
        "Where the player died or raised an alarm, in any branch",
    ),
    Heat.COMBAT: HeatWords("Combat", "fights begun per cell", "Where the player is first seen"),
    Heat.ENEMY_DEATHS: HeatWords("Enemy deaths", "kills per cell", "Where enemies fall"),
    Heat.TIME_SPENT: HeatWords(
        "Time spent", "seconds per cell, in all", "How long all playthroughs spend in each cell"
    ),
    Heat.EXPOSURE: HeatWords("Exposure", "share of time watched", "How much of the time each cell is watched"),
    Heat.TAKEDOWNS: HeatWords("Takedowns", "takedowns per cell", "Where the player takes a guard down"),
    Heat.NOISE: HeatWords("Noise", "noises per cell", "Where stones, items and fights make a noise"),
    AttemptHeat.MOVEMENT: HeatWords("Movement", "attempts per cell", "How many attempts cross each cell"),
    AttemptHeat.SPOTTED: HeatWords("First spotted", "attempts per cell", "Where attempts are first spotted"),
    AttemptHeat.ENDED: HeatWords("Ended", "attempts per cell", "Where attempts die, raise an alarm or give up"),
    AttemptHeat.WAITING: HeatWords("Waiting", "seconds per cell, in all", "How long attempts wait in each cell"),
    AttemptHeat.TAKEDOWNS: HeatWords("Takedowns", "takedowns per cell", "Where attempts take a guard down"),
    AttemptHeat.NOISE: HeatWords("Noise", "noises per cell", "Where attempts cause a noise"),
    RunHeat.MOVEMENT: HeatWords("Movement", "runs per cell", "In how many runs a survivor crosses each cell"),
    RunHeat.DAMAGE: HeatWords("Damage", "health lost per cell", "Where survivors are hurt"),
    RunHeat.DOWNS: HeatWords("Downs", "downs per cell", "Where survivors go down"),
    RunHeat.SPAWNS: HeatWords("Spawns", "infected per cell", "Where the infected appear"),
}


def heat_meaning(kind: Heat | AttemptHeat | RunHeat, level: Level) -> str:
    """For a map over all legs."""
    as_it_begins = ", with doors, cover and enemies as they are when play begins"
    return HEAT_WORDS[kind].meaning + as_it_begins * (kind == Heat.EXPOSURE and level.is_mission)
