"""What `stealthlab new` and `stealthlab schema` do."""

import json
import os
from pathlib import Path

from stealthlab import assets
from stealthlab.engine.errors import InputError
from stealthlab.engine.level.draft import Draft, Put
from stealthlab.engine.level.schema import level_schema
from stealthlab.planner.settings import Settings
from stealthlab.sandbox.files import write_file

LONGEST_NAME = 200


def print_schema() -> None:
    print(json.dumps(level_schema(), indent=2))


def start_level(path: Path) -> None:
    if path.name in ("", ".."):
        raise InputError(f"{path}: is a folder; name a file in it, such as {path / 'level.toml'}")
    path = path if path.suffix.lower() == ".toml" else path.parent / f"{path.name}.toml"
    if os.path.lexists(path):
        raise InputError(f"{path}: is there already; `stealthlab {path}` opens it")
    name = "".join(filter(str.isprintable, path.stem.replace("-", " ").replace("_", " "))).strip()[:LONGEST_NAME]
    blank = Draft((assets.FOLDER / "new-level.toml").read_text("utf-8"))
    write_file(path, blank.changed([Put(("name",), name[:1].upper() + name[1:])] if name else []).text.encode())

    from stealthlab.sandbox.cli.feedback import NO_DISPLAY, opened, remark
    from stealthlab.sandbox.window.app import has_display, run_window

    if has_display():
        run_window(opened(str(path)), Settings(), None, editing=True)
    else:
        remark(f"Wrote {path}. {NO_DISPLAY}, so edit it as text.")
