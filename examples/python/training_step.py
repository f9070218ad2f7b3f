"""One step of training a small network: as it is, under torch.compile, or as a CUDA graph?

stratbench run training_step.py
"""

from collections.abc import Callable

import torch
from torch import nn

import stratbench

# Each further size would cost seconds of compiling.
BATCHES = stratbench.only_these([64, 4096, 65536])


@stratbench.race("Is a graph worth it for my training step?", batch=BATCHES)
def training_step(at: stratbench.Setup, batch: int) -> None:
    model = nn.Sequential(nn.Linear(256, 512), nn.GELU(), nn.Linear(512, 10)).cuda()
    # The step updates the weights in place. As outputs, they are put back before every run.
    at.output(model, "weights")
    features = at.input(torch.randn(batch, 256, device="cuda"))
    labels = at.input(torch.randint(10, (batch,), device="cuda"))
    optimizer = torch.optim.SGD(model.parameters(), lr=0.5)

    def forward() -> torch.Tensor:
        return nn.functional.cross_entropy(model(features), labels)

    def step(find_loss: Callable[[], torch.Tensor]) -> torch.Tensor:
        optimizer.zero_grad()
        loss = find_loss()
        loss.backward()
        optimizer.step()
        return loss

    # This compiles the backward pass too. The optimizer's update is one kernel already.
    compiled = torch.compile(forward)
    # Each variant is raced as a graph too, as step_graph and compiled_graph.
    at.variant("step", lambda: step(forward))
    at.variant("compiled", lambda: step(compiled)).rival()
