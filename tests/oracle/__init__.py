"""A second copy of the rules, in plain geometry, that shares no code with the product and uses no grid.

It reads a level as tomllib gives it, and a playthrough as a line of playthroughs.jsonl holds it. Files are rounded, so
each sighting is judged twice: with `slack` in the enemy's favour it is possible, and with it against, certain. A record
must hold all that is certain, and nothing that is not possible.
"""

import numpy as np

from tests.oracle import actions, combat, detours, movement, reactions, senses, sightings
from tests.oracle.patrols import poses
from tests.oracle.run import Run
from tests.oracle.stage import ENEMY, PLAYER, SLACK, Stage, holds, region

__all__ = ["ENEMY", "PLAYER", "SLACK", "Oracle", "holds", "poses", "region"]


class Oracle(Stage):
    def __init__(self, level, horizon):
        super().__init__(level, horizon)
        times = np.arange(round(horizon / self.tick) + 2) * self.tick
        self.poses = [poses(enemy, times) for enemy in self.enemies]

    def sees(self, enemy, ticks, places, last_places, slack):
        """Whether an enemy on patrol sees upright players at places (n, 2) at ticks (n,), before any fact holds."""
        figures, (eyes, facings, snaps) = self.enemies[enemy], self.poses[enemy]
        earlier = np.maximum(ticks - 1, 0)
        now, before = (
            senses.look(self, figures, eyes[when], facings[when], where, when, slack)
            for when, where in ((ticks, places), (earlier, last_places))
        )
        smooth = (ticks > 0) & (snaps[ticks] == snaps[earlier])
        return now.in_cone | now.bumps | (smooth & senses.swept(now, before, slack))

    def follow(self, record):
        return Run(self, record)

    def faults(self, record, bare=False):
        """Each way in which a playthrough breaks the rules, as `kind: detail`. A bare one lists no glimpse or noise."""
        run = self.follow(record)
        checks = [movement.faults, actions.faults, sightings.faults, combat.faults, reactions.faults, detours.faults]
        checks += [] if bare else [sightings.glimpse_faults, reactions.noise_faults]
        return [fault for check in checks for fault in check(run)]

    def is_unseen(self, record):
        """Of a record that has no faults."""
        return not (record["fights"] or record.get("alerts") or record["outcome"] == "detected")

    def is_clean(self, record, slack=-SLACK):
        """Of a record that has no faults. By default, what may or may not have been sensed was not."""
        run = self.follow(record)
        is_sensed = any(run.sensing(enemy, slack).senses.any() for enemy in range(len(self.enemies)))
        return self.is_unseen(record) and not (is_sensed or run.takedowns or run.noises)
