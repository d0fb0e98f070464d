"""What befalls the survivors, as news for the Director and as lines of its log, each with its cause."""

from collections import Counter

from stealthlab.engine.arrays import Array
from stealthlab.engine.director import messages
from stealthlab.engine.director.blackboard import DECIMALS, LogEntry, rounded
from stealthlab.engine.horde.entities import EventKind, Item

MISHAPS = {EventKind.DOWN: "down", EventKind.DEATH: "death", EventKind.VOMIT: "vomit", EventKind.SEIZED: "seized"}
HELP = {EventKind.REVIVED: "revived", EventKind.FREED: "freed", EventKind.HANDOVER: "handover"}


class Chronicle:
    def __init__(self, log: list[LogEntry], kinds: list[str]) -> None:
        self.log, self.kinds = log, kinds
        self.items: dict[int, str] = {}  # by loot spot
        self._felled: dict[int, str] = {}  # what last downed or seized each survivor, the latest last

    def note(self, time: float, event: str, **details: object) -> None:
        self.log.append({"t": round(time, DECIMALS), "event": event, **details})

    def news_of(self, events: Array) -> list[messages.News]:
        news: list[messages.News] = []
        for time, amount, x, y, _, _, what, who, whom, kind in events[events["what"] != EventKind.SHOT].tolist():
            if what == EventKind.KILL:
                news.append(messages.Kill(self.kinds[kind], (x, y)))
            elif what == EventKind.HIT:
                news.append(messages.Hit(whom, amount))
            elif what in MISHAPS:
                by = self.kinds[kind] if kind >= 0 else self._felled.get(whom)  # one who bleeds to death was downed
                self.note(time, MISHAPS[what], survivor=whom, at=rounded((x, y)), by=by)
                if what == EventKind.VOMIT:
                    news.append(messages.Vomit(whom))
                elif what == EventKind.DOWN:
                    news.append(messages.Down(whom))
                if by and what in (EventKind.DOWN, EventKind.SEIZED):
                    self._felled.pop(whom, None)
                    self._felled[whom] = by
            elif what in HELP:
                self.note(time, HELP[what], survivor=whom, at=rounded((x, y)), helper=who)
            elif what == EventKind.HEALED:
                self.note(time, "heal", survivor=whom, at=rounded((x, y)), item=Item(int(amount)).name.lower())
            elif what == EventKind.PICKUP:
                spot = int(amount)
                self.note(time, "pickup", survivor=whom, at=rounded((x, y)), spot=spot, item=self.items[spot])
        return news

    @property
    def cause_of_wipe(self) -> str | None:
        """The kind that felled the most of the team. Of equals, the one that struck last."""
        counts = Counter(reversed(self._felled.values()))
        return max(counts, key=lambda kind: counts[kind], default=None)
