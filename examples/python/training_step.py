"""One step of training a small network: as it is, or as a CUDA graph?

stratbench run training_step.py
"""

import torch
from torch import nn

import stratbench


@stratbench.race("Is a graph worth it for my training step?", batch=[64, 4096, 65536])
def training_step(at: stratbench.Setup, batch: int) -> None:
    model = nn.Sequential(nn.Linear(256, 512), nn.GELU(), nn.Linear(512, 10)).cuda()
    # The step updates the weights in place. As outputs, they are put back before every run.
    at.output(model, "weights")
    features = at.input(torch.randn(batch, 256, device="cuda"))
    labels = at.input(torch.randint(10, (batch,), device="cuda"))
    optimizer = torch.optim.SGD(model.parameters(), lr=0.5)

    def step() -> torch.Tensor:
        optimizer.zero_grad()
        loss = nn.functional.cross_entropy(model(features), labels)
        loss.backward()
        optimizer.step()
        return loss

    # Each variant is raced as a graph too, here under the name step_graph.
    at.variant("step", step)
