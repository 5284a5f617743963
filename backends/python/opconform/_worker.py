"""The worker's start: readies the interpreter, loads the backend, and hands over to C++."""

from __future__ import annotations

import contextlib
import gc
import io
import os
import platform
import signal
import sys
from pathlib import Path
from typing import NoReturn

from . import (
    DTYPES,
    Failure,
    _backend_file,
    _declared,
    _errors,
    _native,
    _recorders,
    identify,
    op,
    option,
    threads,
)


def _prepare_numpy() -> None:
    # These libraries read their variables once, as they load.
    for library in ("OMP", "MKL", "OPENBLAS"):
        os.environ[f"{library}_NUM_THREADS"] = str(threads())
    import numpy as np

    # Cases overflow and divide by zero on purpose.
    np.seterr(all="ignore")
    with contextlib.suppress(ModuleNotFoundError):
        import ml_dtypes  # noqa: F401 - it teaches NumPy the names of bfloat16 and float8.
    dtypes = {name: np.dtype(name) for name in DTYPES if name in np.sctypeDict}
    _native.prepare_calls(dtypes, _errors.classify)


def _declare(path: str) -> None:
    identify(Path(path).stem, f"Python {platform.python_version()}")
    _native.cannot_check(
        "unwritten_output", "it is seen only where a kernel writes to opconform.output()"
    )
    if folder := option("script_folder"):
        from ._recorder import Recorder

        _recorders.append(Recorder(Path(folder), Path(path), option("import")))
    functions = _backend_file.run(path)
    decorated = {id(kernel) for kernel in _declared.values()}
    for name, function in functions.items():
        if name not in _declared and id(function) not in decorated:
            op(name)(function)
    if not _declared:
        raise Failure("it defines no function; write one for each op, named after the op")


def _load(encoded_path: bytes) -> bytes | None:
    path = os.fsdecode(encoded_path)
    try:
        _prepare_numpy()
        _declare(path)
    except BaseException as error:
        return _errors.why_not_loaded(error, path)
    # A large library leaves many objects, which every full collection would visit again.
    gc.freeze()
    return None


def serve() -> NoReturn:
    # Ctrl-C ends the worker with the judge, and is not an exception of some kernel's.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # What a kernel printed just before it crashed must have left the buffer.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True, errors="backslashreplace")
    _native.serve(_load, "--stdio" in sys.argv)
