"""A ranking of the things that a level could do without."""

from stealthlab.planner.proof.answers import Stealth
from stealthlab.planner.studies.guards import Effect, Ranking, Removal
from stealthlab.planner.studies.measures import SUCCESSES, AttemptFigure, VerbFigure
from stealthlab.sandbox.wording import counted, percent
from stealthlab.sandbox.wording.proof import clean_title, has_ladder
from stealthlab.sandbox.wording.studies.figures import change_phrases, players_line, slack_cell, study_line

MOST_PHRASES = 3


def setting_line(ranking: Ranking) -> str:
    settings = ranking.settings
    work = f"{players_line(settings)}, seed {settings.seed}" if settings.attempts else study_line(settings)
    return f"{work}, horizon {ranking.grid.horizon:g} s"


def standing_line(ranking: Ranking) -> str:
    """How the attempts fare with nothing removed, or that there are none."""
    if not ranking.settings.attempts:
        lost = " No search reaches the goal as the level stands." * (not ranking.measures.playthroughs)
        return f"With no attempts, this ranks the ways that exist in one style, and not how hard the level is.{lost}"
    finished, unseen = (percent(ranking.measures.figures[name].mean()) for name in SUCCESSES)
    line = f"With nothing removed, {finished} of attempts finish, and {unseen} finish unseen."
    clean = ranking.measures.figures.get(VerbFigure.CLEAN)
    return line if clean is None else f"{line} {percent(clean.mean())} finish clean."


def removal_line(removal: Removal, most: int = MOST_PHRASES) -> str:
    """What changes without it."""
    if removal.effect == Effect.NEEDED:
        return "no way to finish is found"
    phrases = change_phrases(removal.difference)
    if removal.slack_gain:
        phrases.insert(min(len(removal.difference.changes), 1), f"slack becomes {slack_cell(removal.proof)}")
    verdicts = {"stealth": f"stealth becomes {removal.stealth}", "clean": f"a clean way becomes {removal.clean}"}
    phrases = [verdicts[rung] for rung in removal.rungs[:1]] + phrases
    return "; ".join(phrases[:most]) or ("nothing" if removal.effect == Effect.NOTHING else "nothing beyond noise")


def verdict_lines(ranking: Ranking) -> list[str]:
    """What one removal can do to the verdict on stealth."""
    if ranking.stealth is None:
        return []
    if ranking.stealth == Stealth.POSSIBLE:
        line = f"Stealth is possible as the level stands, and the slack is {slack_cell(ranking.proof)}."
        is_bound = not (ranking.proof and ranking.proof["slack_exhaustive"])
        bound = ["That is only a lower bound, so no removal can be shown to add to it."] * is_bound
        return [line, *bound, *_other_verdicts(ranking, "Stealth"), *_clean_lines(ranking)]
    others = _other_verdicts(ranking, "It") or ["No single removal changes that."]
    return [f"Stealth is {ranking.stealth} as the level stands.", *others]


def _clean_lines(ranking: Ranking) -> list[str]:
    if not (ranking.proof and has_ladder(ranking.proof)):
        return []
    return [f"{clean_title(ranking.proof)}.", *_other_verdicts(ranking, "A clean way", "clean")]


def _other_verdicts(ranking: Ranking, subject: str, rung: str = "stealth") -> list[str]:
    lines = []
    for verdict in Stealth:
        names = [
            removal.name for removal in ranking.removals if getattr(removal, rung) == verdict != getattr(ranking, rung)
        ]
        if names:
            lines.append(f"{subject} is {verdict} without {'any one of ' * (len(names) > 1)}{', '.join(names)}.")
    return lines


def idle_lines(ranking: Ranking) -> list[str]:
    """Those that are not ranked: the ones that the mission needs, and the ones that do not matter."""
    attempts, searches = ranking.settings.attempts, ranking.settings.searches
    runs = counted(attempts, "attempt") if attempts else counted(searches, "search", "searches")
    one = "attempt" if attempts else "search"
    leads = {
        Effect.NEEDED: "Needed, as no way to finish the mission is found without it",
        Effect.NOTHING: f"Changes nothing, as every {one} plays out the same without it",
        Effect.NOISE: f"Changes nothing beyond the noise of {runs}",
    }
    in_file_order = sorted(ranking.removals, key=lambda removal: (removal.kind, removal.index))
    names = {effect: [removal.name for removal in in_file_order if removal.effect == effect] for effect in leads}
    lines = [f"{lead}: {', '.join(names[effect])}." for effect, lead in leads.items() if names[effect]]
    is_stuck = attempts and not ranking.measures.figures[AttemptFigure.FINISHED].any()
    if is_stuck and any(removal.is_idle for removal in ranking.removals):
        lines.append("No attempt finishes, so these may only lie beyond where the players fail.")
    return lines or ["Every one of them changes something."]
