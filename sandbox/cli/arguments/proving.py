"""The arguments of `prove`."""

from collections.abc import Callable

from stealthlab.sandbox.cli.values import OptionalPath


def prove(level: str, /, *, out: OptionalPath = None, json: bool = False) -> None:
    """Prove whether a level can be done unseen, and find how tight it is.

    Args:
        level: A level file, a map, a bundled level's name, or a folder of saved results.
        out: A folder for the verdict, its picture, and the fastest and the safest unseen playthroughs.
        json: Print the verdict as JSON, and nothing else.
    """
    from stealthlab.sandbox.cli.commands import prove as proving

    proving.prove_level(level, out, json)


COMMANDS: tuple[Callable[..., object], ...] = (prove,)
