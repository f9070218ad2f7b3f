"""How many compilers may run at once in a container or a batch job."""

import math
import os
from collections.abc import Iterator
from pathlib import Path

# nvcc takes about this much on the largest study.
_BYTES_OF_A_COMPILER = 1.5e9


def _folders(root: Path, controller: str) -> Iterator[Path]:
    """This process's group and all above it, in version 1's tree or in version 2's."""
    groups = root / "proc/self/cgroup"
    for line in groups.read_text(encoding="utf-8").splitlines() if groups.exists() else []:
        _, controllers, path = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            tree = root / "sys/fs/cgroup" / (controller if controllers else "")
            own = Path(path.lstrip("/"))
            yield from (tree / each for each in (own, *own.parents))


def _numbers(folder: Path, *names: str) -> list[int]:
    """No limit is written as "max" or as -1."""
    paths = [folder / name for name in names if os.access(folder / name, os.R_OK)]
    return [int(word) for path in paths for word in path.read_bytes().split() if word.isdigit()]


def build_jobs(root: Path = Path("/")) -> int:
    limits: list[float] = [len(os.sched_getaffinity(0))]
    for folder in _folders(root, "cpu"):
        match _numbers(folder, "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"):
            case [quota, period]:
                limits.append(math.ceil(quota / period))
    for folder in _folders(root, "memory"):
        memory = _numbers(folder, "memory.max", "memory.limit_in_bytes")
        limits += [each / _BYTES_OF_A_COMPILER for each in memory]
    return max(int(min(limits)), 1)
