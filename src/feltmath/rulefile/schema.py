"""Makes the JSON Schema of rule files from the table of keys, for editors.

A variant states only what differs, and may drop anything. So no key is required, and "drop" is allowed everywhere.
"""

from typing import Any

from feltmath.rulefile.keys import RULE_FILE
from feltmath.rulefile.shapes import DROP, INHERIT, ByKind, Entries, Keys, ListOf, Scalar, ScalarOrTable, Shape

Schema = dict[str, Any]

TABLE_OR_DROP = {"type": ["object", "string"], "pattern": f"^{DROP}$"}
SWITCH = {INHERIT: {"description": "With false, this table replaces the inherited one.", "type": "boolean"}}
LIST_OR_DROP = {"type": ["array", "string"], "pattern": f"^{DROP}$"}


def json_schema() -> Schema:
    definitions: dict[str, Schema] = {}
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A feltmath rule file",
        "type": "object",
        "properties": _properties(RULE_FILE, definitions),
        "additionalProperties": False,
        "definitions": definitions,
    }


def _schema(shape: Shape, definitions: dict[str, Schema]) -> Schema:
    match shape:
        case Scalar():
            return dict(shape.json_schema)
        case Keys(name=None):
            return _table(_properties(shape, definitions))
        case Keys():
            name = str(shape.name)
            if name not in definitions:
                definitions[name] = {}  # first, because the shape may hold itself
                definitions[name] = _table(_properties(shape, definitions))
            return {"allOf": [{"$ref": f"#/definitions/{name}"}]}
        case Entries(each, most):
            limit = {"maxProperties": most} if most else {}
            return {**TABLE_OR_DROP, **limit, "properties": SWITCH, "additionalProperties": _schema(each, definitions)}
        case ListOf(each, most):
            return {**LIST_OR_DROP, "minItems": 1, "maxItems": most, "items": _schema(each, definitions)}
        case ScalarOrTable(scalar, table):
            return {"anyOf": [_schema(scalar, definitions), _schema(table, definitions)]}
        case ByKind():
            return _by_kind(shape, definitions)


def _table(properties: Schema) -> Schema:
    return {**TABLE_OR_DROP, "properties": properties | SWITCH, "additionalProperties": False}


def _properties(shape: Keys, definitions: dict[str, Schema]) -> Schema:
    return {name: {"description": key.meaning, **_schema(key.shape, definitions)} for name, key in shape.keys.items()}


def _by_kind(shape: ByKind, definitions: dict[str, Schema]) -> Schema:
    """A wager that states its kind has that kind's keys. One that inherits its kind may have those of any."""
    by_kind = {kind: _properties(keys, definitions) for kind, keys in shape.kinds.items()}
    forms: dict[str, list[Schema]] = {}  # by key: the different schemas that the kinds have for it
    for properties in by_kind.values():
        for name, form in properties.items():
            known = forms.setdefault(name, [])
            if form not in known:
                known.append(form)
    of_any_kind = {name: _any_of(each) for name, each in forms.items()}
    of_any_kind["kind"] = {"description": of_any_kind["kind"]["description"], "enum": [*by_kind, DROP]}
    conditions = []
    for kind, properties in by_kind.items():
        narrower = {name: form for name, form in properties.items() if len(forms[name]) > 1}
        conditions.append(
            {
                "if": {"type": "object", "required": ["kind"], "properties": {"kind": {"const": kind}}},
                "then": {"propertyNames": {"enum": [*properties, INHERIT]}, "properties": narrower},
            }
        )
    return _table(of_any_kind) | {"allOf": conditions}


def _any_of(forms: list[Schema]) -> Schema:
    if len(forms) == 1:
        return forms[0]
    return {"description": forms[0]["description"], "anyOf": forms}
