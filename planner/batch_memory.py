"""The memory that searches and attempts will take, judged from the length of the level's shortest walk."""

from stealthlab.engine.errors import InputError
from stealthlab.engine.level import limits
from stealthlab.planner.grid.occupancy import Occupancy
from stealthlab.planner.settings import Settings

# Bytes, with the copies that statistics and heat maps make. A search has a point at each corner, and an attempt at each
# decision.
SEARCH, SEARCH_PER_METRE = 1000, 50
ATTEMPT, ATTEMPT_PER_SECOND = 6000, 600


def batch_bytes(occupancy: Occupancy, searches: int, attempts: int) -> float:
    speed = occupancy.level.player.speed
    seconds = min((occupancy.walks.shortest or 0.0) / speed, occupancy.world.horizon)
    search, attempt = SEARCH + SEARCH_PER_METRE * seconds * speed, ATTEMPT + ATTEMPT_PER_SECOND * seconds
    return searches * search + attempts * attempt


def require_batch_memory(occupancy: Occupancy, settings: Settings, with_searches: bool = True, levels: int = 1) -> None:
    """`levels` is how many such batches are held at once."""
    counts = {"searches": settings.searches * with_searches, "attempts": settings.attempts}
    if (size := levels * batch_bytes(occupancy, **counts)) > limits.MOST_MEMORY:
        asked, fitting = (
            " and ".join(f"{int(count * share):,} {name}" for name, count in counts.items() if count)
            for share in (1, limits.MOST_MEMORY / size)
        )
        where = occupancy.level.name + f", for each of {levels} levels," * (levels > 1)
        limit = f"the limit is {limits.MOST_MEMORY / 1e9:g} GB, which holds {fitting}"
        raise InputError(f"{asked} on {where} would take about {size / 1e9:,.1f} GB; {limit}")
