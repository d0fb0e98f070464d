"""Saving the window as a picture, or its heat maps as a table. Each gets a new file in the working folder."""

import pygame

from stealthlab.engine.errors import InputError
from stealthlab.planner.results.heat import AttemptHeat, Heat, maps_of
from stealthlab.planner.results.saving import heat_csv
from stealthlab.sandbox.export.picture import image_of, png_of
from stealthlab.sandbox.files import free_path, write_file
from stealthlab.sandbox.window.jobs.threads import in_background
from stealthlab.sandbox.window.state import State


def save_heat_table(state: State) -> None:
    if not (results := state.live.results) or state.live.job.busy:
        state.tell("The analysis is not done yet.")
        return
    source, level = state.live.source, results.analysis.level
    path = free_path(f"{source.name}-heat", ".csv")

    def work() -> None:  # exposure takes seconds on a large level
        try:
            maps = {kind.value: results.maps.counts(kind) for kind in maps_of(level, Heat)}
            if played := results.played:
                maps |= {kind.value: played.maps.counts(kind) for kind in maps_of(level, AttemptHeat)}
            write_file(path, heat_csv(maps, results.maps.cell, source.coordinates))
            state.tell(f"Saved {path}")
        except InputError as error:
            state.tell(str(error))

    in_background(work)


def save_screenshot(screen: pygame.Surface, state: State) -> None:
    path = free_path(state.live.source.name, ".png")
    try:
        write_file(path, png_of(image_of(screen)))
    except InputError as error:
        state.complain(error)
    else:
        state.tell(f"Saved {path}")
