"""Suspicion, sneaking, takedowns and noise in words, for what the window shows of one enemy or one moment."""

import math

from stealthlab.engine.arrays import Array
from stealthlab.engine.level.model import Enemy, Level, Player
from stealthlab.engine.rules.events import Event
from stealthlab.engine.rules.state import is_watching
from stealthlab.engine.rules.suspicion import meter_of
from stealthlab.engine.rules.verbs import stones_of
from stealthlab.engine.rules.world import BACK, LATE, World, column_for
from stealthlab.planner.results.verbs import has_stones
from stealthlab.sandbox.wording import MOST_NAMES, figure, percent

REACTIONS = {"walk": "Goes to look into a disturbance", "turn": "Only turns to a disturbance", "never": "Never reacts"}


def verb_words(kind: int, enemy: int, level: Level) -> str:
    """Of a TAKEDOWN or a THROW."""
    return f"take down {level.enemy_names[enemy]}" if kind == Event.TAKEDOWN else "throw a stone"


def senses_lines(enemy: Enemy, player: Player) -> list[str]:
    """On a level with verbs."""
    near, far = (figure(seconds, "s") for seconds in enemy.notice)
    lines = [f"Sees a sneaking player to {figure(enemy.sneaking_range, 'm')}"] * (enemy.sneaking_range != enemy.range)
    lines += [f"Hears running within {figure(enemy.hearing, 'm')}"] * bool(enemy.hearing)
    lines += [f"Is sure after {near}" + f" up close, and {far} far off" * (near != far)] * any(enemy.notice)
    lines += [REACTIONS[enemy.reacts]] * (not enemy.alarm) + ["Finds bodies"] * enemy.finds_bodies
    return lines + ["Cannot be taken down"] * (player.takedown is not None and not (enemy.takedown or enemy.alarm))


def means_lines(player: Player, stones: float) -> list[str]:
    """On a level with verbs, for a player who holds so many stones."""
    lines = [f"Sneaks at up to {figure(player.top_sneak_speed, 'm/s')}"]
    lines += [] if player.takedown is None else [f"A takedown takes {figure(player.takedown, 's')}"]
    throws = f"thrown up to {figure(player.throw_range, 'm')} and heard within {figure(player.stone_noise, 'm')}"
    return lines + [f"Stones: {figure(stones)}, {throws}"] * bool(stones or player.stones)


def lateness_words(world: World, row: Array, enemy: int, tick: int) -> str:
    """Empty for one who is on time."""
    back, late = (row[column_for(world, enemy) + column] * world.tick for column in (BACK, LATE))
    if not (late and is_watching(row, enemy)):
        return ""
    return f"on a detour until {back:.1f} s" if tick * world.tick < back else f"{late:.1f} s late"


def state_lines(world: World, row: Array, tick: int, level: Level) -> list[str]:
    """What a state's row holds of the verbs."""
    watching = [(enemy, name) for enemy, name in enumerate(level.enemy_names) if is_watching(row, enemy)]
    meter, whose = max(((meter_of(world, row, enemy, tick), name) for enemy, name in watching), default=(0, ""))
    late = [f"{name} is {words}" for enemy, name in watching if (words := lateness_words(world, row, enemy, tick))]
    lines = [f"Stones left: {stones_of(world, row)}"] * (has_stones(level) and level.player.stones < math.inf)
    return lines + [f"Highest meter: {percent(meter)} ({whose})"] * bool(meter) + late[:MOST_NAMES]
