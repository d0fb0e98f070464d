"""The manual's tables that come from the code. To bring them up to date: python -m tests.docs.tables"""

import json
import re
from pathlib import Path

from stealthlab.assets import FOLDER
from stealthlab.engine.importers.options import Conversion, Patrolling, SceneOptions
from stealthlab.engine.level import actors, director, expect, model
from stealthlab.engine.level.fields import Table
from stealthlab.engine.level.presets import PRESETS
from stealthlab.planner.director_runs.heat import RunHeat
from stealthlab.planner.players.personalities import PARAMETERS
from stealthlab.sandbox.cli.app import app
from stealthlab.sandbox.window.actions import ACTIONS

DOCS = Path(__file__).parents[2] / "docs"
TABLES = {
    name: table
    for module in (model, director, actors, expect)
    for name, table in vars(module).items()
    if isinstance(table, type) and issubclass(table, Table) and table not in (Table, model.Shape, model.EnemyType)
}
RECIPE_TABLES = {"Conversion": Conversion, "Patrolling": Patrolling, "SceneOptions": SceneOptions}
BLOCK = re.compile(r"(<!-- table: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def markdown(headings, rows):
    return "".join(f"| {' | '.join(row)} |\n" for row in (headings, ["---"] * len(headings), *rows))


def fields(table):
    def default(field):
        if field.is_required():
            return "required"
        return "" if field.default in (None, (), {}) else "`{}`".format(re.sub(r"\.0\b", "", json.dumps(field.default)))

    described = ((key, field) for key, field in table.model_fields.items() if field.description)
    rows = [
        (f"`{field.alias or key}`", default(field), field.json_schema_extra["unit"], field.description)
        for key, field in described
    ]
    return markdown(("Key", "Default", "Unit", "Meaning"), rows)


def hotkeys():
    """A table for each group. The Director's heat maps have one of their own, since their keys are the searches'."""
    groups = {}
    for name, action in ACTIONS.items():
        is_of_runs = name in set(RunHeat)
        row = " or ".join(f"`{key}`" for key in action.keys), action.about
        groups.setdefault("Heat maps under the Director" if is_of_runs else action.group, []).append(row)
    return "".join(f"\n{markdown(('Key', group), rows)}" for group, rows in groups.items())


def players():
    """Each meaning is the comment on the parameter's line."""
    meanings = dict(re.findall(r"^(\w+) = .*# (.*)$", (FOLDER / "players.toml").read_text("utf-8"), re.MULTILINE))
    rows = [
        (f"`{name}`", *(f"{value:g}" for value in one["by_skill"]), str(one.get("spread", "")), meanings[name])
        for name, one in PARAMETERS.items()
    ]
    return markdown(("Parameter", "Skill 0", "0.5", "1", "Spread", "Unit and meaning"), rows)


def presets():
    def keys(preset):
        return ", ".join(f"`{key} = {json.dumps(value)}`" for key, value in preset.keys.items())

    return markdown(
        ("Preset", "What it does", "Keys"), [(f"`{name}`", one.about, keys(one)) for name, one in PRESETS.items()]
    )


def refreshed(text):
    def table(match):
        other = {"hotkeys": hotkeys, "players": players, "presets": presets}.get(match[2])
        return match[1] + (other() if other else fields((TABLES | RECIPE_TABLES)[match[2]])) + match[3]

    return BLOCK.sub(table, text)


def flags_of(command):
    """The options of a command, or with "" those of the window."""
    arguments = (app[command] if command else app).assemble_argument_collection()
    return [one.name for one in arguments if one.name.startswith("--") and one.name != "--*" and not one.children]


if __name__ == "__main__":
    for page in DOCS.glob("*.md"):
        page.write_text(refreshed(page.read_text("utf-8")), "utf-8")
