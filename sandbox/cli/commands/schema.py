"""`stealthlab schema`."""

import json


def schema() -> None:
    """Print the level file's JSON Schema, for text editors to complete and check with."""
    from stealthlab.engine.level.schema import level_schema

    print(json.dumps(level_schema(), indent=2))
