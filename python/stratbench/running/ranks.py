"""This process's place in a job started by mpirun or srun."""

import os
from dataclasses import dataclass

# Slurm gives a batch script rank 0 and the whole job's SLURM_NTASKS, although it runs alone. Only
# a step that srun starts has SLURM_STEP_NUM_TASKS.
_VARIABLES = (
    ("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_SIZE"),
    ("PMI_RANK", "MPI_LOCALRANKID", "PMI_SIZE"),
    ("SLURM_PROCID", "SLURM_LOCALID", "SLURM_STEP_NUM_TASKS"),
)


@dataclass(frozen=True)
class Rank:
    number: int
    on_node: int


def own_rank() -> Rank | None:
    """None for a process that runs alone."""
    for names in _VARIABLES:
        number, on_node, tasks = (os.environ.get(name, "") for name in names)
        if number.isdecimal() and on_node.isdecimal():
            is_alone = int(number) == 0 and tasks in ("", "1")
            return None if is_alone else Rank(int(number), int(on_node))
    return None
