"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

Targets = Annotated[
    list[str] | None, typer.Argument(help="Studies, .cu or .py files, or paths of study binaries.")
]
Sets = Annotated[
    list[str] | None, typer.Option("--set", metavar="AXIS=V", help="An axis or a knob; see list.")
]
Input = Annotated[Path | None, typer.Option("--input", help="In place of the generated input.")]
Device = Annotated[int | None, typer.Option(min=0, help="The GPU to use.")]
IncludeFolders = Annotated[
    list[Path] | None, typer.Option("-I", metavar="DIR", help="A .cu file's include folder.")
]
Defines = Annotated[
    list[str] | None, typer.Option("-D", metavar="NAME[=V]", help="A .cu file's macro.")
]
LibraryFolders = Annotated[
    list[Path] | None, typer.Option("-L", metavar="DIR", help="A .cu file's library folder.")
]
Libraries = Annotated[
    list[str] | None,
    typer.Option("-l", metavar="NAME", help="A .cu file's library, such as cublas."),
]
NvccFlags = Annotated[
    list[str] | None,
    typer.Option("--nvcc-flag", metavar="FLAG", help="Passed to nvcc for a .cu file."),
]
Sources = Annotated[
    list[Path] | None,
    typer.Option("--source", metavar="FILE", help="A further source or object of a .cu file."),
]

Source = Annotated[
    Path | None, typer.Option("--from", help="By default your results, else the published.")
]
AsJson = Annotated[bool, typer.Option("--json", help="For scripts.")]
KeepOrder = Annotated[bool, typer.Option("--keep-order", help="Output in order.")]
AllowGaps = Annotated[bool, typer.Option("--allow-gaps", help="Output may have gaps.")]
Dense = Annotated[bool, typer.Option("--dense", help="No gaps, which is the default.")]
SameEvents = Annotated[
    bool, typer.Option("--same-events", help="The same random numbers as the other strategies.")
]
OwnBuffer = Annotated[bool, typer.Option("--own-buffer", help="No special memory.")]
NoSpin = Annotated[bool, typer.Option("--no-spin", help="No spinning CPU core.")]
GpuOnly = Annotated[bool, typer.Option("--gpu-only", help="No cpu_* strategy.")]
AnyProblem = Annotated[
    bool, typer.Option("--any-problem", help="Nothing that asks more of your problem.")
]
MaxArch = Annotated[
    str | None, typer.Option(metavar="SM", help="Nothing newer than this, such as sm_80.")
]
