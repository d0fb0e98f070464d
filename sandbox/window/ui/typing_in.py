"""The two places where a person types, a field and a file's path, on pygame_gui's widgets."""

from collections.abc import Callable
from pathlib import Path

import pygame
import pygame_gui
from pygame_gui.elements import UITextEntryLine
from pygame_gui.windows import UIFileDialog

from stealthlab.engine.importers.suffixes import MAP_SUFFIXES
from stealthlab.sandbox.draw.text import FONT_FOLDER, REGULAR
from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.window.ui.widgets import BODY, PADDING

ROLES = {
    "card": ("normal_bg", "disabled_bg"),
    "hover": ("hovered_bg", "active_bg"),
    "chosen": ("selected_bg",),
    "backdrop": ("dark_bg", "disabled_dark_bg"),
    "text": ("normal_text", "hovered_text", "selected_text", "active_text", "text_cursor"),
    "faint": ("disabled_text",),
    "rule": ("normal_border", "hovered_border", "disabled_border", "selected_border", "active_border"),
}
BROWSER_SIZE = (620, 460)  # points


def _manager(size: tuple[int, int], type_size: float, padding: float) -> pygame_gui.UIManager:
    colours = {
        role: "#{:02x}{:02x}{:02x}".format(*getattr(COLOURS, name)) for name, roles in ROLES.items() for role in roles
    }
    font = {"name": "text", "size": str(round(type_size)), "regular_path": str(FONT_FOLDER / REGULAR)}
    flat = {"shadow_width": "0", "border_width": "1"}
    entry = {
        "font": font,
        "misc": {**flat, "padding": f"{round(padding)},0"},
        "colours": {"normal_border": "#{:02x}{:02x}{:02x}".format(*COLOURS.accent)},
    }
    theme = {"defaults": {"colours": colours}, "text_entry_line": entry}
    theme |= {widget: {"misc": flat} for widget in ("button", "window", "selection_list")}
    return pygame_gui.UIManager(size, theme, enable_live_theme_updates=False)


class Typing:
    """While one of these is open it takes every key, so that no letter is also a hotkey."""

    manager: pygame_gui.UIManager
    size: tuple[int, int]  # of the window that it was laid out for
    open = True

    def handle(self, event: pygame.Event) -> bool:
        """Whether the event was for it."""
        if event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE:
            self.open = False
        self.manager.process_events(event)
        return event.type in (pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN, pygame.MOUSEWHEEL)

    def draw(self, screen: pygame.Surface, seconds: float) -> None:
        self.manager.update(seconds)
        self.manager.draw_ui(screen)


class Entry(Typing):
    def __init__(
        self,
        screen: pygame.Surface,
        point: float,
        density: float,
        rect: pygame.Rect,
        words: str,
        done: Callable[[str], object],
    ) -> None:
        self.size, self.words, self.done = screen.size, words, done
        self.manager = _manager(screen.size, BODY * point, PADDING * point - 1)
        self.manager.mouse_pos_scale_factor = [density] * 2
        self.entry = UITextEntryLine(rect, self.manager, initial_text=words)
        self.entry.focus()
        self.entry.select_range, self.entry.edit_position = [0, len(words)], len(words)

    def handle(self, event: pygame.Event) -> bool:
        """A click elsewhere, Ctrl-S and closing the window all take what was typed, and then do their own work."""
        key = event.key if event.type == pygame.KEYDOWN else None
        entered = key in (pygame.K_RETURN, pygame.K_KP_ENTER, pygame.K_TAB)
        saved = key == pygame.K_s and event.mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI)
        left = event.type == pygame.MOUSEBUTTONDOWN and not self.entry.rect.collidepoint(
            self.manager.calculate_scaled_mouse_position(event.pos)
        )
        if not (entered or saved or left or event.type in (pygame.QUIT, pygame.WINDOWCLOSE, pygame.DROPFILE)):
            return super().handle(event)
        self.open = False
        if (typed := self.entry.get_text()) != self.words:
            self.done(typed)
        return entered


class FileBrowser(Typing):
    """pygame_gui lays this out in fixed pixels, so on a large display it is drawn small and enlarged."""

    def __init__(self, screen: pygame.Surface, point: float, density: float, done: Callable[[str], object]) -> None:
        self.size, self.done, self.zoom = screen.size, done, max(point, 1)
        self.layer = pygame.Surface([round(side / self.zoom) for side in screen.size], pygame.SRCALPHA)
        self.manager = _manager(self.layer.size, BODY, 4)
        self.manager.mouse_pos_scale_factor = [density / self.zoom] * 2
        rect = pygame.Rect((0, 0), BROWSER_SIZE).move_to(center=self.layer.get_rect().center)
        self.dialog = UIFileDialog(
            rect,
            self.manager,
            "Open a level, or a folder of results",
            {".toml", *MAP_SUFFIXES},
            str(Path.cwd()),
            allow_existing_files_only=True,
            allow_picking_directories=True,
        )
        self.dialog.delete_button.kill()  # opening a level must not be a way to lose one

    def handle(self, event: pygame.Event) -> bool:
        if event.type == pygame_gui.UI_FILE_DIALOG_PATH_PICKED:
            self.done(event.text)
        elif event.type == pygame_gui.UI_WINDOW_CLOSE:
            self.open = False
        return super().handle(event)

    def draw(self, screen: pygame.Surface, seconds: float) -> None:
        self.layer.fill((0, 0, 0, 0))
        super().draw(self.layer, seconds)
        drawn = self.layer.get_bounding_rect()
        enlarged = pygame.transform.smoothscale_by(self.layer.subsurface(drawn), self.zoom)
        screen.blit(enlarged, (drawn.left * self.zoom, drawn.top * self.zoom))
