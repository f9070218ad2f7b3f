"""What forms.cuh is to the CUDA programs."""

import sys
import time
from collections.abc import Callable


def run_form(
    forms: dict[str, Callable[[], tuple[Callable[[], float], int]]],
    passes: int,
) -> None:
    """A form returns a function that runs some passes and gives the answer so far, and how many."""
    named = sys.argv[1:]
    if not named or set(named) - set(forms):
        print("Name some of these forms:", *forms, file=sys.stderr)
        sys.exit(2)
    for name in named:
        advance, at_a_time = forms[name]()
        start = time.perf_counter()
        answer = [advance() for _ in range(passes // at_a_time)][-1]
        each = 1e6 * (time.perf_counter() - start) / passes
        print(f"The answer is {answer:.9g}, after {passes} passes of {each:.2f} us.")
