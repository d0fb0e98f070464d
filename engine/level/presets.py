"""The enemy types that a level can name without writing them out. Levels depend on these figures, so none changes."""

from typing import Any, NamedTuple


class Preset(NamedTuple):
    about: str
    keys: dict[str, Any]


PRESETS = {
    "lookout": Preset(
        "Sees far, is slow to be sure at a distance, and overlooks a sneaking player there.",
        {"fov": 100, "range": 10, "sneak_range": 6, "notice": [0.2, 2], "curious": 0.5, "finds_bodies": True},
    ),
    "listener": Preset(
        "Sees a short way and is sure at once, hears running feet, and hurries to a noise.",
        {"fov": 90, "range": 4, "hearing": 2.5, "hurry": 2},
    ),
    "searcher": Preset(
        "Has a wide view, comes to look after a glimpse, and stays long.",
        {"fov": 150, "range": 7, "sneak_range": 4, "notice": 1, "curious": 0.3, "linger": 5, "finds_bodies": True},
    ),
    "doorkeeper": Preset(
        "Never leaves its post and cannot be taken down, but turns to a noise.",
        {"fov": 80, "range": 6, "notice": [0.2, 0.8], "reacts": "turn", "takedown": False, "health": 90},
    ),
    "camera": Preset(
        "An alarm that needs a moment to be sure.",
        {"alarm": True, "fov": 50, "range": 7, "radius": 0, "notice": 0.6, "forget": 3},
    ),
}
