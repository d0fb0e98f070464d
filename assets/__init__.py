"""The bundled levels and the theme."""

from pathlib import Path

FOLDER = Path(__file__).resolve().parent
DEFAULT_LEVEL = "museum"


def bundled_levels() -> dict[str, Path]:
    """By name, the default first."""
    paths = sorted((FOLDER / "levels").glob("*.toml"), key=lambda path: (path.stem != DEFAULT_LEVEL, path.stem))
    return {path.stem: path for path in paths}
