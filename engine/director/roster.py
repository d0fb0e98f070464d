"""The specials and bosses of a level: the paper's five, and its own. Rule 7."""

from typing import Any, NamedTuple

from stealthlab.engine.director.messages import BOSSES, Infected
from stealthlab.engine.level.actors import ABILITIES
from stealthlab.engine.level.director import DirectorParameters


class Kind(NamedTuple):
    ability: str
    is_boss: bool
    figures: dict[str, Any]  # by the keys of its table

    @property
    def hunts_as_boss(self) -> bool:
        """As a Tank does, and a Witch does not: there is no rest while it lives."""
        return self.is_boss and self.ability != "startle"


def roster_of(params: DirectorParameters) -> dict[str, Kind]:
    """By name. A level's own kind takes the figures that it leaves out from the built-in one with its ability."""
    roster: dict[str, Kind] = {
        Infected(name): Kind(ability, name in BOSSES, dict(getattr(params, name)))
        for ability, (name, _) in ABILITIES.items()
    }
    for own in params.infected:
        given = {key: value for key, value in own if value is not None} | {"first": own.first, "again": own.again}
        roster[own.name] = Kind(own.ability, own.role == "boss", roster[ABILITIES[own.ability][0]].figures | given)
    return roster


def title_of(kind: str) -> str:
    return kind[0].upper() + kind[1:]
