"""A backend that tries the script of every call of the one that `of=FILE` names.

It judges nothing: each call is unsupported, and the reason says whether its script did the same.
"""

from __future__ import annotations

import runpy
from pathlib import Path
from typing import Any

import ml_dtypes
import numpy as np

import opconform

_FOLDER = Path(opconform.option("script_folder", ""))
_RECORDER = opconform._recorders[0]
_add_op = _RECORDER._add_op


def _outcome(function: Any) -> Any:
    try:
        outputs = function() or []
    except Exception as error:
        return error
    return [np.array(output) for output in outputs[: max(len(opconform.expected()), 1)]]


def _verdict(direct: Any, scripted: Any) -> str:
    if isinstance(direct, Exception) or isinstance(scripted, Exception):
        return "same" if type(scripted) in (type(direct), AssertionError) else f"NO: {scripted!r}"
    if [(x.dtype, x.shape) for x in direct] != [(x.dtype, x.shape) for x in scripted]:
        return "NO: other types"
    same = [x.tobytes() for x in direct] == [x.tobytes() for x in scripted]
    return "same" if same else "other values"


def _compare(kernel: Any, inputs: tuple[Any, ...], keywords: dict[str, Any]) -> str:
    first_input = inputs[0].copy() if keywords.get("in_place") else None
    direct = _outcome(lambda: kernel(*inputs, **keywords))
    if isinstance(direct, NotImplementedError):
        return "unsupported"
    if obstacle := (_FOLDER / "obstacle.txt").read_text():
        return "refused by the adapter" if isinstance(direct, Exception) else f"NO: {obstacle}"
    if first_input is not None:
        inputs[0][...] = first_input
    text = (_FOLDER / "run.py").read_text()
    names = {"np": np, "ml_dtypes": ml_dtypes, "blank": np.empty}
    names.update((f"x{i}", each) for i, each in enumerate(inputs))
    exec(text, names)
    verdict = _verdict(direct, _outcome(names["run"]))
    return f"{verdict}\n{text}" if verdict.startswith("NO") else verdict


def _add_compared_op(op: str, dtypes: int, abilities: int, kernel: Any) -> None:
    def compared(*inputs: Any, **keywords: Any) -> None:
        raise NotImplementedError(_compare(kernel, inputs, keywords))

    _add_op(op, dtypes, abilities, compared)


vars(_RECORDER).update(_add_op=_add_compared_op)
runpy.run_path(opconform.option("of", ""))
