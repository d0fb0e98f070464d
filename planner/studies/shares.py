"""A share is some of a trial's searches and attempts. Each has its own random stream, so any worker may play it."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.planner.grid.occupancy import Occupancy
from stealthlab.planner.players.attempts import JOB, Attempts, Players
from stealthlab.planner.players.personalities import personalities
from stealthlab.planner.search.batch import Stop
from stealthlab.planner.search.job import Batch
from stealthlab.planner.settings import Settings
from stealthlab.planner.studies.contacts import contacts_of

MOST_TRACED = 8192  # decisions: about half an hour of play


class Share(NamedTuple):
    """By their numbers."""

    searches: range
    attempts: Sequence[int]

    @property
    def size(self) -> int:
        return len(self.searches) + len(self.attempts)

    def cut(self, parts: int) -> list["Share"]:
        """The searches into at most so many shares, and the attempts likewise."""
        searches, attempts = (
            [slice(*ends) for ends in pairwise(sorted({len(whole) * part // parts for part in range(parts + 1)}))]
            for whole in self
        )
        return [
            *(Share(range(0), self.attempts[part]) for part in attempts),  # first, since they take longer
            *(Share(self.searches[part], ()) for part in searches),
        ]


class Played(NamedTuple):
    """What a share gave. Each part is None unless it was asked for."""

    batch: Batch | None = None
    attempts: Attempts | None = None
    contacts: Array | None = None  # (attempts, enemies and packs) bool

    @classmethod
    def joined(cls, parts: Sequence["Played"]) -> "Played":
        batches = [part.batch for part in parts if part.batch]
        attempts = [part.attempts for part in parts if part.attempts]
        contacts = [part.contacts for part in parts if part.contacts is not None]
        return cls(
            Batch.joined(batches, len(batches[0].tallies)) if batches else None,
            Attempts.joined(attempts[0].skill, attempts) if attempts else None,
            np.vstack(contacts) if contacts else None,
        )


class ChosenPlayers(Players):
    """Players of any of a batch's attempts, in place of the first so many."""

    def __init__(self, occupancy: Occupancy, settings: Settings, with_contacts: bool, stop: Stop) -> None:
        super().__init__(occupancy)
        self._level, self._skill, self._stop = occupancy.level, settings.skill, stop
        self._people = personalities(settings.seed, settings.attempts, settings.skill)
        self._traced = MOST_TRACED * with_contacts

    def play_these(self, numbers: Sequence[int], executor: Executor, tell: Callable[[int], None]) -> Played:
        """`tell` is told how many are done. After a stop, some are missing."""
        parts, firsts = [], range(0, len(numbers), JOB)
        for first, part in zip(firsts, executor.map(lambda at: self._job(numbers[at : at + JOB]), firsts), strict=True):
            parts.append(part)
            tell(min(first + JOB, len(numbers)))
        return Played.joined(parts)

    def _job(self, numbers: Sequence[int]) -> Played:
        parts, trace = [], self._trace(self._traced)
        for number in numbers:
            trace.glimpses["time"] = np.inf
            tries = self._played(self._people[number : number + 1], number, trace, self._stop.flag)
            if not (attempt := Attempts.joined(self._skill, [*tries])):
                break
            contacts = contacts_of(self._level, attempt.playthroughs, trace)[None] if self._traced else None
            parts.append(Played(None, attempt, contacts))
        return Played.joined(parts)
