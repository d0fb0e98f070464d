"""The bundled levels, the styles and the theme."""

from pathlib import Path

FOLDER = Path(__file__).resolve().parent
DEFAULT_LEVEL = "museum"


def bundled_levels() -> dict[str, Path]:
    """By name, the default first."""
    levels = (path for path in (FOLDER / "levels").iterdir() if path.suffix in (".toml", ".tmx"))
    paths = sorted(levels, key=lambda path: (path.stem != DEFAULT_LEVEL, path.stem))
    return {path.stem: path for path in paths}
