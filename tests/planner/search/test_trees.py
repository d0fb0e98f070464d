"""What holds in every tree, and that a traced search is the batch's own."""

import numpy as np
import pytest

from stealthlab.engine.rules.encounter import Fate
from stealthlab.engine.rules.events import Event
from stealthlab.engine.rules.state import Kind
from stealthlab.planner.search.batch import Stop
from stealthlab.planner.search.growth import LOG_ENTRY, start_search
from stealthlab.planner.search.rrt import Status, grow
from stealthlab.planner.search.sampling import seeds_of
from stealthlab.planner.search.trace import trace_search
from stealthlab.planner.search.tree import FIRST_CAPACITY, doubled, new_tree
from tests import oracle, scenes

SEARCHES = 150
SAMPLES = 100_000  # enough for each style to outgrow its first tree
DEAD = [Kind.DEAD, Kind.DETECTED]
# A ghost meets no fight. In the styles that shortcut, the guide leads, and the last branch comes from no sample.
fighters, uncut = (pytest.mark.parametrize("analysis", some, indirect=True) for some in (scenes.FIGHTERS, scenes.UNCUT))


@pytest.fixture(scope="module", params=scenes.STYLES)
def analysis(request):
    return scenes.run(scenes.outpost(), request.param, searches=SEARCHES, seed=5)


@pytest.fixture(scope="module")
def traces(analysis):
    return [trace_search(analysis.occupancy, analysis.settings, search) for search in range(SEARCHES)]


@pytest.fixture(scope="module", params=scenes.STYLES)
def endless(request):
    """Searches that cannot end, since an alarm watches the goal. A ghost's are spared them, but a trace is not."""
    scene = scenes.outpost()
    scene["enemies"].append(scenes.sentry((15, 4), range=1, alarm=True))
    return scene, scenes.run(scene, request.param, searches=2, samples=SAMPLES)


def assert_same(one, other):
    assert (one.search, one.outcome) == (other.search, other.outcome)
    for part in ("points", "events"):
        assert getattr(one, part).tolist() == getattr(other, part).tolist()


def record_of(run, level):
    return next(run.alone().as_records(level))


def test_a_trace_ends_in_the_very_playthrough_of_the_batch(analysis, traces):
    assert len(analysis.batch.playthroughs) == sum(trace.solution is not None for trace in traces) > 20
    for run in analysis.batch.playthroughs:
        assert_same(traces[run.search].playthrough(traces[run.search].solution), run)
    counts = [(trace.tree.counts["needed"][0], len(trace.nodes)) for trace in traces]
    assert counts == analysis.batch.searches[["samples", "nodes"]].tolist()
    for trace, (needed, _) in zip(traces, counts, strict=True):
        assert len(trace.log) >= needed if trace.problem.tuning.patience else len(trace.log) == needed


@fighters
def test_dead_states_stay_in_the_tree_and_are_recorded(analysis, traces):
    dead = [np.flatnonzero(np.isin(trace.nodes["kind"], DEAD)) for trace in traces]
    assert [len(nodes) for nodes in dead] == analysis.batch.searches["dead"].tolist()
    assert [death.search for death in analysis.batch.deaths] == [i for i in range(SEARCHES) if len(dead[i])] != []
    for death in analysis.batch.deaths:
        assert_same(traces[death.search].playthrough(dead[death.search][0]), death)


@fighters
def test_nothing_grows_from_a_combat_node_or_a_dead_state(traces):
    for trace in traces:
        kinds, parents, nearest = trace.nodes["kind"], trace.nodes["parent"][1:], trace.log["nearest"]
        assert not np.isin(kinds[nearest[nearest >= 0]], [Kind.COMBAT, *DEAD]).any()
        assert not np.isin(kinds[parents], DEAD).any()
        assert (np.isin(kinds[1:], [Kind.POST_COMBAT, *DEAD]) == (kinds[parents] == Kind.COMBAT)).all()
        assert (np.bincount(parents, minlength=len(kinds))[kinds == Kind.COMBAT] == 1).all()
    expected = set(Kind) - {Kind.WAIT, Kind.ACTION, Kind.ACTING, Kind.SHUT_IN}  # all but the first need a mission
    assert set(np.concatenate([trace.nodes["kind"] for trace in traces])) >= expected


@uncut
def test_each_sample_goes_to_the_nearest_living_node_that_the_style_allows(analysis, traces):
    in_time, stride = analysis.settings.style == "explorer", 3.5 * 0.1
    for trace in traces[:8]:
        nodes, weight = trace.nodes, trace.problem.tuning.time_weight
        for x, y, tick, nearest, _, _, size in trace.log[:300].tolist():
            flat, ahead = np.hypot(nodes["x"] - x, nodes["y"] - y), (tick - nodes["tick"]) * stride
            allowed = ~np.isin(nodes["kind"], [Kind.COMBAT, *DEAD]) & ((ahead > flat + 1e-3) | (not in_time))
            distances = np.hypot(flat, ahead * weight)
            best = distances[:size][allowed[:size]].min(initial=np.inf)
            assert best == np.inf if nearest < 0 else distances[nearest] <= best + 1e-3


@uncut
def test_the_log_accounts_for_every_fight_that_a_sample_met(traces):
    for trace in traces:
        for fate, kind in ((Fate.WON, Kind.POST_COMBAT), (Fate.DIED, Kind.DEAD), (Fate.DETECTED, Kind.DETECTED)):
            assert (trace.log["fate"] == fate).sum() == (trace.nodes["kind"] == kind).sum()


@uncut
def test_only_a_hurt_player_takes_a_pack(traces):
    before = np.concatenate([t.nodes["health"][t.nodes["parent"][t.nodes["kind"] == Kind.PACK]] for t in traces])
    assert before.max() < 100


@fighters
def test_the_tallies_count_the_fights_of_all_trees_with_their_joiners(analysis, traces):
    events = np.concatenate([trace.tree.history.events[: trace.tree.counts["events_tried"][0]] for trace in traces])
    fights = events[events["kind"] == Event.FIGHT]
    expected = [((fights["subject"] == e).sum(), ((fights["subject"] == e) & ~fights["done"]).sum()) for e in range(4)]
    assert analysis.batch.tallies.tolist() == expected
    assert max(trace.nodes["events"].max() for trace in traces) > 1


def test_every_kind_of_branch_of_a_large_tree_keeps_the_rules(endless):
    scene, analysis = endless
    trace = trace_search(analysis.occupancy, analysis.settings, 1)
    assert len(trace.nodes) > FIRST_CAPACITY
    assert analysis.batch.searches["nodes"][1] == (len(trace.nodes) if trace.problem.wants.fights else 1)
    judge = oracle.Oracle(scene, 90)
    for kind in set(trace.nodes["kind"]) - {Kind.COMBAT}:
        for node in np.flatnonzero(trace.nodes["kind"] == kind)[-12:]:
            record = record_of(trace.playthrough(node), analysis.level)
            assert [fault for fault in judge.faults(record) if not fault.startswith("goal")] == []


def assert_repeats_in_steps(whole, seed, budgets):
    tree, log = new_tree(whole.problem, 4), np.empty(SAMPLES, LOG_ENTRY)
    start_search(whole.problem, tree, seed)
    for budget in budgets:
        while grow(whole.problem, tree, budget, log, Stop().flag) == Status.NEEDS_ROOM:
            tree = doubled(whole.problem, tree)
    assert log[: tree.counts["samples"][0]].tolist() == whole.log.tolist()
    assert tree.nodes[: tree.history.used["states"][0]].tolist() == whole.nodes.tolist()


def test_neither_growing_nor_pausing_changes_a_search(endless):
    _, analysis = endless
    whole = trace_search(analysis.occupancy, analysis.settings, 0)
    assert_repeats_in_steps(whole, seeds_of(0, 1)[0], (1, 2, 777, SAMPLES))


def test_growing_changes_no_search_that_finds_and_shortcuts_a_way(analysis, traces):
    for trace, seed in zip(traces, seeds_of(5, 10), strict=False):
        assert_repeats_in_steps(trace, seed, [analysis.settings.samples])
