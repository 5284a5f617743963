"""The two networks of main.cpp, in Paddle."""

from __future__ import annotations

from typing import Any

import paddle

from opconform.arguments import Array
from opconform_paddle.creation import SOURCES, assign
from opconform_paddle.network import Graph, Network, Tensor
from opconform_paddle.padding import PAD_FORMS, pad3d


def assign_add(graph: Graph, x: Array, constant: Array, *, source: str) -> Tensor:
    return assign(graph, constant, source=source) + graph.tensor(x)


def pad3d_reshape(graph: Graph, x: Array, pads: Array, **keywords: Any) -> Tensor:
    padded = pad3d(graph, x, pads, **keywords)
    return paddle.reshape(padded, paddle.shape(padded))


ASSIGN_ADD = Network("assign_add", assign_add, SOURCES)
PAD3D_RESHAPE = Network("pad3d_reshape", pad3d_reshape, PAD_FORMS)
