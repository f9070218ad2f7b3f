"""`diagnose`: where the time of a program's loops goes, and which changes fit them."""

from pathlib import Path

from stratbench.diagnosis.diagnose import diagnose
from stratbench.diagnosis.nsys import read_nsys
from stratbench.diagnosis.pytorch import read_pytorch
from stratbench.printing import say
from stratbench_plots.diagnosis.model import Diagnosis
from stratbench_plots.diagnosis.terminal import screen
from stratbench_plots.diagnosis.write import refuse_foreign_files, write_diagnosis
from stratbench_plots.errors import BadInputError


def diagnosis_of(path: Path) -> Diagnosis:
    with path.open("rb") as file:
        opening = file.read(16)
    if opening == b"SQLite format 3\0":
        return diagnose(read_nsys(path), "Nsight Systems")
    if path.suffix in (".nsys-rep", ".qdrep"):
        raise BadInputError(f"{path}: export it first, with: nsys export --type sqlite")
    return diagnose(read_pytorch(path, opening.startswith(b"\x1f\x8b")), "PyTorch's profiler")


def diagnose_file(path: Path, folder: Path) -> None:
    refuse_foreign_files(folder)
    diagnosis = diagnosis_of(path)
    if not diagnosis.traced_us:
        raise BadInputError(f"{path}: holds no CUDA calls with work on a GPU; profile CUDA too")
    page = write_diagnosis(diagnosis, folder)
    for line in screen(diagnosis):
        say(line)
    if diagnosis.loops:
        say(f"Page: {page.resolve()}")
