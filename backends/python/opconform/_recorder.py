"""For `opconform export`: writes what a kernel asks of PyTorch or Paddle into a folder.

`run.py` is written before each call to the library, since that call may end the process.
`obstacle.txt` says why the kernel cannot be written as a script, if it cannot.
"""

from __future__ import annotations

import builtins
import importlib
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from . import _native
from ._literals import derived, dtype_text
from ._script import Code
from ._tracing import Traced, Tracer
from .arguments import Array

_LIBRARIES = ("torch", "paddle")


class Recorder:
    """Make it before the backend's file runs."""

    def __init__(self, folder: Path, backend_file: Path, device_module: str | None) -> None:
        self._folder = folder
        self._home = backend_file.resolve().parent
        self._tracer = Tracer()
        self._tracer.before_step = self._save
        self._device_module = device_module
        self._has_own_check = False
        self._first_step: int | None = None
        self._import = builtins.__import__
        self._add_op = _native.add_op
        self._output = _native.output
        vars(builtins).update(__import__=self._traced_import)
        vars(_native).update(add_op=self._add_traced_op, output=self._traced_output)

    def add_check(self, template: str, objects: tuple[Any, ...]) -> None:
        self._tracer.add(Code.of(template, *map(self._tracer.code, objects)))
        self._has_own_check = True

    def _is_backend(self, module: dict[str, Any]) -> bool:
        package = module.get("__name__", "").partition(".")[0]
        if package == "__backend__" or package.startswith("opconform_"):
            return True
        # A neighbour of the backend's file; not a library in an environment below its folder.
        file = Path(module.get("__file__") or "/")
        is_neighbour = file == self._home / f"{package}.py" or self._home / package in file.parents
        return is_neighbour and package not in _LIBRARIES

    def _traced_import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        library = name.partition(".")[0]
        if level > 0 or library not in _LIBRARIES or not self._is_backend(globals or {}):
            return self._import(name, globals, locals, fromlist, level)
        importlib.import_module(library)
        loaded = set(sys.modules)
        module = self._import(name, globals, locals, fromlist, level)
        asked = [name, *(f"{name}.{member}" for member in fromlist or ())]
        imports = self._tracer.script.imports
        imports += [library, *(each for each in asked if each in sys.modules.keys() - loaded)]
        return Traced(self._tracer, module, Code(name if fromlist else library))

    def _traced_output(self, index: int, dtype: Any, shape: tuple[int, ...]) -> Array:
        array = self._output(index, dtype, shape)
        code = Code(f"blank({array.shape}, {dtype_text(array.dtype)})")
        self._tracer.arrays.append((self._tracer.add(code, wanted=False).result(), array))
        return array

    def _add_traced_op(self, op: str, dtypes: int, abilities: int, kernel: Any) -> None:
        self._add_op(op, dtypes, abilities, lambda *a, **k: self._record(kernel, a, k))

    def _record(self, kernel: Callable[..., Any], inputs: Any, keywords: dict[str, Any]) -> Any:
        tracer = self._tracer
        self._start(inputs)
        try:
            result = kernel(*inputs, **keywords)
            if result is None:
                result = inputs[0] if keywords.get("in_place") else ()
            outputs = tuple(map(np.asarray, result if isinstance(result, tuple) else (result,)))
            self._return(outputs[: max(len(_native.expected()), 1)])
            return outputs
        except Exception as error:
            if tracer.raised is None and not self._has_own_check:
                tracer.obstacle = f"the backend's own code raises {error!r}, and not its library"
            raise
        finally:
            self._save()

    def _start(self, inputs: tuple[Array | None, ...]) -> None:
        tracer = self._tracer
        if self._first_step is None:
            self._first_step = len(tracer.script.steps)
            tracer.script.imports += filter(None, [self._device_module])
        for step in tracer.script.steps[self._first_step :]:
            step.wanted = False
        tracer.in_kernel, tracer.obstacle, tracer.raised = True, "", None
        tracer.arrays = [(Code(f"x{i}"), x) for i, x in enumerate(inputs) if x is not None]
        self._has_own_check = False

    def _return(self, outputs: tuple[Array, ...]) -> None:
        tracer = self._tracer
        if self._has_own_check:
            return
        codes = [code for output in outputs if (code := derived(output, tracer.arrays))]
        if codes and len(codes) == len(outputs) and tracer.script.imports:
            tracer.add(Code.of("return [{}]", Code.listed(codes)))
        else:
            tracer.obstacle = "an output is not one that PyTorch or Paddle returned"

    def _save(self) -> None:
        if not self._tracer.in_kernel:
            return
        (self._folder / "run.py").write_text(self._tracer.script.text(), encoding="utf-8")
        (self._folder / "obstacle.txt").write_text(self._tracer.obstacle, encoding="utf-8")
