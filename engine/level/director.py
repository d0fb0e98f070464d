"""The `[director]` table: the Director's parameters. Those of the actors are its sub-tables."""

from typing import Annotated, Literal

from pydantic import Field, Strict, ValidationInfo, field_validator
from pydantic_core import PydanticCustomError

from stealthlab.engine.level import limits
from stealthlab.engine.level.actors import (
    ABILITIES,
    Boomer,
    Common,
    Hunter,
    OwnInfected,
    Pistol,
    Rifle,
    Smg,
    Smoker,
    Survivor,
    Tank,
    Witch,
)
from stealthlab.engine.level.fields import (
    Amount,
    Distance,
    Flag,
    Name,
    Number,
    Point,
    Seconds,
    Share,
    Span,
    Table,
    about,
    by_difficulty,
    written_as,
)

Difficulty = Literal["easy", "normal", "advanced", "expert"]
Count = Annotated[int, Strict(), Field(ge=0, le=200)]
Factor = Annotated[Number, Field(ge=0, le=100)]
Two = Annotated[tuple[Share, Share], written_as("near", "far")]
Three = Annotated[tuple[Share, Share, Share], written_as("light", "medium", "heavy")]
Shares = Annotated[tuple[Share, Share, Share, Share], by_difficulty]
Factors = Annotated[tuple[Factor, Factor, Factor, Factor], by_difficulty]
Team = Annotated[int, Strict(), Field(ge=1, le=limits.MOST_SURVIVORS)]
PacingKind = Literal["adaptive", "timed", "off"]
PhaseTimes = Annotated[tuple[Seconds, Seconds, Seconds, Seconds], written_as("build_up", "peak", "fade", "relax")]
BUILT_IN = ("wanderer", "mob", *(name for name, _ in ABILITIES.values()))


class Cue(Table):
    kind: Annotated[Name, about("`wanderer`, `mob`, or the name of a special or a boss.")]
    at: Annotated[Point, about("Where it appears.", "m")]
    flow: Annotated[Amount, about("It is set off when the team gets this far from the start.", "m")] = 0.0
    holdout: Annotated[Flag, about("It is set off when the holdout begins, whatever its `flow`.")] = False
    wait: Annotated[Seconds, about("From then until it appears.", "s")] = 0.0
    size: Annotated[int, Strict(), about("Of a mob.", ge=1, le=limits.MOST_VALUE)] = 20


# fmt: off
class DirectorParameters(Table):
    difficulty: Annotated[Difficulty, about("`easy`, `normal`, `advanced` or `expert`.")] = "normal"
    team: Annotated[Team, about("How many survivors there are.")] = 4
    pacing: Annotated[PacingKind, about("`adaptive` follows intensity, `timed` a clock, and `off` never rests.")] = (
        "adaptive"
    )
    holdout: Annotated[Seconds, about("How long the team must hold the goal against waves of mobs.", "s")] = 0.0
    wave_interval: Annotated[Span, about("Between the waves of a holdout.", "s")] = (15.0, 25.0)
    full_route: Annotated[Distance, about("On a shorter route, distances and timers shrink.", "m")] = 250.0

    tile: Annotated[Number, about("The side of the tiles that the mesh is cut into.", "m", ge=2, le=4)] = 3.0
    active_range: Annotated[Span, about("The walk at which an area turns active, and stops.", "m")] = (38.0, 63.5)

    hit_intensity: Annotated[Three, about("For a hit of under 20%, under 50%, or more.")] = (0.05, 0.125, 0.25)
    kill_range: Annotated[Span, about("A death within these is near, or far.", "m")] = (3.8, 12.7)
    kill_intensity: Annotated[Two, about("For the death of an infected, near and far.")] = (0.05, 0.0125)
    boss_kill_intensity: Annotated[Two, about("The same for a boss.")] = (0.25, 0.125)
    wanderer_intensity: Annotated[Share, about("The deaths of wanderers raise intensity no higher than this.")] = 0.3
    calm_time: Annotated[Seconds, about("For intensity to fall from 1 to 0.", "s", ge=0.01)] = 30.0
    calm_delay: Annotated[Seconds, about("After a rise, before it falls.", "s")] = 5.0
    threat_range: Annotated[Distance, about("An alerted enemy in sight this near stops the fall.", "m")] = 19.0
    peak_intensity: Annotated[Share, about("Ends `build_up`; being under it ends `fade`.", gt=0)] = 0.9
    least_build_up: Annotated[Seconds, about("The shortest `build_up`.", "s")] = 15.0
    peak_time: Annotated[Span, about("How long `peak` lasts.", "s")] = (3.0, 5.0)
    relax_time: Annotated[Span, about("How long `relax` lasts.", "s")] = (30.0, 45.0)
    relax_flow: Annotated[Distance, about("This much progress also ends `relax`.", "m")] = 76.0
    phase_times: Annotated[PhaseTimes, about("How long each of the four phases lasts under `timed`.", "s")] = (
        50.0, 4.0, 15.0, 20.0
    )

    population: Annotated[Factors, about("Scales mobs and wanderers, by difficulty.")] = (0.7, 1.0, 1.15, 1.3)
    most_commons: Annotated[Count, about("Alive at once.")] = 30
    wanderers: Annotated[Factor, about("For each metre of the route.")] = 1.18
    mob_interval: Annotated[Span, about("Between mobs.", "s")] = (90.0, 180.0)
    easy_mob_interval: Annotated[Span, about("The same on Easy.", "s")] = (120.0, 240.0)
    first_mob: Annotated[Share, about("The first comes between this share of the least interval and all of it.")] = 0.25
    mob_size: Annotated[Span, about("Just after the last mob, and at the most.")] = (10.0, 30.0)
    mob_growth: Annotated[Amount, about("Times the square of the time since the last mob.", "per s²")] = 0.00125
    mob_range: Annotated[Span, about("How far from the team a mob appears.", "m")] = (14.0, 38.0)
    behind_share: Annotated[Share, about("Of mobs that could come from either side.")] = 0.75
    alarm_mob: Annotated[Count, about("The size of the mob that an `alarm` zone calls.")] = 30
    first_special: Annotated[Span, about("Until each special first appears.", "s")] = (30.0, 60.0)
    next_special: Annotated[Span, about("From a special's death to its return.", "s")] = (35.0, 55.0)
    special_gap: Annotated[Seconds, about("The least time between the comings of two specials.", "s")] = 3.0
    spawn_gap: Annotated[Distance, about("Nothing appears nearer a survivor.", "m")] = 6.35
    most_bosses: Annotated[Count, about("Slots on the route.")] = 4
    empty_cards: Annotated[Count, about("Cards in the deck that bring no boss.")] = 1
    last_boss: Annotated[Distance, about("From the last slot to the safe room.", "m")] = 30.0
    boss_spacing: Annotated[Span, about("Between slots: 127 m, give or take 20%.", "m")] = (101.6, 152.4)
    boss_clearing: Annotated[Distance, about("No wanderers this near a slot.", "m")] = 12.7
    loot_share: Annotated[Shares, about("Of the spots that get an item, by difficulty.")] = (0.85, 0.7, 0.6, 0.5)
    kit_weight: Annotated[Factors, about("A kit's odds against another item's, by difficulty.")] = (1.0, 0.8, 0.5, 0.05)
    doing_badly: Annotated[Share, about("Under this share of the team's health, kits have Easy's odds.")] = 0.4

    survivor: Survivor = Survivor()
    pistol: Pistol = Pistol()
    smg: Smg = Smg()
    rifle: Rifle = Rifle()
    common: Common = Common()
    hunter: Hunter = Hunter()
    smoker: Smoker = Smoker()
    boomer: Boomer = Boomer()
    tank: Tank = Tank()
    witch: Witch = Witch()
    infected: Annotated[tuple[OwnInfected, ...], Field(max_length=limits.MOST_OWN_INFECTED)] = ()
    script: Annotated[tuple[Cue, ...] | None, Field(max_length=limits.MOST_CUES)] = None

    @field_validator("infected")
    @classmethod
    def _have_names_of_their_own(cls, infected: tuple[OwnInfected, ...]) -> tuple[OwnInfected, ...]:
        taken = {*BUILT_IN, "common", "nothing"}
        for kind in infected:
            if kind.name.lower() in taken:
                raise PydanticCustomError("choice", "the name '{name}' is taken", {"name": kind.name})
            taken.add(kind.name.lower())
        return infected

    @field_validator("script")
    @classmethod
    def _names_known_kinds(cls, script: tuple[Cue, ...] | None, info: ValidationInfo) -> tuple[Cue, ...] | None:
        known = [*BUILT_IN, *(kind.name for kind in info.data.get("infected", ()))]
        for index, cue in enumerate(script or () if "infected" in info.data else ()):
            if cue.kind not in known:
                words = {"index": index, "kind": cue.kind, "known": ", ".join(known)}
                raise PydanticCustomError("choice", "entry {index} has the kind '{kind}'; the kinds are {known}", words)
        return script
