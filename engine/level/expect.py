"""The `[expect]` table: what a designer wants to stay true of a level. It takes no part in play."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, Strict

from stealthlab.engine.level.fields import Amount, Count, Flag, Share, Table, about, in_order, written_as

Range = Annotated[
    tuple[Amount, Annotated[float, Strict(), Field(ge=0)]], written_as("least", "most"), AfterValidator(in_order)
]
ShareRange = Annotated[tuple[Share, Share], written_as("least", "most"), AfterValidator(in_order)]


class Expect(Table):
    stealth: Annotated[
        Literal["possible", "impossible", "any"], about("`possible` or `impossible`: what `prove` must find.")
    ] = "any"
    clean: Annotated[
        Literal["possible", "impossible", "any"], about("The same for a way with no glimpse, takedown or noise.")
    ] = "any"
    most_takedowns: Annotated[Count | None, about("Some unseen way must need no more takedowns than this.")] = None
    most_stones: Annotated[Count | None, about("Some unseen way, the same one, must need no more stones.")] = None
    least_slack: Annotated[Amount | None, about("Some unseen route must have this much slack.", "s")] = None
    slack: Annotated[Range | None, about("A range for the slack.", "s")] = None
    fastest_unseen: Annotated[Range | None, about("A range for the fastest unseen playthrough that is found.", "s")] = (
        None
    )
    skill: Annotated[Share, about("Of the simulated players that the next three keys are about, and of bots.")] = 0.5
    finished: Annotated[ShareRange | None, about("A range for the share of attempts that finish.")] = None
    unseen: Annotated[ShareRange | None, about("A range for the share of attempts that finish unseen.")] = None
    no_idle_guards: Annotated[Flag, about("Every enemy must make a difference, as `guards` judges it.")] = False
    no_dead_end: Annotated[Flag, about("Nothing that a player can do may leave the mission unfinishable.")] = False
    least_routes: Annotated[Count | None, about("There must be at least this many routes.")] = None
    success_ratio: Annotated[ShareRange | None, about("A range for the share of searches that succeed.")] = None
    never_seen: Annotated[ShareRange | None, about("A range for the share of playthroughs never seen.")] = None
    mean_kills: Annotated[Range | None, about("A range for the mean number of kills.")] = None
    mean_packs_used: Annotated[Range | None, about("A range for the mean number of packs used.")] = None
    median_health_lost: Annotated[Range | None, about("A range for the median health lost.")] = None
    median_completion_time: Annotated[Range | None, about("A range for the median time to the goal.", "s")] = None
    wipes: Annotated[ShareRange | None, about("A range for the share of the Director's runs that end in a wipe.")] = (
        None
    )
    run_time: Annotated[Range | None, about("A range for the mean length of the runs that are survived.", "s")] = None
    variety: Annotated[Range | None, about("A range for the variety of the Director's runs.")] = None
    rest: Annotated[ShareRange | None, about("A range for the share of a run that the team spends at rest.")] = None

    @property
    def stated(self) -> dict[str, Any]:
        """The keys that ask for something."""
        return self.model_dump(exclude_defaults=True, exclude={"skill"})
