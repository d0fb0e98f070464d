"""The level file's JSON Schema, for text editors. Its keywords are all standard, as strict checkers demand."""

from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from stealthlab.engine.level.fields import one_for_each
from stealthlab.engine.level.model import Level


class _AsWritten(GenerateJsonSchema):
    def nullable_schema(self, schema: core_schema.NullableSchema) -> JsonSchemaValue:
        """TOML has no null: such a key is left out."""
        return self.generate_inner(schema["schema"])

    def function_wrap_schema(self, schema: core_schema.WrapValidatorFunctionSchema) -> JsonSchemaValue:
        listed = super().function_wrap_schema(schema)
        may_be_one = getattr(schema["function"]["function"], "func", None) is one_for_each
        return {"anyOf": [listed["prefixItems"][0], listed]} if may_be_one else listed


def level_schema() -> dict[str, Any]:
    schema = Level.model_json_schema(schema_generator=_AsWritten)
    for table in (schema, *schema["$defs"].values()):
        for field in table["properties"].values():
            if unit := field.pop("unit", ""):
                field["description"] += f" Unit: {unit}."
            if field.get("default") is None or "$ref" in field:  # a table's keys give their own
                field.pop("default", None)
    return {"$schema": _AsWritten.schema_dialect, **schema, "title": "A stealthlab level"}
