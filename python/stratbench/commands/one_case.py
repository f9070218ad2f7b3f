"""`solve` and `run --profile`: this process becomes the study binary."""

import os
import signal
from typing import NoReturn

from stratbench.running.binaries import (
    built_studies,
    plan,
    with_rare_types,
)
from stratbench.running.request import Request
from stratbench_plots.errors import BadInputError


def become(request: Request, action: str) -> NoReturn:
    """With no process in between, a profiler, a pipe and a signal all reach the binary itself."""
    if len(request.targets) != 1:
        raise BadInputError(f"{action} takes one case: name one study and one --strategy")
    binary = request.binaries[0]
    if binary in built_studies().values() and (found := plan(binary, [])).lacks_rare_types:
        # A pipe can be read only once, so nobody can tell beforehand what it will need.
        is_pipe = request.input is not None and request.input.is_fifo()
        if is_pipe or plan(binary, [action, *request.arguments]).needs_rare_types:
            binary = with_rare_types(binary, found.study.name)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(binary, [str(binary), action, *request.arguments])
