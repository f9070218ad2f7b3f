"""`solve` and `run --profile`: this process becomes the study binary."""

import os
import signal
from typing import NoReturn

from stratbench.errors import BadInputError
from stratbench.running.binaries import device_arguments, find_binaries
from stratbench.running.request import Request


def become(request: Request, action: str, device: int | None) -> NoReturn:
    """With no process in between, a profiler, a pipe and a signal all reach the binary itself."""
    if len(request.targets) != 1:
        raise BadInputError(f"{action} takes one case: name one study and one --strategy")
    binary = find_binaries(request.targets)[0]
    arguments = request.arguments + device_arguments(device)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(binary, [str(binary), action, *arguments])
