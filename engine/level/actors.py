"""The parameters of the Director's actors and guns, each a sub-table of `[director]`."""

from typing import Annotated, Literal, Self

from pydantic import Field, Strict, model_validator
from pydantic_core import PydanticCustomError

from stealthlab.engine.level import limits
from stealthlab.engine.level.fields import (
    Amount,
    Distance,
    Flag,
    Name,
    Number,
    Positive,
    Seconds,
    Share,
    Span,
    Table,
    about,
    by_difficulty,
)

Health = Annotated[Positive, about("At the start.")]
Speed = Annotated[Number, about("Top speed.", "m/s", ge=0, le=limits.MOST_ACTOR_SPEED)]
Damages = Annotated[tuple[Amount, Amount, Amount, Amount], by_difficulty]
Healths = Annotated[tuple[Positive, Positive, Positive, Positive], by_difficulty]
Rounds = Annotated[int, Strict(), Field(ge=1, le=limits.MOST_DIRECTOR_VALUE)]
Damage = Annotated[Amount, about("Of a shot.")]
Interval = Annotated[Seconds, about("Between shots.", "s", ge=0.01)]
Magazine = Annotated[Rounds, about("Shots between reloads.")]
Reload = Annotated[Seconds, about("To reload.", "s")]
Ammo = Annotated[Rounds, about("Spare shots, when full.")]
Ability = Literal["vomit", "tongue", "pounce", "punch", "startle"]
Appears = Annotated[Flag, about("Whether the Director spawns it.")]
First = Annotated[Span | None, about("Until it first appears. Left out, `first_special`.", "s")]
Again = Annotated[Span | None, about("From its death to its return. Left out, `next_special`.", "s")]
Lair = Literal["ahead", "high", "anywhere"]
Place = Annotated[Lair, about("`ahead` of the team and close, on `high` ground if it can, or `anywhere`.")]
Cards = Annotated[int, Strict(), about("How many cards it has in the deck of bosses.", ge=0, le=100)]


# fmt: off
class Survivor(Table):
    health: Health = 100.0
    speed: Annotated[Speed, about("Top speed.", "m/s", ge=0.5)] = 5.3
    limp_health: Annotated[Amount, about("Under this, a survivor limps.")] = 40.0
    limp_speed: Annotated[Speed, about("While limping.", "m/s", ge=0.5)] = 3.8
    down_health: Annotated[Positive, about("On going down.")] = 300.0
    bleed: Annotated[Amount, about("Lost while down.", "per s")] = 3.0
    fatal_down: Annotated[Rounds, about("This down, counted since the last kit, is death.")] = 3
    revive_time: Annotated[Seconds, about("To help a teammate up.", "s")] = 5.0
    revive_health: Annotated[Positive, about("Temporary health after that.")] = 30.0
    kit_time: Annotated[Seconds, about("To use a kit.", "s")] = 5.0
    kit_share: Annotated[Share, about("Of missing health that a kit restores.")] = 0.8
    pills_health: Annotated[Amount, about("Temporary health from pills.")] = 50.0
    drain: Annotated[Amount, about("Of temporary health.", "per s")] = 0.27
    shove_reach: Annotated[Distance, about("Of a shove.", "m")] = 1.9
    shove_interval: Annotated[Seconds, about("Between shoves.", "s")] = 0.7
    stagger: Annotated[Seconds, about("How long a shove stops an infected.", "s")] = 1.25
    spacing: Annotated[Distance, about("About how far bots keep behind their leader.", "m")] = 5.0
    regroup: Annotated[Distance, about("The leader waits for a bot this far away.", "m", ge=2)] = 15.0
    scavenge: Annotated[Distance, about("How far from the team a bot goes for loot.", "m")] = 19.0
    skill_spread: Annotated[Share, about("How far teams differ in skill: a standard deviation, at skill 0.5.")] = 0.2


class Pistol(Table):
    damage: Damage = 36.0
    interval: Interval = 0.175
    magazine: Magazine = 15
    reload: Reload = 1.7


class Smg(Table):
    damage: Damage = 20.0
    interval: Interval = 0.0625
    magazine: Magazine = 50
    reload: Reload = 2.2
    ammo: Ammo = 480


class Rifle(Table):
    damage: Damage = 33.0
    interval: Interval = 0.0875
    magazine: Magazine = 50
    reload: Reload = 2.2
    ammo: Ammo = 360


class Common(Table):
    health: Health = 50.0
    speed: Speed = 6.35
    damage: Annotated[Damages, about("Of a hit, by difficulty.")] = (1.0, 2.0, 5.0, 20.0)
    interval: Annotated[Seconds, about("Between swings.", "s")] = 1.0
    idle_sight: Annotated[Distance, about("How far a wanderer sees.", "m")] = 12.7
    alert_sight: Annotated[Distance, about("How far the alerted see, and bots too.", "m")] = 38.0


class Hunter(Table):
    health: Health = 250.0
    speed: Speed = 7.6
    damage: Annotated[Damages, about("To the one that it holds, by difficulty.", "per s")] = (10.0, 10.0, 20.0, 30.0)
    reach: Annotated[Distance, about("Of its pounce.", "m")] = 12.7
    appears: Appears = True
    first: First = None
    again: Again = None
    place: Place = "anywhere"


class Smoker(Table):
    health: Health = 250.0
    speed: Speed = 5.3
    damage: Annotated[Damages, about("To the one that it holds, by difficulty.", "per s")] = (10.0, 10.0, 20.0, 30.0)
    reach: Annotated[Distance, about("Of its tongue.", "m")] = 19.0
    drag: Annotated[Speed, about("At which it drags.", "m/s")] = 4.4
    miss_wait: Annotated[Seconds, about("After its tongue misses.", "s")] = 15.0
    hit_wait: Annotated[Seconds, about("After its victim is freed.", "s")] = 20.0
    appears: Appears = True
    first: First = None
    again: Again = None
    place: Place = "high"


class Boomer(Table):
    health: Health = 50.0
    speed: Speed = 4.4
    reach: Annotated[Distance, about("Of its vomit.", "m")] = 7.6
    interval: Annotated[Seconds, about("Between vomits.", "s")] = 30.0
    burst: Annotated[Distance, about("How far it bursts when killed.", "m")] = 5.1
    marked_time: Annotated[Seconds, about("How long commons go for its victim.", "s")] = 20.0
    appears: Appears = True
    first: First = None
    again: Again = None
    place: Place = "ahead"


class Tank(Table):
    health: Annotated[Healths, about("By difficulty.")] = (3000.0, 4000.0, 8000.0, 8000.0)
    speed: Speed = 5.3
    damage: Annotated[Damages, about("Of a punch or a rock, by difficulty.")] = (24.0, 24.0, 33.0, 100.0)
    interval: Annotated[Seconds, about("Between punches.", "s")] = 1.5
    rock_interval: Annotated[Seconds, about("Between rocks.", "s")] = 5.0
    rock_gap: Annotated[Distance, about("It throws only from further than this.", "m")] = 6.35
    cards: Cards = 1


class Witch(Table):
    health: Health = 1000.0
    speed: Speed = 7.6
    crowding: Annotated[Distance, about("A survivor this near wakes her.", "m")] = 2.5
    cards: Cards = 1


# Each ability, with the name and the table of the infected that has it by nature.
ABILITIES: dict[str, tuple[str, type[Table]]] = {
    "vomit": ("boomer", Boomer),
    "tongue": ("smoker", Smoker),
    "pounce": ("hunter", Hunter),
    "punch": ("tank", Tank),
    "startle": ("witch", Witch),
}
ROLE_KEYS = {"special": {"appears", "first", "again", "place"}, "boss": {"cards"}}


class OwnInfected(Table):
    name: Annotated[Name, about("Unique. The log and the results call it this.")]
    ability: Annotated[Ability, about("`vomit`, `tongue`, `pounce`, `punch` or `startle`.")]
    role: Annotated[Literal["special", "boss"], about("A `special` has a timer, and a `boss` has cards.")] = "special"
    health: Annotated[Healths | None, about("By difficulty.")] = None
    speed: Annotated[Speed | None, about("Top speed.", "m/s")] = None
    damage: Annotated[Damages | None, about("For `tongue`, `pounce` and `punch`, by difficulty.")] = None
    reach: Annotated[Distance | None, about("For `vomit`, `tongue` and `pounce`.", "m")] = None
    interval: Annotated[Seconds | None, about("For `vomit` and `punch`.", "s")] = None
    burst: Annotated[Distance | None, about("For `vomit`.", "m")] = None
    marked_time: Annotated[Seconds | None, about("For `vomit`.", "s")] = None
    drag: Annotated[Speed | None, about("For `tongue`.", "m/s")] = None
    miss_wait: Annotated[Seconds | None, about("For `tongue`.", "s")] = None
    hit_wait: Annotated[Seconds | None, about("For `tongue`.", "s")] = None
    rock_interval: Annotated[Seconds | None, about("For `punch`.", "s")] = None
    rock_gap: Annotated[Distance | None, about("For `punch`.", "m")] = None
    crowding: Annotated[Distance | None, about("For `startle`.", "m")] = None
    appears: Appears = True
    first: First = None
    again: Again = None
    place: Place = "anywhere"
    cards: Cards = 1

    @model_validator(mode="after")
    def _has_only_keys_that_it_uses(self) -> Self:
        figures = ABILITIES[self.ability][1].model_fields.keys() - set().union(*ROLE_KEYS.values())
        keys = {"name", "ability", "role"} | figures | ROLE_KEYS[self.role]
        if unused := sorted(self.model_fields_set - keys):
            known = ", ".join(key for key in type(self).model_fields if key in keys)
            cause = f"a {self.role} with the ability {self.ability} has no {unused[0]}; its keys are {known}"
            raise PydanticCustomError("choice", cause)
        return self
