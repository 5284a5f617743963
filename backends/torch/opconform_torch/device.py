"""Starts PyTorch on the device that the options name, and moves tensors to and from it."""

from __future__ import annotations

import importlib
import os

import numpy as np
import torch

import opconform
from opconform.arguments import Array, flat_memory


def _start() -> torch.device:
    torch.set_num_threads(opconform.threads())
    torch.set_grad_enabled(False)
    if module := opconform.option("import"):
        importlib.import_module(module)
    name = opconform.option("device", "cpu")
    try:
        device = torch.device(name)
        torch.empty(1, device=device).cpu()
    except Exception as error:
        reason = str(error).partition("\n")[0]
        raise opconform.Failure(
            f"PyTorch cannot use device={name}: {reason}\nName an interpreter whose PyTorch has "
            "it with python=PATH, or the module that registers it with import=MODULE"
        ) from error
    if device.type == "cpu":
        name += f" {torch.backends.cpu.get_cpu_capability()}"
    if device.type == "cuda":
        name += f", {torch.cuda.get_device_name(device)}"
    opconform.identify("torch", torch.__version__, name)
    return device


DEVICE = _start()
ON_HOST = DEVICE.type == "cpu"
if ON_HOST:
    opconform.fork_workers()
    # A new interpreter would seed it afresh, so unseeded calls must not repeat in each fork.
    os.register_at_fork(after_in_child=torch.default_generator.seed)
else:
    for _kind in ("out_of_bounds", "input_modified"):
        opconform.cannot_check(_kind, "kernels work on copies in the device's memory")

# These exist only as names for tensor subclasses to use, and have no kernels.
_SHELLS = ("int2", "uint2", "int4", "uint4")
DTYPES: dict[str, torch.dtype] = {
    name: getattr(torch, name)
    for name in opconform.DTYPES
    if hasattr(torch, name) and name not in _SHELLS
}

# PyTorch's bridge to NumPy lacks the dtypes of ml_dtypes, so they cross as integers.
_BRIDGED = [name for name in DTYPES if name.startswith(("bfloat", "float8"))]
_BRIDGED_TO_TORCH = {np.dtype(name): DTYPES[name] for name in _BRIDGED if name in np.sctypeDict}
_BRIDGED_TO_NAME = {DTYPES[name]: name for name in _BRIDGED}
DTYPE_OF_ARRAY = {np.dtype(name): DTYPES[name] for name in DTYPES if name in np.sctypeDict}
_NUMPY_BITS = {1: np.int8, 2: np.int16}
_TORCH_BITS = {1: torch.int8, 2: torch.int16}


def wait_for_device() -> None:
    """A kernel's error shows only later, and then in every call, so the worker must be replaced."""
    try:
        torch.get_device_module(DEVICE).synchronize(DEVICE)
    except RuntimeError as error:
        raise opconform.Failure(str(error).partition("\n")[0]) from None


def _share(array: Array) -> torch.Tensor:
    bridged = _BRIDGED_TO_TORCH.get(array.dtype)
    if bridged is None:
        return torch.from_numpy(array)
    return torch.from_numpy(array.view(_NUMPY_BITS[array.itemsize])).view(bridged)


def copy_to_device(array: Array) -> torch.Tensor:
    """A copy with the same strides."""
    if array.size == 0:
        return _share(array).to(DEVICE, copy=True)
    memory, strides = flat_memory(array)
    return _share(memory).to(DEVICE, copy=True).as_strided(array.shape, strides)


to_torch = _share if ON_HOST else copy_to_device


def to_numpy(tensor: torch.Tensor) -> Array:
    if not ON_HOST:
        tensor = tensor.cpu()
    name = _BRIDGED_TO_NAME.get(tensor.dtype)
    array: Array = (tensor if name is None else tensor.view(_TORCH_BITS[tensor.itemsize])).numpy()
    return array if name is None else array.view(opconform.numpy_dtype(name))
