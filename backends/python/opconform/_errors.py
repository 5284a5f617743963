"""Puts exceptions into the words of a report."""

from __future__ import annotations

import os
import sys
import traceback

from . import Failure

UNSUPPORTED, REFUSED, FAILED = 1, 2, 3  # oc_status

_PACKAGE_OF_MODULE = {"paddle": "paddlepaddle"}


def _encoded(text: str) -> bytes:
    return text.strip().replace("\0", "\\0").encode(errors="backslashreplace")


def classify(error: BaseException) -> tuple[int, bytes]:
    """The status and the reason for an exception that a kernel raised."""
    if isinstance(error, NotImplementedError):
        return UNSUPPORTED, _encoded(str(error) or "NotImplementedError")
    if isinstance(error, Failure):
        return FAILED, _encoded(str(error))
    text = f"{type(error).__name__}: {error}".strip()
    frames = list(traceback.walk_tb(error.__traceback__))
    if frames:
        frame, line = frames[-1]
        text += f" ({os.path.basename(frame.f_code.co_filename)}:{line})"
    rejection = isinstance(error, Exception) and not isinstance(error, SystemError)
    return REFUSED if rejection else FAILED, _encoded(text)


def why_not_loaded(error: BaseException, path: str) -> bytes:
    """The reason to give for an exception that was raised while the file at `path` loaded."""
    if isinstance(error, Failure):
        return _encoded(str(error))
    if isinstance(error, ModuleNotFoundError) and error.name and "." not in error.name:
        package = _PACKAGE_OF_MODULE.get(error.name, error.name)
        return _encoded(
            f"{sys.executable} has no module '{error.name}': install {package} there, "
            "or name an interpreter that has it with python=PATH"
        )
    # The worker's own frames mean nothing to the user.
    frames = error.__traceback__
    while frames is not None and frames.tb_frame.f_code.co_filename != path:
        frames = frames.tb_next
    return _encoded("".join(traceback.format_exception(type(error), error, frames)))
