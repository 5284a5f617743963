"""Runs a backend's file and finds the kernels in it."""

from __future__ import annotations

import symtable
import sys
import tokenize
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

# Not the file's own name, which may well be that of the library it imports.
_MODULE_NAME = "__backend__"
_SHIPPED = Path(__file__).resolve().parents[2] / "backends"


def run(path: str) -> dict[str, Callable[..., Any]]:
    """Runs the file, and returns the public functions that it defines or assigns, by name."""
    with tokenize.open(path) as file:
        source = file.read()
    folder = Path(path).resolve().parent
    # A file may import its neighbours; but the shipped torch.py must not be taken for torch.
    if folder != _SHIPPED:
        sys.path.insert(0, str(folder))
    module = sys.modules[_MODULE_NAME] = ModuleType(_MODULE_NAME)
    module.__file__ = path
    exec(compile(source, path, "exec", dont_inherit=True), vars(module))

    if hasattr(module, "__all__"):
        return {name: getattr(module, name) for name in module.__all__}
    symbols = symtable.symtable(source, path, "exec").get_symbols()
    assigned = {symbol.get_name() for symbol in symbols if symbol.is_assigned()}
    return {
        name: value
        for name, value in vars(module).items()
        if callable(value)
        and not isinstance(value, type)
        and not name.startswith("_")
        and (name in assigned or getattr(value, "__module__", None) == _MODULE_NAME)
    }
