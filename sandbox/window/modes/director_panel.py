"""The side panel under the Director: the team, the pacing, the overlays, and a page. Also its tooltips."""

import math
from functools import partial

import numpy as np
import shapely
from pygame import FRect

from stealthlab.engine.director.blackboard import DIFFICULTIES
from stealthlab.engine.director.pacing import Phase
from stealthlab.engine.director.roster import title_of
from stealthlab.engine.horde.entities import Item, Pose, Role
from stealthlab.engine.nav.mesh import area_at
from stealthlab.planner.director_runs.recording import RunMoment
from stealthlab.planner.director_runs.variety import ambush_kind
from stealthlab.planner.results.summary import Summary
from stealthlab.sandbox.draw.band import intensity_chart
from stealthlab.sandbox.draw.camera import Camera, Pair
from stealthlab.sandbox.draw.overlays.cells import HeatLayer
from stealthlab.sandbox.draw.overlays.horde import Tool, badge, badge_of, health_share, look_of, places_of
from stealthlab.sandbox.draw.theme import COLOURS, faded
from stealthlab.sandbox.window.controls import Page
from stealthlab.sandbox.window.modes.director import DirectorMode
from stealthlab.sandbox.window.ui.progress import draw_status
from stealthlab.sandbox.window.ui.table import scrolled
from stealthlab.sandbox.window.ui.widgets import SMALL, Ui, cut, take
from stealthlab.sandbox.wording import figure
from stealthlab.sandbox.wording.heat import HEAT_WORDS
from stealthlab.sandbox.wording.runs import (
    MISSION_IGNORED,
    ambush_row,
    deadliest_line,
    route_line,
    run_findings,
    runs_line,
)

TOOL_ROWS = ((Tool.MESH, Tool.FLOW, Tool.ACTIVE, Tool.VISIBLE), (Tool.WANDERERS, Tool.BOSSES, Tool.LOOT, "follow"))
FEED_ROW, FEED_INDENT = 18, 62  # points
SKILL_STEPS = 20
CHART, TEAM_ROWS = 84, 120  # points high; the second at the most
PHASE_TIPS = {
    Phase.BUILD_UP: "Wanderers, mobs and specials come, until the intensity peaks",
    Phase.PEAK: "They keep coming for a few seconds more",
    Phase.FADE: "Nothing new comes, while the fight dies down",
    Phase.RELAX: "Nothing comes but bosses, until the team has rested or moved on",
}
NO_RUNS = (
    "The heat maps show this run so far. F2 asks questions of many runs. For their heat maps, save a batch and open it:"
)
REACH, LEAST_REACH = 0.5, 9  # m, and points
GUNS = ("pistol", "SMG", "rifle")
DOINGS = {
    Pose.IDLE: "has noticed nothing",
    Pose.ACTIVE: "is after the team",
    Pose.WINDING_UP: "is about to strike",
    Pose.LEAPING: "is pouncing",
    Pose.HOLDING: "is holding a survivor",
    Pose.LEAVING: "is leaving",
}
CONDITIONS = {Pose.DOWN: "down", Pose.REVIVING: "helping a teammate up", Pose.HEALING: "using a kit"}


def draw_director_head(ui: Ui, column: FRect, mode: DirectorMode) -> None:
    settings, row = mode.controls.run_settings, take(column, 34, 8)
    name = "Your run" if mode.is_by_hand else f"Run {mode.run}"
    title = f"{name} on {mode.difficulty}" if mode.recording else "Nothing is being played"
    detail = f"seed {settings.seed}, bots of skill {settings.skill:g}"
    draw_status(
        ui, row, mode.job, "keep-run" if mode.is_by_hand else "reroll" if mode.recording else "restart", title, detail
    )
    if mode.live.level.is_mission:
        ui.say(column, MISSION_IGNORED, COLOURS.warning, size=SMALL, gap=4)
    draw_team(ui, column, mode)
    pacing = take(column, 42, 8)
    if moment := mode.moment:
        _draw_pacing(ui, pacing, moment)
    for names in TOOL_ROWS:
        ui.button_row(names, take(column, 26, 4))
    take(column, 0, 8)


def draw_team(ui: Ui, column: FRect, mode: DirectorMode) -> None:
    size = mode.live.level.director.team
    height = min(20, TEAM_ROWS / size)
    area = take(column, height * size, 6)
    if moment := mode.moment:
        for who in range(size):
            _draw_survivor(ui, take(area, height, 0), moment, who)


def _draw_survivor(ui: Ui, row: FRect, moment: RunMoment, who: int) -> None:
    body, bar = moment.bodies[who], FRect(row.left + 24, row.centery - 4, 110, 8)
    alive = body["role"] == Role.SURVIVOR
    ui.stamp(
        badge(str(who + 1), round(min(8, row.height / 2) * ui.point), COLOURS.survivor if alive else COLOURS.faint),
        (row.left + 8, row.centery),
    )
    ui.fill(bar, COLOURS.hover)
    if alive:
        share, colour = health_share(moment, who)
        ui.fill(bar.move_to(width=bar.width * share), colour)
        ui.text(
            f"{max(body['health'] + body['temporary'], 1):.0f}", (bar.right + 30, row.centery), SMALL, anchor="midright"
        )
    in_trouble = not alive or body["pose"] == Pose.DOWN or body["held_by"] >= 0
    words, left = condition_of(moment, who), bar.right + 40
    ui.text(words, (left, row.centery), SMALL, COLOURS.dead if in_trouble else COLOURS.muted, most=row.right - left)


def _draw_pacing(ui: Ui, area: FRect, moment: RunMoment) -> None:
    director_state, roles = moment.director_state, moment.bodies["role"]
    for phase, rect in zip(Phase, cut(take(area, 20, 4), len(Phase), 2), strict=True):
        now, colour = phase == director_state.phase, getattr(COLOURS, phase)
        ui.plate(rect, (*colour[:3], 150) if now else faded(colour, 0.5), 3)
        ui.text(phase.replace("_", "-"), rect.center, SMALL, COLOURS.text if now else COLOURS.muted, "center", bold=now)
        ui.zone(rect, phase, [PHASE_TIPS[phase]])
    intensity = max((level for level, role in zip(director_state.intensity, roles, strict=False) if role), default=0)
    commons, wait = int(((roles == Role.WANDERER) | (roles == Role.MOB)).sum()), director_state.mob_due - moment.time
    mob = (
        f"{director_state.queued} queued"
        if director_state.queued
        else "playing a script"
        if math.isinf(wait)
        else f"next mob in {wait:.0f} s"
        if wait > 0
        else "a mob is waiting"
    )
    ui.text(f"Intensity {intensity:.2f}, {commons} commons, {mob}", area.midleft, SMALL, COLOURS.muted, most=area.width)


def draw_director_page(ui: Ui, column: FRect, mode: DirectorMode) -> None:
    if mode.controls.page == Page.SETTINGS:
        _draw_setup(ui, column, mode)
    elif mode.controls.page == Page.MODE:
        draw_feed(ui, column, mode)
    elif mode.job.saved:
        _draw_runs(ui, column, mode.job.saved.summary)
    else:
        ui.say(column, NO_RUNS, gap=6)
        ui.paragraph("stealthlab direct LEVEL --runs 200 --out DIR\nstealthlab DIR", column, 12.5, COLOURS.text)


def draw_feed(ui: Ui, area: FRect, mode: DirectorMode) -> None:
    """The newest first. A click goes to that moment."""
    width = area.width - FEED_INDENT - 12
    lines = [
        (event, part, row == 0)
        for event, line in reversed(mode.past_feed)
        for row, part in enumerate(ui.lines_of(line, width, 12))
    ]
    for index, rect in scrolled(ui, area, len(lines), mode, "feed_top", FEED_ROW):
        event, words, is_first = lines[index]
        ui.text(words, (rect.left + FEED_INDENT, rect.centery), 12, COLOURS.text if "why" in event else COLOURS.muted)
        if is_first:
            ui.text(f"{event['t']:.0f} s", (rect.left + 34, rect.centery), SMALL, COLOURS.faint, "midright")
            if kind := ambush_kind(event):
                ui.stamp(badge_of(look_of(mode.live.level, kind), round(10 * ui.point)), (rect.left + 48, rect.centery))
            elif event["event"] == "phase":
                ui.plate(
                    FRect(rect.left + 43, rect.centery - 5, 10, 10), (*getattr(COLOURS, event["phase"])[:3], 255), 2
                )
        ui.zone(rect, f"feed-{index}", click=partial(mode.seek, event["t"]))


def _draw_setup(ui: Ui, column: FRect, mode: DirectorMode) -> None:
    settings = mode.controls.run_settings
    ui.tabs("difficulty", take(column, 28, 8), DIFFICULTIES, mode.difficulty, lambda to: mode.restart(difficulty=to))

    def set_skill(knob: int, share: float) -> None:
        if (skill := round(share * SKILL_STEPS) / SKILL_STEPS) != mode.controls.run_settings.skill:
            mode.restart(skill=skill)

    row = take(column, 24, 8)
    ui.text("Bots' skill", row.midleft, colour=COLOURS.muted)
    ui.slider("skill", FRect(row.left + 80, row.top, row.width - 120, row.height), [settings.skill], set_skill, True)
    ui.text(f"{settings.skill:g}", row.midright, anchor="midright")
    label, field, button = cut(take(column, 28, 12), 3)
    ui.text("Seed", label.midleft, colour=COLOURS.muted)
    ui.number(
        "run-seed-field",
        field.union(label.move_to(left=label.left + 80, width=1)),
        settings.seed,
        lambda seed: mode.restart(seed=seed),
    )
    if arena := mode.job.arena:
        ui.button("restart", button)
        ui.button_row(("freeze", "keep-run"), take(column, 28, 10))
        ui.paragraph(route_line(arena.length, arena.route_scale, arena.scale), column, 12.5)


def _draw_runs(ui: Ui, column: FRect, summary: Summary) -> None:
    ui.text(runs_line(summary), take(column, 16, 4).midleft, SMALL, COLOURS.muted, most=column.width)
    for label, value, detail in run_findings(summary):
        if value:
            row = take(column, 19, 0)
            ui.text(label, row.midleft, 12.5)
            ui.text(value, row.midright, 12.5, anchor="midright", bold=True)
            ui.zone(row, label, [f"{label}: {value}", detail])
    if line := deadliest_line(summary):
        ui.text(line, (row := take(column, 19, 0)).midleft, 12, most=row.width)
        ui.zone(row, "causes", ["Causes", line])
    ui.text("Intensity along the route", take(column, 24, 0).midleft, SMALL, COLOURS.muted)
    chart = ui.pixels(take(column, CHART, 2))
    ui.screen.blit(
        intensity_chart(summary["intensity"], summary["route"], chart.size, 0.9 * ui.point, COLOURS.panel), chart
    )
    ui.text("The most predictable ambushes", take(column, 20, 0).midleft, SMALL, COLOURS.muted)
    for ambush in summary["ambushes"][: int(column.height / 18)]:
        (kind, stretch, place, share), row = ambush_row(ambush), take(column, 18, 0)
        ui.text(f"{kind} at {stretch}, around {place}", row.midleft, 12, most=row.width - 40)
        ui.text(share, row.midright, 12, anchor="midright", bold=True)


def condition_of(moment: RunMoment, who: int) -> str:
    """What a survivor is going through, or else what it carries."""
    body, kit = moment.bodies[who], moment.kits[who]
    if body["role"] != Role.SURVIVOR:
        return "dead"
    if body["held_by"] >= 0:
        return f"held by the {title_of(moment.names[moment.bodies['kind'][body['held_by']]])}"
    return CONDITIONS.get(body["pose"]) or ", ".join(
        [GUNS[kit["gun"]], *(item for item in ("kit", "pills") if kit[item])]
    )


def describe_run(
    moment: RunMoment, heat: tuple[HeatLayer, ...], camera: Camera, pixel: Pair, point: float
) -> list[str]:
    level, place = moment.arena.level, camera.floor_at(pixel)
    reach = max(REACH, LEAST_REACH * point / camera.scale)
    gaps = np.where(moment.bodies["role"] != Role.NOBODY, np.hypot(*(places_of(moment.bodies) - place).T), np.inf)
    if gaps.min() <= reach:
        return _body(moment, int(gaps.argmin()))
    for index, spot in enumerate(level.loot_spots):
        if np.hypot(*np.subtract(spot.at, place)) <= reach:
            item = Item(moment.director_state.loot[index])
            return [
                f"Loot spot {index}",
                f"Holds: {item.name.lower() if item else 'nothing'}",
                f"May hold: {', '.join(spot.items)}",
            ]
    area = area_at(moment.arena.mesh, *place, -1)
    if area < 0 or not shapely.contains_xy(moment.arena.regions.floor, *place):
        return []
    row, column = (int(along / level.grid.cell) for along in reversed(place))
    return [
        *_area(moment, area),
        *(f"{HEAT_WORDS[layer.kind].title} here: {figure(layer.counts[row, column])}" for layer in heat),
    ]


def _body(moment: RunMoment, who: int) -> list[str]:
    body = moment.bodies[who]
    if who >= len(moment.team):
        name = "One of a mob" if body["role"] == Role.MOB else title_of(moment.names[body["kind"]])
        return [name, f"Health {body['health']:.0f}; it {DOINGS[body['pose']]}"]
    temporary = f", and {body['temporary']:.0f} that will drain" * bool(body["temporary"] >= 1)
    return [
        f"Survivor {who + 1}: {condition_of(moment, who)}",
        f"Health {body['health']:.0f}{temporary}",
        f"Intensity {moment.director_state.intensity[who]:.2f}; downs since the last kit: {moment.kits['downs'][who]}",
    ]


def _area(moment: RunMoment, area: int) -> list[str]:
    """The paper's Table 1, then what else the Director keeps on it."""
    arena, director_state, team = moment.arena, moment.director_state, moment.team
    pairs = arena.neighbours[(arena.neighbours == area).any(axis=1)]
    inside = np.flatnonzero((arena.located(places_of(team))["area"] == area) & (team["role"] == Role.SURVIVOR)) + 1

    def answer(holds: object) -> str:
        return "yes" if holds else "no"

    return [
        f"Area {area}",
        f"Visible: {answer(area in director_state.visible)}",
        f"Visited: {answer(len(inside) or moment.first_visit[area] <= moment.time)}",
        f"Adjacent areas: {', '.join(map(str, np.unique(pairs[pairs != area]))) or 'none'}",
        f"Survivors inside: {', '.join(map(str, inside)) or 'none'}",
        f"Active: {answer(area in director_state.active)}",
        f"Flow {figure(arena.flow[area], 'm')}, wanderer count {director_state.wanderers[area]}",
    ]
