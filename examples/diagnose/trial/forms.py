"""What forms.cuh is to the CUDA programs."""

import sys
import time
from collections.abc import Callable


def run_form(
    forms: dict[str, Callable[[], tuple[Callable[[], float], int]]],
    passes: int,
) -> None:
    """A form returns a function that runs some passes and gives the answer so far, and how many."""
    if len(sys.argv) != 2 or sys.argv[1] not in forms:
        print("Name one of these forms:", *forms, file=sys.stderr)
        sys.exit(2)
    advance, at_a_time = forms[sys.argv[1]]()
    start = time.perf_counter()
    answer = [advance() for _ in range(passes // at_a_time)][-1]
    each = 1e6 * (time.perf_counter() - start) / passes
    print(f"The answer is {answer:.9g}, after {passes} passes of {each:.2f} us.")
