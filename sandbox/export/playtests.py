"""The pictures of real playtests beside simulated attempts, and the report on them."""

from pathlib import Path

from stealthlab.planner.playtests.playtests import Playtests, summarize_playtests
from stealthlab.planner.results.folder import check_folder, write_folder
from stealthlab.planner.results.heat import PLAYTEST_MAPS, AttemptMaps
from stealthlab.planner.results.saving import HEAT_TABLE, check_kind, heat_csv, summary_json
from stealthlab.sandbox.draw.overlays.cells import heat_layer
from stealthlab.sandbox.draw.scene import Overlay, Painter, Scene
from stealthlab.sandbox.export.picture import WIDTH, Renderer, png_of
from stealthlab.sandbox.export.report.analysis import unplayed_statements
from stealthlab.sandbox.export.report.page import REPORT, Gallery, Section, Statement, Table, Tone, page
from stealthlab.sandbox.export.report.pictures import HALF_WIDTH, scene_picture
from stealthlab.sandbox.inputs import protect_inputs
from stealthlab.sandbox.sources import Source
from stealthlab.sandbox.wording import counted
from stealthlab.sandbox.wording import playtests as words
from stealthlab.sandbox.wording.heat import HEAT_WORDS

SUMMARY, SIDES = "playtests.json", ("real", "simulated")
PICTURES = {(side, kind): f"{side}-{kind.name.lower()}" for kind in PLAYTEST_MAPS for side in SIDES}
FILES = (SUMMARY, REPORT, HEAT_TABLE, *(f"{stem}.png" for stem in PICTURES.values()))


def check_playtests_out(out: Path, source: Source) -> None:
    check_kind(out, None)
    protect_inputs((out / name for name in FILES), source)
    check_folder(out, FILES, {})


def save_playtests(out: Path, source: Source, found: Playtests) -> None:
    check_playtests_out(out, source)
    level, summary = found.occupancy.level, summarize_playtests(found)
    painter, fit = Painter(level, source.folder), summary["fit"]
    renderer, files, counts, pictures = Renderer(painter, WIDTH, None, legends=1), {}, {}, []
    maps = {"real": found.real.maps(level), "simulated": AttemptMaps(level, found.simulated.playthroughs)}
    who = {
        "real": counted(summary["real"]["count"], "real run"),
        "simulated": f"{counted(len(found.simulated), 'simulated attempt')} at skill {fit['skill']:.2f}",
    }
    for (side, kind), stem in PICTURES.items():
        layer = heat_layer(maps[side], kind)
        scene = Scene(found.occupancy, heat=(layer,), overlays=frozenset([Overlay.ROUTES, Overlay.CONES]))
        caption = f"{HEAT_WORDS[kind].meaning}: {who[side]}."
        files[f"{stem}.png"], counts[stem] = png_of(renderer.image(scene, caption)), layer.counts
        pictures.append(scene_picture(painter, scene, caption, HALF_WIDTH))

    tone = Tone.GOOD if words.is_sure(fit) and not words.differing(fit) else Tone.WARNING
    findings = [Statement(words.skill_line(fit), words.match_line(fit), tone), *unplayed_statements(summary)]
    findings += [Statement(line, tone=Tone.WARNING) for line in words.caveats(summary)]
    figures, matches = words.figure_rows(summary), words.match_rows(fit)
    sections = [
        Section("Figures", [words.FIGURES_NOTE, Table(figures[0], figures[1:], (1, 2))]),
        Section("How well it fits", [words.OVERLAP_NOTE, Table(matches[0], matches[1:], (1, 2))]),
        Section("Maps", ["Each map has a scale of its own, since the groups differ in size.", Gallery(pictures)]),
    ]
    files[REPORT] = page(level.name, words.runs_line(summary), findings, sections)
    files |= {
        SUMMARY: summary_json(summary).encode(),
        HEAT_TABLE: heat_csv(counts, level.grid.cell, source.coordinates),
    }
    write_folder(out, {name: [content] for name, content in files.items()}, {})
