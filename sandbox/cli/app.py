"""The `stealthlab` command: its subcommands and its exit statuses."""

import difflib
import sys
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor
from importlib.metadata import version
from pathlib import Path

from cyclopts import App, CycloptsError, Parameter, UnusedCliTokensError

from stealthlab.engine.errors import InputError
from stealthlab.sandbox.cli.commands import (
    analyze,
    check,
    compare,
    direct,
    generate,
    guards,
    import_,
    levels,
    new,
    overlay,
    playtests,
    prove,
    render,
    routes,
    schema,
    sweep,
    window,
)
from stealthlab.sandbox.cli.interrupt import INTERRUPTED, STOPPED, end_promptly_on_interrupt
from stealthlab.sandbox.cli.streams import OutputError, guarded_streams, spell_out_on_standard_streams
from stealthlab.sandbox.files import NoSuchSourceError

BAD_INPUT, PIPE_CLOSED = 2, 141

app = App(
    name="stealthlab",
    help="Playtest a stealth or combat level before any person does.",
    version=lambda: version("stealthlab"),
    default_parameter=Parameter(negative=()),
    result_action="return_value",
    suppress_keyboard_interrupt=False,
)


app.default(window.window)
app.command(analyze.analyze, alias="analyse")
app.command(import_.import_, name="import")
for module in (
    check,
    compare,
    direct,
    generate,
    guards,
    levels,
    new,
    overlay,
    playtests,
    prove,
    render,
    routes,
    schema,
    sweep,
):
    app.command(getattr(module, module.__name__.rpartition(".")[2]))


def _command_hint(word: str) -> str:
    """A misspelt command is taken for a level."""
    likely = difflib.get_close_matches(word.lower(), [name for name in app if name not in ("-h", "analyse")], 1, 0.7)
    return f"Did you mean `stealthlab {likely[0]}`?" if likely and not Path(word).suffix else ""


def main(arguments: Sequence[str] | None = None) -> int:
    spell_out_on_standard_streams()
    with guarded_streams():
        if arguments is None:  # the process is ours
            end_promptly_on_interrupt()
        return _run(arguments)


def _run(arguments: Sequence[str] | None) -> int:
    try:
        status = app(arguments, exit_on_error=False, print_error=False)
        sys.stdout.flush()
    except UnusedCliTokensError as error:
        hint = "" if error.command_chain else _command_hint((arguments or sys.argv[1:])[0])
        hint = hint or "Quote a name that has spaces, and repeat an option for each of its values."
        print(f"Too many arguments: {' '.join(error.unused_tokens or ())}. {hint}", file=sys.stderr)
        return BAD_INPUT
    except NoSuchSourceError as error:
        hint = "" if app.parse_commands(arguments)[0] else _command_hint(error.target)
        print(
            f"{error.target}: there is no such command, file or bundled level. {hint}" if hint else error,
            file=sys.stderr,
        )
        return BAD_INPUT
    except (InputError, CycloptsError) as error:
        print(error, file=sys.stderr)
        return BAD_INPUT
    except BrokenExecutor:
        print("A worker process died, perhaps for want of memory. Try fewer --workers.", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        STOPPED.set()
        print("Stopped.", file=sys.stderr)
        return INTERRUPTED
    except OutputError as error:
        if error.is_broken_pipe:  # as under `| head`, where the reader has all that it wants
            return PIPE_CLOSED
        print(error, file=sys.stderr)
        return BAD_INPUT
    return status or 0
