"""Warnings of keys that can have no effect, since the level lacks what they depend on."""

from collections.abc import Iterator, Mapping
from typing import Any

from stealthlab.engine.level.mistakes import KeyPath, Mistake
from stealthlab.engine.level.model import Level

NO_METER = "its notice is 0, so it is sure of the player at once"
NO_TAKEDOWNS = "the player has no takedown time"


def unused_keys(level: Level, data: Mapping[str, Any]) -> Iterator[Mistake]:
    """`data` is the parsed file. Keys that an enemy takes from a type are passed over, since others may need them."""
    tables: list[tuple[KeyPath, Mapping[str, Any], Mapping[str, str]]] = [
        (("enemies", index), written, _of_enemy(level, index)) for index, written in enumerate(data.get("enemies", ()))
    ]
    if level.enemies:
        tables.insert(0, (("player",), data["player"], _of_player(level)))
    for path, written, causes in tables:
        for key, value in written.items():
            if causes.get(key) and (value or (key, path) == ("takedown", ("player",))) and value != "never":
                yield Mistake((*path, key), f"{key} has no effect, since {causes[key]}")


def _of_player(level: Level) -> dict[str, str]:
    """By key, why it would have no effect. Empty if it would have one."""
    player, guards = level.player, [enemy for enemy in level.enemies if not enemy.alarm]
    unheard = "no enemy reacts to a noise" * all(guard.reacts == "never" for guard in guards)
    no_stones = "the player has no stones, and no item gives any" * (
        not (player.stones or any(item.stones for item in level.items))
    )
    has_gaits = level.rewards_sneaking or any(enemy.sneaking_range > enemy.range for enemy in level.enemies)
    return {
        "sneak_speed": "no enemy has hearing or a sneak_range of its own, and no wall is low" * (not has_gaits),
        "takedown": "no enemy can be taken down" * (not any(guard.takedown for guard in guards)),
        "stones": unheard or "stone_noise is 0" * (not player.stone_noise),
        "throw_range": no_stones,
        "stone_noise": no_stones,
        "fight_noise": unheard if player.fights else "the player never fights",
    }


def _of_enemy(level: Level, index: int) -> dict[str, str]:
    """Likewise."""
    enemy, player = level.enemies[index], level.player
    no_meter = NO_METER * (not any(enemy.notice))
    stays = "an alarm never investigates" if enemy.alarm else "it has reacts = 'never'" * (enemy.reacts == "never")
    return {
        "forget": no_meter,
        "curious": stays or no_meter or "a full meter spots the player" * (enemy.curious == 1),
        "reacts": stays,
        "linger": stays,
        "hurry": stays or "it only turns" * (enemy.reacts == "turn"),
        "takedown": "an alarm cannot be taken down" if enemy.alarm else NO_TAKEDOWNS * (player.takedown is None),
        "finds_bodies": f"nobody can fall: {NO_TAKEDOWNS}, and never fights"
        * (player.takedown is None and not player.fights),
    }
