"""Keys on any layout. SDL gives each one a `key`, which is what it types, and a `scancode`, which is its place."""

from string import ascii_lowercase, digits

import pygame

KEY_NAMES = {
    pygame.K_LEFT: "←", pygame.K_RIGHT: "→", pygame.K_UP: "↑", pygame.K_DOWN: "↓", pygame.K_SPACE: "Space",
    pygame.K_RETURN: "Enter", pygame.K_KP_ENTER: "Enter", pygame.K_ESCAPE: "Esc", pygame.K_TAB: "Tab",
    pygame.K_BACKSPACE: "Backspace", pygame.K_HOME: "Home", pygame.K_DELETE: "Delete", pygame.K_END: "End",
    pygame.K_F1: "F1", pygame.K_F2: "F2", pygame.K_F3: "F3", pygame.K_F4: "F4", pygame.K_F5: "F5",
    pygame.K_F6: "F6", pygame.K_F12: "F12",
}  # fmt: skip
US_LAYOUT = {
    **{getattr(pygame, f"KSCAN_{character.upper()}"): character for character in ascii_lowercase + digits},
    pygame.KSCAN_LEFTBRACKET: "[", pygame.KSCAN_RIGHTBRACKET: "]", pygame.KSCAN_COMMA: ",", pygame.KSCAN_PERIOD: ".",
    pygame.KSCAN_SLASH: "/", pygame.KSCAN_MINUS: "-", pygame.KSCAN_EQUALS: "=",
}  # fmt: skip
LAST_ASCII = 127


def in_latin(event: pygame.Event) -> pygame.Event:
    """A KEYDOWN of another alphabet becomes that of the US key in its place. What it types stays as it is."""
    if event.type == pygame.KEYDOWN and event.key > LAST_ASCII and event.key not in KEY_NAMES:
        key = ord(US_LAYOUT[event.scancode]) if event.scancode in US_LAYOUT else event.key
        return pygame.Event(event.type, event.dict | {"key": key})
    return event


def names_of_key(event: pygame.Event) -> list[str]:
    """What the table of actions may call a KEYDOWN, the most exact first.

    Signs go by the character typed. Last comes the key's place, since Greek and Hebrew have signs where Q or W is.
    """
    shift = "Shift+" * bool(event.mod & pygame.KMOD_SHIFT)
    if event.key in KEY_NAMES:
        return [shift + KEY_NAMES[event.key], KEY_NAMES[event.key]]
    typed, name = event.unicode.upper(), pygame.key.name(event.key).upper()
    is_sign = typed and typed.isprintable() and not typed.isalpha()  # AltGr, which types some, counts as Ctrl
    if event.mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI) and not is_sign:
        return [f"Ctrl+{shift}{name}"]
    place = US_LAYOUT.get(event.scancode, "").upper()
    names = [typed, name, place] if place.isalpha() and not name.isalpha() else [typed, name]
    return [shift + letter for letter in names if shift and letter.isalpha() and not is_sign] + names
