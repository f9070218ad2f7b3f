"""This process's place in a job started by mpirun or srun."""

import os
from dataclasses import dataclass

_VARIABLES = (
    ("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_LOCAL_RANK"),
    ("PMI_RANK", "MPI_LOCALRANKID"),
    ("SLURM_PROCID", "SLURM_LOCALID"),
)


@dataclass(frozen=True)
class Rank:
    number: int
    on_node: int


def own_rank() -> Rank | None:
    for names in _VARIABLES:
        number, on_node = (os.environ.get(name, "") for name in names)
        if number.isdecimal() and on_node.isdecimal():
            return Rank(int(number), int(on_node))
    return None
