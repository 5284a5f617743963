"""Paddle2ONNX in a process of its own.

It answers an op or a dtype that it lacks with abort(). In the worker that would read as
a crash, and cost a restart; here it costs a fork, and its last words say which it was.
"""

from __future__ import annotations

import ctypes
import functools
import multiprocessing
import os
import re
import signal
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess

import onnx
import paddle
import paddle2onnx

import opconform
from opconform_paddle.static import Program, static_mode

_PR_SET_PDEATHSIG = 1
_COMPLAINT = re.compile(r"\[ERROR\]\s*([^\n\x1b]+)")
_LACK = re.compile(
    r"Due to the unsupported operators|Unsupported data type|Only support data type of \S+"
)
_LIMIT = re.compile(
    r"(?<=\] )[^\[\]\n]+(?=\n.*There are unsupported features)"
    r"|opset must >= \d+|it cannot be exported by Paddle2ONNX|Rank of input should greater than \d"
)


class Lack(NotImplementedError):
    """Of an op or a dtype, whatever the shapes, the attributes and the opset."""


@dataclass(frozen=True)
class Model:
    serialized: bytes
    opset: int
    """Later than the one asked for, if its ops need that."""
    nodes: list[str]
    complaints: str
    """The errors that were printed on the way. Some do not stop an export."""


@contextmanager
def _saved(built: Program) -> Iterator[str]:
    """Paddle2ONNX reads only a file whose name ends in .json. This one at least stays in memory."""
    with static_mode(), tempfile.TemporaryDirectory(prefix="opconform-", dir="/dev/shm") as folder:
        paddle.static.save_inference_model(
            f"{folder}/model", built.inputs, list(built.outputs), None, program=built.program
        )
        yield f"{folder}/model.json"


def _converted(saved: str, opset: int) -> bytes:
    return bytes(paddle2onnx.export(saved, "", opset_version=opset, auto_upgrade_opset=True))


def export_here(built: Program, opset: int) -> bytes:
    """For a program that is sure to convert."""
    with _saved(built) as saved:
        return _converted(saved, opset)


def _serve(connection: Connection, log: int) -> None:
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    # The inherited handler would spend longer on a backtrace than an export takes.
    signal.signal(signal.SIGABRT, signal.SIG_DFL)
    os.dup2(log, 1)
    os.dup2(log, 2)
    while True:
        connection.send_bytes(_converted(*connection.recv()))


class Exporter:
    def __init__(self) -> None:
        self._running: tuple[BaseProcess, Connection] | None = None
        warnings.filterwarnings("ignore", "no variable in your model")

    @functools.cached_property
    def _log(self) -> int:
        """Made on first use, so that workers forked from one origin do not share it."""
        return os.memfd_create("paddle2onnx-log")

    def _start(self) -> tuple[BaseProcess, Connection]:
        context = multiprocessing.get_context("fork")
        ours, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(theirs, self._log))
        process.start()
        theirs.close()
        return process, ours

    def _output(self) -> str:
        return os.pread(self._log, os.fstat(self._log).st_size, 0).decode(errors="replace")

    def _complaints(self) -> str:
        return "\n".join(_COMPLAINT.findall(self._output()))

    def export(self, built: Program, opset: int) -> Model:
        with _saved(built) as saved:
            serialized = self._convert(saved, opset)
        parsed = onnx.load_from_string(serialized)
        nodes = [node.op_type for node in parsed.graph.node]
        return Model(serialized, parsed.opset_import[0].version, nodes, self._complaints())

    def _convert(self, saved: str, opset: int) -> bytes:
        os.ftruncate(self._log, 0)
        os.lseek(self._log, 0, os.SEEK_SET)
        process, connection = self._running = self._running or self._start()
        connection.send((saved, opset))
        try:
            return connection.recv_bytes()
        except EOFError:
            self._running = None
            process.join()
            raise self._cause_of_death(process.exitcode or 0) from None

    def _cause_of_death(self, exit_code: int) -> Exception:
        complaints = self._complaints()
        if lack := _LACK.search(complaints):
            return Lack(f"Paddle2ONNX: {lack[0]}")
        if limit := _LIMIT.search(complaints):
            return NotImplementedError(f"Paddle2ONNX: {limit[0]}")
        if complaints and (exit_code >= 0 or exit_code == -signal.SIGABRT):
            return ValueError(complaints)
        end = signal.Signals(-exit_code).name if exit_code < 0 else f"status {exit_code}"
        return opconform.Failure(f"Paddle2ONNX ended with {end}\n{self._output()}")
