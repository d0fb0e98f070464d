"""`stealthlab new`."""

import os
from pathlib import Path
from typing import Annotated

from stealthlab import assets
from stealthlab.engine.errors import InputError
from stealthlab.planner.settings import Settings
from stealthlab.sandbox.cli.options import PATH
from stealthlab.sandbox.files import write_file

LONGEST_NAME = 200


def new(file: Annotated[Path, PATH], /) -> None:
    """Start a level, and open it in the editor.

    Args:
        file: The level file to make. It must not be there yet.
    """
    if file.name in ("", ".."):
        raise InputError(f"{file}: is a folder; name a file in it, such as {file / 'level.toml'}")
    file = file if file.suffix.lower() == ".toml" else file.parent / f"{file.name}.toml"
    if os.path.lexists(file):
        raise InputError(f"{file}: is there already; `stealthlab {file}` opens it")
    name = "".join(filter(str.isprintable, file.stem.replace("-", " ").replace("_", " "))).strip()[:LONGEST_NAME]
    from stealthlab.engine.level.draft import Draft, Put

    blank = Draft((assets.FOLDER / "new-level.toml").read_text("utf-8"))
    write_file(file, blank.changed([Put(("name",), name[:1].upper() + name[1:])] if name else []).text.encode())

    from stealthlab.sandbox.cli.feedback import NO_DISPLAY, opened, remark
    from stealthlab.sandbox.window.app import has_display, run_window

    if has_display():
        run_window(opened(str(file)), Settings(), None, begin=lambda state: state.start_editing())
    else:
        remark(f"Wrote {file}. {NO_DISPLAY}, so edit it as text.")
