"""Attention and rotary embeddings."""

from __future__ import annotations

from contextlib import nullcontext

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel

import opconform

from .declaring import declare


def _unpacked(x: Tensor, heads: int) -> Tensor:
    return x if x.ndim == 4 else x.unflatten(2, (heads, x.shape[2] // heads)).transpose(1, 2)


def _one_mask(
    q: Tensor, k: Tensor, mask: Tensor | None, lengths: Tensor | None, causal_offset: int | None
) -> Tensor:
    """PyTorch takes one mask, of rank 2 or more, that reaches every key."""
    keys = torch.arange(k.shape[2], device=q.device)
    queries = torch.arange(q.shape[2], device=q.device)[:, None]
    mask = torch.ones_like(keys, dtype=torch.bool) if mask is None else mask
    mask = mask if mask.ndim > 1 else mask[None]
    hidden = False if mask.dtype == torch.bool else -torch.inf
    if mask.shape[-1] < len(keys):
        mask = functional.pad(mask, (0, len(keys) - mask.shape[-1]), value=hidden)
    if causal_offset is not None:
        mask = mask.where(keys <= queries + causal_offset, hidden)
    return mask if lengths is None else mask.where(keys < lengths[:, None, None, None], hidden)


def attention(
    q: Tensor,
    k: Tensor,
    v: Tensor,
    mask: Tensor | None = None,
    past_key: Tensor | None = None,
    past_value: Tensor | None = None,
    lengths: Tensor | None = None,
    *,
    is_causal: int = 0,
    q_num_heads: int = 0,
    kv_num_heads: int = 0,
    scale: float | None = None,
    softcap: float = 0,
    softmax_precision: str | None = None,
    qk_matmul_output_mode: int = 0,
    kernel: str,
) -> tuple[Tensor, ...]:
    if softcap or len(opconform.expected()) > 3:
        raise NotImplementedError("PyTorch's attention neither caps nor returns the scores")
    packed = q.ndim == 3
    q, k, v = _unpacked(q, q_num_heads), _unpacked(k, kv_num_heads), _unpacked(v, kv_num_heads)
    past = 0
    if past_key is not None and past_value is not None:
        past = past_key.shape[2]
        k, v = torch.cat([past_key, k], 2), torch.cat([past_value, v], 2)
    if mask is not None or lengths is not None or (is_causal and past):
        mask = _one_mask(q, k, mask, lengths, past if is_causal else None)
    with sdpa_kernel(SDPBackend.MATH) if kernel == "math" else nullcontext():
        y = functional.scaled_dot_product_attention(
            q,
            k,
            v,
            mask,
            is_causal=bool(is_causal) and mask is None,
            scale=scale,
            enable_gqa=q.shape[1] != k.shape[1],
        )
    return y.transpose(1, 2).flatten(2) if packed else y, k, v


def rotary_embedding(*tensors: Tensor, interleaved: int = 0, **extents: int) -> Tensor:
    # The same function as torch.onnx.ops.rotary_embedding runs, without the import of the compiler
    # that the first call of any custom op brings.
    function = torch.onnx.ops.aten_decompositions()[torch.ops.onnx.RotaryEmbedding.opset23]
    result: Tensor = function(*tensors, interleaved=bool(interleaved), **extents)
    return result


declare("attention", attention, tensors=7, variants={"kernel": ("chosen", "math")})
declare("rotary_embedding", rotary_embedding, tensors=4, validates=True)
