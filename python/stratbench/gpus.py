"""The GPUs of this machine, learnt without opening any, as cmake/architectures.cmake does."""

import re
import shutil
import subprocess


def installed_gpus() -> list[tuple[str, int]]:
    """The name and architecture of each."""
    if shutil.which("nvidia-smi") is None:
        return []
    query = ["nvidia-smi", "--query-gpu=name,compute_cap", "--format=csv,noheader"]
    listed = subprocess.run(query, capture_output=True, errors="replace", check=False).stdout
    gpus = re.findall(r"^(.+), (\d+)\.(\d)$", listed, re.MULTILINE)
    return [(name, int(major + minor)) for name, major, minor in gpus]
