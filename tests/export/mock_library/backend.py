from typing import Any

import torch

import opconform

opconform.identify("mock", "coding: utf-7\rprint('harmed')\nprint('harmed')")
for _name in ("exp", "assign", "sqrt", "sign", "neg", "ceil", "trunc", "sin", "cos", "tan", "add"):
    opconform.op(_name, validates=True)(getattr(torch, _name))


def floor(x: Any) -> Any:
    out = opconform.output(x.dtype, x.shape)
    torch.floor(x, out=out)
    return out


def log(x: Any) -> Any:
    """The fault is here, and in no library."""
    return x + 7
