"""What a build depends on besides its sources."""

import os
import platform
import re
import shutil
from pathlib import Path

from stratbench.gpus import installed_gpus

_VARIABLES = (
    "CMAKE_PREFIX_PATH", "CMAKE_TOOLCHAIN_FILE", "CUDAARCHS", "CUDACXX", "CUDAFLAGS",
    "CUDAHOSTCXX", "CXX", "CXXFLAGS", "LDFLAGS", "NVCC_APPEND_FLAGS", "NVCC_PREPEND_FLAGS",
)  # fmt: skip


def _program(name: str, more_folders: str = "") -> tuple[Path, int] | None:
    """Its size changes with its version. Its date would differ between nodes that are alike."""
    found = shutil.which(name) or shutil.which(name, path=more_folders)
    return (Path(found).resolve(), Path(found).stat().st_size) if found else None


def _instruction_sets() -> list[str]:
    """The CPU strategies are compiled for the very CPU that builds them."""
    cpus = Path("/proc/cpuinfo").read_text(encoding="utf-8")
    return re.findall(r"^(?:model name|flags|CPU part|Features)\s*:.*", cpus, re.MULTILINE)[:2]


def toolchain_and_machine() -> list[object]:
    # These are the places in which cmake/architectures.cmake looks.
    toolkits = [os.environ.get("CUDA_HOME"), os.environ.get("CUDA_PATH"), "/usr/local/cuda"]
    folders = os.pathsep.join(f"{toolkit}/bin" for toolkit in toolkits if toolkit)
    is_hidden = os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1")
    return [
        [os.environ.get(name) for name in _VARIABLES],
        _program(os.environ.get("CUDACXX", "nvcc"), folders),
        _program(os.environ.get("CXX", "c++")),
        platform.libc_ver(),
        _instruction_sets(),
        [] if is_hidden else sorted({architecture for _, architecture in installed_gpus()}),
    ]
