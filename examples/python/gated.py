"""A gated activation: PyTorch as it is, torch.compile, or a Triton kernel?

stratbench run gated.py
"""

import torch
import triton
import triton.language as tl

import stratbench


def eager(x: torch.Tensor) -> torch.Tensor:
    return x * torch.sigmoid(1.702 * x) + 0.1 * torch.tanh(x)


@triton.jit
def gate(out, x, n, block: tl.constexpr):  # Triton gives annotations a meaning of its own.
    index = tl.program_id(0) * block + tl.arange(0, block)
    value = tl.load(x + index, mask=index < n)
    gated = value * tl.sigmoid(1.702 * value) + 0.1 * (2 * tl.sigmoid(2 * value) - 1)
    tl.store(out + index, gated, mask=index < n)


def fused(x: torch.Tensor, block: int) -> torch.Tensor:
    out = torch.empty_like(x)
    gate[(triton.cdiv(len(x), block),)](out, x, len(x), block)
    return out


@stratbench.race("How should I compute a gated activation?", n=[1_000, 100_000, 20_000_000])
def gated(at: stratbench.Setup, n: int) -> None:
    x = at.input(torch.randn(n, device="cuda"))
    compiled = torch.compile(eager)
    at.variant("eager", lambda: eager(x))
    at.variant("compiled", lambda: compiled(x)).rival()
    at.variant("triton", lambda block: fused(x, block), block=[256, 1024])
    at.bytes(2 * x.nbytes)
