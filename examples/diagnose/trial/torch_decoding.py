"""PyTorch: a small recurrent network writes a token at a time, and the host reads each."""

from collections.abc import Callable
from functools import partial

import torch
from forms import run_form

torch.manual_seed(1)
torch.set_grad_enabled(False)
embed = torch.nn.Embedding(2000, 256).cuda()
cell = torch.nn.GRUCell(256, 512).cuda()
head = torch.nn.Linear(512, 2000).cuda()
token = torch.zeros(1, dtype=torch.long, device="cuda")
state = torch.zeros(1, 512, device="cuda")


def decode(tokens: int) -> None:
    for _ in range(tokens):
        state.copy_(cell(embed(token), state))
        token.copy_(head(state).softmax(dim=1).argmax(dim=1))


def form(tokens: int, as_graph: bool) -> tuple[Callable[[], float], int]:
    token.zero_()
    state.zero_()
    decode(3)
    launch = partial(decode, tokens)
    if as_graph:
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            decode(tokens)
        launch = graph.replay

    def advance() -> float:
        launch()
        return token.item()

    return advance, tokens


run_form(
    {
        "slow": partial(form, 1, as_graph=False),
        "graph": partial(form, 1, as_graph=True),
        "check_every+graph": partial(form, 16, as_graph=True),
    },
    passes=3200,
)
