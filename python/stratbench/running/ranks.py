"""This process's place in a job started by mpirun, srun or Cray's mpiexec."""

import os
from dataclasses import dataclass

# Slurm gives a batch script rank 0 and the whole job's SLURM_NTASKS, although it runs alone. Only
# a step that srun starts has SLURM_STEP_NUM_TASKS.
_VARIABLES = (
    ("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_SIZE"),
    ("PALS_RANKID", "PALS_LOCAL_RANKID", "PMI_SIZE"),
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
            # Cray's launcher may not say how many ranks there are, and sets these for no script.
            is_alone = int(number) == 0 and (tasks == "1" or not (tasks or "PALS" in names[0]))
            return None if is_alone else Rank(int(number), int(on_node))
    return None
