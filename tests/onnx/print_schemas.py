"""Prints the newest schema of each op of ONNX's default domain, as JSON."""

from __future__ import annotations

import json
from typing import Any

from onnx import AttributeProto, TensorProto, defs, helper

# ONNX and opconform number dtypes alike.
DTYPES = {
    f"tensor({name.lower()})": number
    for name, number in TensorProto.DataType.items()
    if name != "STRING"
}


def attribute(declared: Any) -> dict[str, Any]:
    has_default = declared.default_value.type != AttributeProto.UNDEFINED
    default = helper.get_attribute_value(declared.default_value) if has_default else None
    return {
        "type": declared.type.name,
        "required": declared.required,
        "default": default,
    }


def parameter(formal: Any) -> dict[str, Any]:
    return {
        "name": formal.name,
        "option": formal.option.name,
        "dtypes": [DTYPES[each] for each in formal.types if each in DTYPES],
    }


newest = {}
for schema in sorted(defs.get_all_schemas_with_history(), key=lambda each: each.since_version):
    if not schema.domain:
        newest[schema.name] = {
            "attributes": {name: attribute(each) for name, each in schema.attributes.items()},
            "inputs": [parameter(each) for each in schema.inputs],
            "outputs": [parameter(each) for each in schema.outputs],
        }
print(json.dumps(newest, default=bytes.decode))
