"""A ranking of enemies and packs."""

from stealthlab.planner.proof.answers import Stealth
from stealthlab.planner.studies.guards import Effect, Ranking, Removal
from stealthlab.sandbox.wording import counted
from stealthlab.sandbox.wording.studies.figures import change_phrases

MOST_PHRASES = 3


def removal_line(removal: Removal, most: int = MOST_PHRASES) -> str:
    """What changes without it."""
    phrases = ["stealth becomes possible"] * (removal.effect == Effect.VERDICT) + change_phrases(removal.difference)
    return "; ".join(phrases[:most]) or ("nothing" if removal.effect == Effect.NOTHING else "nothing beyond noise")


def verdict_lines(ranking: Ranking) -> list[str]:
    """What one removal can do to the verdict on stealth."""
    if ranking.stealth is None:
        return []
    if ranking.stealth == Stealth.POSSIBLE:
        return ["Stealth is possible as the level stands, so no removal changes that."]
    lines = [f"Stealth is {ranking.stealth} as the level stands."]
    for verdict in Stealth:
        names = [removal.name for removal in ranking.removals if removal.stealth == verdict != ranking.stealth]
        if names:
            lines.append(f"It is {verdict} without {'any one of ' * (len(names) > 1)}{', '.join(names)}.")
    return lines if lines[1:] else [*lines, "No single removal changes that."]


def idle_lines(ranking: Ranking) -> list[str]:
    """Those that do not matter."""
    leads = {
        Effect.NOTHING: "Changes nothing, as every search plays out the same without it",
        Effect.NOISE: f"Changes nothing beyond the noise of {counted(ranking.settings.searches, 'search', 'searches')}",
    }
    in_file_order = sorted(ranking.removals, key=lambda removal: (removal.kind, removal.index))
    names = {effect: [removal.name for removal in in_file_order if removal.effect == effect] for effect in leads}
    lines = [f"{lead}: {', '.join(names[effect])}." for effect, lead in leads.items() if names[effect]]
    return lines or ["Every one of them changes something."]
