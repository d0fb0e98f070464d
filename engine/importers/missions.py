"""Items and passages, and the conditions that tie keys and switches to what they open."""

import re
from collections.abc import Iterator
from typing import Any

from stealthlab.engine.importers import keys
from stealthlab.engine.importers.draft import Entry
from stealthlab.engine.importers.drawing import Link, MapObject, Place, Spot
from stealthlab.engine.importers.names import ITEMS, Role, labels, lookup, plain, words_of
from stealthlab.engine.importers.patrols import as_list, is_line, links_of
from stealthlab.engine.importers.state import ImportState
from stealthlab.engine.level import limits
from stealthlab.engine.level.facts import NOT

KINDS = {Role.KEY: "key", Role.SWITCH: "switch", Role.LOOT: "loot"}
KEY_PROPERTIES = ("key", "key_id", "id", "colour", "color")  # by whose values a lock may name its key
NO_CONDITION = ("none", "null", "false", "0", "-1")
FACTS = ("items", "doors", "enemies")

Term = tuple[Any, bool]  # a name or a link, and whether it is negated


def clauses_in(value: Any) -> list[list[Term]]:
    """`red key, not alert, card or pick` has three, and the last has two terms."""
    clauses: list[list[Term]] = []
    for part in as_list(value):
        if isinstance(part, Link):
            clauses.append([(part, False)])
        elif (text := str(part).strip()).lower() not in NO_CONDITION:
            for clause in re.split(r"[,;&]+|\sand\s", text):
                terms = [re.subn(r"^(not\s+|!\s*)", "", term.strip()) for term in re.split(r"\|+|\sor\s", clause)]
                clauses += [found] if (found := [(name, bool(count)) for name, count in terms if name]) else []
    return clauses


def _entries(state: ImportState, *tables: str) -> Iterator[tuple[str, Entry]]:
    for table in tables:
        entries = [state.draft.tables[table]] if table == "goal" else state.draft.lists.get(table, [])
        yield from ((table, entry) for entry in entries)


def _conditional(state: ImportState) -> list[tuple[str, Entry]]:
    return list(_entries(state, "goal", "doors", "passages", "items", "walls", "zones", "enemies"))


def _stated(entry: Entry) -> list[list[Term]]:
    return [clause for key in ("needs", "key", "when") for clause in clauses_in(entry.extras.get(key, []))]


def _goes_by(thing: MapObject) -> set[str]:
    stated = (lookup(thing.properties, [name]) for name in KEY_PROPERTIES)
    names = {plain(name) for name in (*labels(thing), *(str(found[1]) for found in stated if found))}
    return names | {name.replace("keycard", "").replace("key", "") for name in names} - {""}


def add_items(state: ImportState) -> None:
    """Whatever a condition names is an item, whether or not its own name says so."""
    terms = [name for _, entry in _conditional(state) for clause in _stated(entry) for name, _ in clause]
    linked, named = {t.id for t in terms if isinstance(t, Link)}, {_bare(t) for t in terms if isinstance(t, str)}
    for thing in state.waiting(None, Role.LOOT):
        is_needed = thing.id in linked or named & set(map(plain, labels(thing)))
        is_key = "key" in words_of(" ".join(labels(thing)))
        if not is_line(thing) and not thing.is_text and (is_needed or (is_key and state.roles[thing])):
            state.roles[thing] = Role.KEY if is_key else Role.LOOT
    things = state.waiting(*ITEMS)
    for thing, name in zip(things, state.names_for(things, "item"), strict=True):
        role, at = state.roles[thing] or Role.LOOT, state.frame.point(thing.centre)
        entry = state.entry(thing, role, {"name": name, "kind": KINDS[role], "at": at}, keys.ITEM, state.layers[thing])
        if radius := entry.extras.get("noise"):
            places = _places(state, entry.extras.get("noise_at", []))
            entry.values["noise"] = {"at": state.frame.point(places[0]) if places else at, "radius": radius}
        state.draft.add("items", entry)


def _bare(name: str) -> str:
    return plain(name.removeprefix("all "))


def _places(state: ImportState, value: Any) -> list[Place]:
    """In pixels."""
    found = ([each] if isinstance(each, Spot) else [t.centre for t in state.referred(each)] for each in as_list(value))
    return [(x, y) for places in found for x, y in places]


def add_passages(state: ImportState) -> None:
    """A line, a thing that says where it leads, or two things of one name."""
    things = state.waiting(Role.PASSAGE)
    entries = {thing: state.entry(thing, Role.PASSAGE, {}, keys.PASSAGE, state.layers[thing]) for thing in things}
    leads_to: dict[MapObject, MapObject | Spot] = {}
    for thing, entry in entries.items():
        if (stated := entry.extras.get("destination")) is None and (link := next(links_of(thing), None)):
            stated = state.converter.take(thing, link[:1]) and link[1]
        value = as_list(stated)[0]
        twins = [other for other in state.by_name.get(plain(thing.name) or " ", ()) if other in entries]
        others: list[Any] = [value] if isinstance(value, Spot) else twins if stated is None else state.referred(value)
        if len(others := [other for other in others if other is not thing]) == 1:
            leads_to[thing] = others[0]
    made, done = [], set[MapObject | Spot]()
    for thing, entry in entries.items():
        if is_line(thing) and not thing.closed:
            ends, one_way = (thing.corners[0], thing.corners[-1]), False
        elif thing in leads_to and thing not in done:
            other = leads_to[thing]
            one_way = not (isinstance(other, MapObject) and leads_to.get(other) is thing)
            ends = thing.centre, other.centre if isinstance(other, MapObject) else (other.x, other.y)
            done |= {other} if not one_way or other not in leads_to else set()
            if isinstance(other, MapObject) and other in state.waiting(None):
                state.take(other, "passage")
        else:
            continue
        done.add(thing)
        drawn = {"ends": tuple(map(state.frame.point, ends))} | ({"one_way": True} if one_way else {})
        entry.values = drawn | entry.values
        made.append(thing)
    for thing, name in zip(made, state.names_for(made, "passage"), strict=True):
        entries[thing].values = {"name": name} | entries[thing].values
        state.draft.add("passages", entries[thing])
    for thing in (loose := [thing for thing in things if thing not in done]):
        state.leave(thing, "no other end in this level")
    state.warn_of(loose, "is left out, since this passage has no other end in this level")


class Conditions:
    """Gives each table its `needs` or its `when`, in the names that the level has for things."""

    def __init__(self, state: ImportState) -> None:
        self.state, self.carried = state, set(map(plain, state.options.carries))
        self.facts = list(_entries(state, *FACTS))
        self.by_link: dict[Any, list[str]] = {}
        self.by_label: dict[str, list[str]] = {}
        for table, entry in self.facts:
            raised = entry.values.get("raises") or state.options.types.get(entry.values.get("type", ""), {}).get(
                "raises"
            )
            self.by_link |= {plain(str(name)): [str(name)] for name in (entry.values["name"], raised) if name}
            if entry.thing:
                self.by_link[Link(entry.thing.id)] = [entry.values["name"]]
                for label in _goes_by(entry.thing) if table == "items" else map(plain, labels(entry.thing)):
                    self.by_label.setdefault(label, []).append(entry.values["name"])
        self.openers = self._openers()

    def apply(self) -> None:
        entries = _conditional(self.state)
        conditions = {entry: self._condition(table, entry) for table, entry in entries}
        named = {term.removeprefix(NOT) for clauses in conditions.values() for clause in clauses for term in clause}
        spare = [entry.values["name"] for _, entry in self.facts if entry.noun == "key"]
        spare = [name for name in spare if name not in named]
        for table, entry in entries:
            clauses = conditions[entry] or ([spare] if entry.extras.get("locked") is True else [])
            if table == "doors" and not all(clauses):
                self._shut(entry)
            elif clauses:
                key = "when" if table in ("walls", "zones", "enemies") else "needs"
                entry.values[key] = [clause[0] if len(clause) == 1 else clause for clause in clauses]
                entry.sources |= {key: entry.sources["key"]} if "key" in entry.sources else {}
        self._drop_idle(named | {*spare})

    def _openers(self) -> dict[MapObject, list[str]]:
        """What opens each thing. A switch may act through things with no role, such as relays."""
        state, openers = self.state, dict[MapObject, list[str]]()
        for table, entry in self.facts:
            if not entry.thing or table == "doors":
                continue
            stated = entry.extras.get("opens", [])
            values = re.split(r"\s*[,;]\s*", stated) if isinstance(stated, str) else as_list(stated)
            for name, link in links_of(entry.thing) if entry.noun in ("switch", "key") else ():
                if name not in entry.sources.values():
                    values = [*values, link]
                    state.converter.spend(entry.thing, name)
            if table == "enemies" and plain(entry.sources.get("opens", "")).startswith("target"):  # what it attacks
                values = []
            targets = [thing for value in values for thing in state.referred(value)]
            for target in targets:
                if state.roles.get(target, Role.WALL) is None:
                    linked = (thing for _, link in links_of(target) for thing in state.referred(link))
                    targets += [thing for thing in dict.fromkeys(linked) if thing not in targets]
                elif target is not entry.thing:
                    openers.setdefault(target, []).append(entry.values["name"])
            if entry.noun == "switch" and values and not any(state.roles.get(target) for target in targets):
                state.warn_of([entry.thing], "acts on nothing that is in the level")
        return openers

    def _condition(self, table: str, entry: Entry) -> list[list[str]]:
        """A door has an empty clause for what can never hold."""
        stated, clauses = _stated(entry), []
        for name, link in links_of(entry.thing) if entry.thing and table == "doors" else ():
            roles = [self.state.roles.get(thing) for thing in self.state.referred(link)]
            if entry.thing and name not in entry.sources.values() and {Role.KEY, Role.SWITCH} & set(roles):
                self.state.converter.spend(entry.thing, name)
                stated.append([(link, False)])
        for clause in stated:
            clauses += self._resolved(clause, keeps_unknown=table != "doors")
        if openers := list(dict.fromkeys(self.openers.get(entry.thing, ()) if entry.thing else ())):
            clauses += [[NOT + name] for name in openers] if table in ("walls", "enemies") else [openers]
        return [clause for index, clause in enumerate(clauses) if clause not in clauses[:index]]

    def _resolved(self, clause: list[Term], keeps_unknown: bool) -> list[list[str]]:
        """A name that several things go by means any of them, and `all NAME` or `not NAME` means each."""
        terms: list[str] = []
        for name, negated in clause:
            if isinstance(name, str) and plain(name) in self.carried:
                if not negated:
                    return []
                continue
            is_all = isinstance(name, str) and name.startswith("all ") and plain(name) not in self.by_link
            key = _bare(name) if is_all else plain(name) if isinstance(name, str) else name
            found = self.by_link.get(key) or self.by_label.get(key) or self.by_link.get(Link(str(name)), [])
            if not found and (keeps_unknown or negated):  # the level's checks name the nearest
                found = [f"object {name.id}" if isinstance(name, Link) else name]
            if len(clause) == 1 and found and (negated or is_all):
                return [[NOT * negated + each] for each in found]
            terms += [NOT * negated + each for each in found]
        return [list(dict.fromkeys(terms))] if terms or not keeps_unknown else []

    def _shut(self, door: Entry) -> None:
        names = [name for clause in _stated(door) for name, _ in clause if isinstance(name, str)]
        missing = [name for name in names if plain(name) not in self.by_link.keys() | self.by_label | self.carried]
        cause = "is locked, and nothing in this level opens it"
        if missing:
            cause = f"needs '{missing[0]}', which is not in this level"
        advice = f'; if the player brings it, add carries = ["{missing[0]}"] to a recipe' if missing else ""
        self.state.warn(f"{door.place}: {cause}, so it is a wall{advice}", [door.thing.shape] if door.thing else [])
        self.state.draft.lists["doors"].remove(door)
        door.values = {
            key: door.values[key] for key in ("rect", "polygon", "holes", "see_through") if key in door.values
        }
        self.state.draft.add("walls", door)
        if door.thing:
            self.state.take(door.thing, "wall, as a door that stays shut")

    def _drop_idle(self, named: set[str]) -> None:
        """Coins by the hundred must not put a level over the limit on facts."""
        lists = self.state.draft.lists
        if len(lists.get("items", ())) + len(lists.get("doors", ())) > limits.MOST_FACTS:
            for item in list(lists.get("items", ())):
                if (
                    item.thing
                    and item.values["name"] not in named
                    and not item.values.keys() & {"ammo", "stones", "noise"}
                ):
                    lists["items"].remove(item)
                    self.state.leave(item.thing, "too many, and nothing needs them")
