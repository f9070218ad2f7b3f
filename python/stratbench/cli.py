"""The command line. Each command imports its own modules, as plotting is slow to load."""

import atexit
import gc
import math
import os
import re
import shlex
import signal
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from stratbench import __version__
from stratbench.options import (
    AllowGaps,
    AnyProblem,
    AsJson,
    Defines,
    Dense,
    Device,
    GpuOnly,
    IncludeFolders,
    Input,
    KeepOrder,
    Libraries,
    LibraryFolders,
    MaxArch,
    NoSpin,
    NvccFlags,
    OwnBuffer,
    SameEvents,
    Sets,
    Source,
    Sources,
    Targets,
)
from stratbench.places import own_results, results_at
from stratbench.printing import note, say
from stratbench_plots.errors import BadInputError

if TYPE_CHECKING:
    from stratbench.building.build_options import BuildOptions
    from stratbench_plots.analysis.advice import Limits

_ENVIRONMENT = dict(os.environ)
"""As the user gave it, which `main` then changes."""

app = typer.Typer(
    help="Answers 'how should I structure this on my GPU?' by measurement.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


def _print_version(wanted: bool) -> None:
    if wanted:
        say(f"stratbench {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    _version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    pass


def _build_options(context: typer.Context) -> "BuildOptions":
    """From the options that all commands share which take a .cu file."""
    from stratbench.building.build_options import BuildOptions

    def given(name: str) -> list[str]:
        return list(map(str, context.params[name] or ()))

    def paths(name: str) -> list[Path]:
        return list(map(Path, given(name)))

    return BuildOptions(
        paths("include_folders"), given("defines"), paths("library_folders"), given("libraries"),
        given("nvcc_flags"), paths("sources"),
    )  # fmt: skip


@app.command("list")
def list_command(
    context: typer.Context,
    targets: Targets = None,
    input_file: Input = None,
    device: Device = None,
    include_folders: IncludeFolders = None,
    defines: Defines = None,
    library_folders: LibraryFolders = None,
    libraries: Libraries = None,
    nvcc_flags: NvccFlags = None,
    sources: Sources = None,
) -> None:
    """Show studies, axes, strategies, and what this GPU cannot run."""
    from stratbench.commands.listing import list_studies
    from stratbench.running.request import Request
    from stratbench.running.targets import built_targets

    built = built_targets(targets or [], _build_options(context))
    list_studies(Request(built, [], [], input_file, device=device))


@app.command()
def run(
    context: typer.Context,
    targets: Targets = None,
    quick: Annotated[bool, typer.Option("--quick", help="A few points, and no tuning.")] = False,
    full: Annotated[bool, typer.Option("--full", help="The long sweep.")] = False,
    strategy: Annotated[list[str] | None, typer.Option(metavar="GLOB", help="Only these.")] = None,
    sets: Sets = None,
    input_file: Input = None,
    device: Device = None,
    out: Annotated[Path | None, typer.Option(help="The folder for results and report.")] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with a stopped run.")] = False,
    control: Annotated[
        bool, typer.Option("--control", help="Race each strategy against a copy of itself too.")
    ] = False,
    profile: Annotated[
        bool, typer.Option("--profile", help="Run one case once, in NVTX ranges, for Nsight.")
    ] = False,
    deadline: Annotated[
        float, typer.Option(min=0.1, max=86400, help="Seconds after which one run counts as hung.")
    ] = 30,
    budget: Annotated[
        float | None, typer.Option(min=1, max=1e7, metavar="SECONDS", help="End within this time.")
    ] = None,
    repetitions: Annotated[
        int | None, typer.Option(min=1, max=10000, metavar="N", help="N samples of every case.")
    ] = None,
    no_narrow: Annotated[
        bool, typer.Option("--no-narrow", help="Add no points where the winner changes.")
    ] = False,
    require_gpu: Annotated[
        bool, typer.Option("--require-gpu", help="Exit 2 rather than measure the CPU alone.")
    ] = False,
    cold: Annotated[bool, typer.Option("--cold", help="Flush L2 before each run.")] = False,
    detail: Annotated[
        bool, typer.Option("--detail", help="Print the verdict at every point of every study.")
    ] = False,
    explain: Annotated[
        bool, typer.Option("--explain", help="Then list each one's kernels, copies and waits.")
    ] = False,
    include_source: Annotated[
        bool, typer.Option("--include-source", help="Put your source and defines in the results.")
    ] = False,
    include_folders: IncludeFolders = None,
    defines: Defines = None,
    library_folders: LibraryFolders = None,
    libraries: Libraries = None,
    nvcc_flags: NvccFlags = None,
    sources: Sources = None,
) -> None:
    """Measure, print the verdicts, and write the results and the report."""
    from stratbench.running.budget import Budget
    from stratbench.running.request import Request
    from stratbench.running.targets import built_targets

    flags = ["--quick"] * quick + ["--full"] * full + ["--control"] * control
    flags += ["--require-gpu"] * require_gpu + ["--cold"] * cold
    flags += ["--include-source"] * include_source
    flags += [f"--benchmark_repetitions={repetitions}"] if repetitions else []
    if budget is not None and math.isnan(budget):
        raise BadInputError("--budget: give a number of seconds")
    built = built_targets(targets or [], _build_options(context), include_source)
    request = Request(built, strategy or [], sets or [], input_file, flags, device)
    if profile:
        from stratbench.commands.one_case import become

        become(request, "--profile")
    allowed = None
    if budget:
        # The budget starts once the studies are built, and covers loading the modules below.
        request.plans()
        allowed = Budget(time.monotonic(), budget)
    from stratbench.commands.run import run as run_studies
    from stratbench.running.measure import Effort

    effort = Effort(deadline, narrow=not quick and not no_narrow, budget=allowed)
    raise typer.Exit(run_studies(request, out or own_results(), resume, effort, detail, explain))


@app.command(context_settings={"allow_interspersed_args": False})
def diagnose(
    command: Annotated[
        list[str] | None, typer.Argument(metavar="[-- PROGRAM ARGUMENTS...]", show_default=False)
    ] = None,
    source: Annotated[
        Path | None,
        typer.Option(
            "--from",
            metavar="FILE",
            help="A trace.zip, an nsys export in SQLite, or a PyTorch trace.",
        ),
    ] = None,
    out: Annotated[Path, typer.Option(help="The folder for the JSON and the page.")] = Path(
        "stratbench-diagnosis"
    ),
    seconds: Annotated[
        float | None, typer.Option(metavar="N", help="Trace only so long, from the first launch.")
    ] = None,
    twice: Annotated[
        bool, typer.Option("--twice", help="Run the program again, for better times of the host.")
    ] = False,
) -> None:
    """Say where a program's loops spend their time, and what each change would gain."""
    from stratbench.commands.diagnose import Program, diagnose_file, diagnose_program

    if bool(command) == (source is not None):
        raise BadInputError("give either a program, as in: diagnose -- ./solver, or --from FILE")
    if seconds is not None and not 0 < seconds < math.inf:
        raise BadInputError("--seconds: give a number above 0")
    if seconds and twice:
        raise BadInputError("--seconds and --twice exclude each other, as both runs must be whole")
    if source is None:
        program = Program(command or [], _ENVIRONMENT, seconds, twice)
        raise typer.Exit(diagnose_program(program, out))
    if seconds or twice:
        raise BadInputError("--seconds and --twice apply only to a program")
    diagnose_file(source, out)


@app.command()
def solve(
    context: typer.Context,
    study: str,
    strategy: Annotated[str, typer.Option(metavar="NAME", help="The strategy that computes it.")],
    sets: Sets = None,
    input_file: Input = None,
    device: Device = None,
    include_folders: IncludeFolders = None,
    defines: Defines = None,
    library_folders: LibraryFolders = None,
    libraries: Libraries = None,
    nvcc_flags: NvccFlags = None,
    sources: Sources = None,
) -> None:
    """Print the answer that one strategy computes, as CSV."""
    from stratbench.commands.one_case import become
    from stratbench.running.request import Request
    from stratbench.running.targets import built_targets

    built = built_targets([study], _build_options(context))
    become(Request(built, [strategy], sets or [], input_file, device=device), "--solve")


@app.command()
def report(
    folders: Annotated[list[Path], typer.Argument(help="Several are shown side by side.")],
    out: Annotated[
        Path | None, typer.Option(help="By default the folder itself, or ./stratbench-report.")
    ] = None,
) -> None:
    """Draw the report from saved results. Needs no GPU."""
    from stratbench_plots.analysis.nodes import odd_nodes
    from stratbench_plots.reader import read_runs
    from stratbench_plots.report.write import write_report
    from stratbench_plots.words.warnings import node_findings, warnings_of

    runs = read_runs(map(results_at, folders))
    in_place = len(folders) == 1 and folders[0].is_dir()
    page = write_report(runs, out or (folders[0] if in_place else Path("stratbench-report")), note)
    for line in node_findings(odd_nodes(runs)) + warnings_of(runs):
        say(f"Warning: {line}")
    say(f"Report: {page.resolve()}")


@app.command()
def show(
    studies: Annotated[list[str] | None, typer.Argument(help="Each is shown in full.")] = None,
    source: Source = None,
) -> None:
    """Print the answers of saved results: all on one screen, or a study in full. Needs no GPU."""
    from stratbench.commands.show import show as show_saved

    show_saved(studies or [], source)


def _limits(context: typer.Context) -> "Limits":
    """From the options that `advise` and `export` share."""
    from stratbench_plots.analysis.advice import Limits

    given, architecture = context.params, None
    if (typed := given["max_arch"]) is not None:
        if not (match := re.fullmatch(r"(?:sm_?)?([0-9]{1,2})\.?([0-9])[af]?", typed.lower())):
            raise BadInputError(f"--max-arch {typed}: write it as sm_80, 80 or 8.0")
        architecture = int(match[1] + match[2])
    if given["dense"] and given["allow_gaps"]:
        raise BadInputError("--dense and --allow-gaps contradict each other")
    kept_by = {
        "order": "keep_order",
        "exact_sequence": "same_events",
        "own_buffer": "own_buffer",
        "idle_core": "no_spin",
    }
    must_keep = frozenset(what for what, option in kept_by.items() if given[option])
    return Limits(
        must_keep, architecture, given["gpu_only"], given["allow_gaps"], given["any_problem"]
    )


@app.command()
def advise(
    context: typer.Context,
    study: str,
    source: Source = None,
    sets: Sets = None,
    measure: Annotated[
        bool, typer.Option("--measure", help="Measure this very point on this GPU first.")
    ] = False,
    keep_order: KeepOrder = False,
    allow_gaps: AllowGaps = False,
    dense: Dense = False,
    same_events: SameEvents = False,
    own_buffer: OwnBuffer = False,
    no_spin: NoSpin = False,
    gpu_only: GpuOnly = False,
    any_problem: AnyProblem = False,
    max_arch: MaxArch = None,
    as_json: AsJson = False,
) -> None:
    """Give the verdict at your sizes. From saved results, it needs no GPU."""
    from stratbench.commands.advise import measured_now, print_advice
    from stratbench.commands.saved import saved_result

    limits = _limits(context)
    if measure and source:
        raise BadInputError("--measure and --from contradict each other")
    result = measured_now(study, sets or []) if measure else saved_result(study, source)
    print_advice(result, sets or [], limits, as_json)


@app.command("export")
def export_command(
    context: typer.Context,
    study: str,
    source: Source = None,
    out: Annotated[Path, typer.Option(help="The folder for the two files.")] = Path(),
    axis: Annotated[
        str | None, typer.Option(help="The size that the ranges are of, if not the most measured.")
    ] = None,
    keep_order: KeepOrder = False,
    allow_gaps: AllowGaps = False,
    dense: Dense = False,
    same_events: SameEvents = False,
    own_buffer: OwnBuffer = False,
    no_spin: NoSpin = False,
    gpu_only: GpuOnly = False,
    any_problem: AnyProblem = False,
    max_arch: MaxArch = None,
) -> None:
    """Write the measured ranges as a C++ header and as JSON, to pick a strategy at run time."""
    from stratbench.commands.export import export
    from stratbench.commands.saved import saved_result
    from stratbench_plots.words.warnings import warnings

    result = saved_result(study, source)
    for path in export(result, axis, _limits(context), out):
        say(f"Wrote {path}")
    say(f"The choices hold for {result.machine_and_cache}.")
    for warning in warnings(result):
        say(f"Warning: {warning}")


def _threshold(typed: str) -> float:
    """A bare number below 1 is a share, as nobody can measure a slowdown of under 1%."""
    try:
        number = float(typed.strip().removesuffix("%"))
    except ValueError:
        number = math.nan
    if not number >= 0:
        raise BadInputError(f"--threshold {typed}: write it as 5% or 0.05")
    return number if number < 1 and "%" not in typed else number / 100


@app.command()
def compare(
    context: typer.Context,
    old: Path,
    new: Path,
    threshold: Annotated[
        str, typer.Option(metavar="PERCENT", help="Exit 1 on a slowdown of this much.")
    ] = "5%",
    remeasure: Annotated[
        bool, typer.Option("--remeasure", help="Measure each slowdown again before it counts.")
    ] = False,
    as_json: AsJson = False,
    markdown: Annotated[bool, typer.Option("--markdown", help="For a pull request.")] = False,
    budget: Annotated[
        float, typer.Option(min=1, max=1e7, metavar="SECONDS", help="For measuring again.")
    ] = 300,
    strategy: Annotated[list[str] | None, typer.Option(metavar="GLOB", help="Only these.")] = None,
    sets: Sets = None,
    input_file: Input = None,
    device: Device = None,
    cold: Annotated[bool, typer.Option("--cold", help="Flush L2 before each run.")] = False,
    include_folders: IncludeFolders = None,
    defines: Defines = None,
    library_folders: LibraryFolders = None,
    libraries: Libraries = None,
    nvcc_flags: NvccFlags = None,
    sources: Sources = None,
) -> None:
    """Say whether NEW is slower than OLD. Each is a .cu or .py file, a binary, or saved results."""
    from stratbench.commands import compare as command
    from stratbench.running.request import Request

    if as_json and markdown:
        raise BadInputError("--json and --markdown contradict each other")
    terms, options = command.Terms(_threshold(threshold), budget), _build_options(context)
    request = Request([], strategy or [], sets or [], input_file, ["--cold"] * cold, device)
    if command.is_code(old) and command.is_code(new):
        ruling = command.rule_on_code(old, new, terms, options, request)
    elif command.is_code(old) or command.is_code(new):
        raise BadInputError("compare takes two files of code or binaries, or else two results")
    elif options.words or strategy or sets or input_file or cold or device is not None:
        raise BadInputError("the options of run apply only to files of code and binaries")
    else:
        ruling = command.rule_on_results(old, new, terms, remeasure)
    command.print_ruling(ruling, "json" if as_json else "markdown" if markdown else "text")
    raise typer.Exit(command.EXIT_STATUS[ruling.outcome])


@app.command()
def new(
    pattern: Annotated[
        str,
        typer.Argument(
            help="kernels, python, reduce_loop, solver_loop, ensemble, event_loop or compaction."
        ),
    ],
    folder: Path,
) -> None:
    """Write a starter that races your own kernels, or a pattern's strategies on your problem."""
    from stratbench.commands.new import new_project

    source = new_project(pattern, folder)
    say(f"Put your code in {source}. Then:")
    say(f"  stratbench run {shlex.quote(str(source))}")
    if source.name == "problem.cu":
        say("Or, in that folder: cmake --workflow --preset report")


@app.command("include-dir")
def include_dir_command() -> None:
    """Print the folder to give to nvcc -I, to use the strategies without CMake."""
    from stratbench.commands.include_dir import include_dir

    print(include_dir())


@app.command("flags")
def flags_command() -> None:
    """Print what to put after the sources on an nvcc line, to build a race without CMake."""
    from stratbench.building.one_file import flags_for_a_makefile

    print(shlex.join(flags_for_a_makefile()))


def main() -> None:
    # Python would be slow to end, searching all that plotting has left behind for cycles.
    atexit.register(gc.freeze)
    # These are Google Benchmark's flags in another form, and would change what a binary answers.
    for name in [name for name in os.environ if name.startswith("BENCHMARK_")]:
        del os.environ[name]
    # A polite kill takes the same way out as Ctrl-C, which stops the child and keeps the results.
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)
    try:
        sys.exit(app(prog_name="stratbench", standalone_mode=False))
    except (KeyboardInterrupt, typer.Abort):
        sys.exit(130)
    except BadInputError as error:
        cause = str(error)
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    except Exception as error:
        # Typer's usage errors, whose class it does not export.
        if getattr(error, "exit_code", None) != 2 or not hasattr(error, "format_message"):
            raise
        cause = f"{error.format_message()} See --help."
    say(f"error: {cause}", err=True)
    sys.exit(2)
