"""Prints, as JSON, the dtypes that ONNX Runtime's CPU kernels take in each input and output."""

from __future__ import annotations

import json
from typing import Any

from onnxruntime.capi import onnxruntime_pybind11_state as runtime

OLDEST_OPSET = 7

schemas = [each for each in runtime.get_all_operator_schema() if not each.domain]
schemas.sort(key=lambda each: each.since_version)


def dtypes(kernel: Any, formal: Any) -> list[str]:
    # A kernel may name a parameter by its type variable or by its own name.
    constraints = kernel.type_constraints
    registered = constraints.get(formal.typeStr, constraints.get(formal.name, formal.types))
    return [
        each.removeprefix("tensor(").removesuffix(")")
        for each in registered
        if each in formal.types and each.startswith("tensor(") and each != "tensor(string)"
    ]


ops: dict[str, Any] = {}
for kernel in runtime.get_all_opkernel_def():
    first, last = kernel.version_range
    older = [
        each for each in schemas if each.name == kernel.op_name and each.since_version <= first
    ]
    if (
        kernel.domain
        or kernel.provider != "CPUExecutionProvider"
        or last < OLDEST_OPSET
        or not older
    ):
        continue
    op = ops.setdefault(kernel.op_name, {"inputs": [], "output": []})
    for slot, formal in enumerate(older[-1].inputs):
        if slot == len(op["inputs"]):
            op["inputs"].append([])
        op["inputs"][slot] += dtypes(kernel, formal)
    op["output"] += dtypes(kernel, older[-1].outputs[0])
print(json.dumps(ops))
