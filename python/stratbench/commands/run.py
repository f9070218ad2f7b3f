"""`run`: measure, print the verdicts, and draw the report."""

import shlex
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from stratbench.diagnosis.explain import explanation
from stratbench.diagnosis.tracer import Tracer
from stratbench.locks import exclusive
from stratbench.places import DEFAULT_PUBLISHED, own_results
from stratbench.printing import note, say
from stratbench.running.binaries import describe
from stratbench.running.child import Standby
from stratbench.running.measure import Effort, measure, result_path, set_aside
from stratbench.running.ranks import own_rank
from stratbench.running.recipes import remember
from stratbench.running.request import Request
from stratbench_plots.errors import BadInputError
from stratbench_plots.model import Result
from stratbench_plots.reader import gather_run, read_result, result_files
from stratbench_plots.words.summary import summary, warning_lines
from stratbench_plots.words.terminal import verdict_lines


def _readable_results(folder: Path) -> list[Result]:
    """A stray file in the folder must not cost the user the report of a finished run."""
    results = []
    for path in result_files(folder):
        try:
            result = read_result(path)
            if path.stem != result.study.name:
                raise BadInputError(f"{path}: a copy of {result.study.name} under another name")
            results.append(result)
        except BadInputError as error:
            say(f"Left out of the report: {error}", err=True)
    return results


def _published(studies: list[str]) -> list[Result]:
    return [read_result(p) for p in result_files(DEFAULT_PUBLISHED) if p.stem in studies]


def _draw(folder: Path, results: list[Result], published: list[Result], why_no_gpu: str) -> Path:
    from stratbench_plots.report.write import write_report

    runs = [gather_run(folder, results)]
    notice = ""
    if why_no_gpu:
        runs[0].label = f"this machine ({runs[0].machine})"
        notice = f"This machine has no usable GPU ({why_no_gpu}); only cpu_* strategies ran on it."
    if published:
        runs.insert(0, gather_run(DEFAULT_PUBLISHED, published))
        runs[0].label = f"another machine ({runs[0].machine}, published)"
        notice += f" The GPU results are from {runs[0].label}."
    return write_report(runs, folder, note, notice)


def _one_screen(
    measured: list[Result], published: list[Result], folder: Path, ending: list[str]
) -> list[str]:
    """Without a GPU the CPU would win every race, so the published answers stand in."""
    shown = published or measured
    title = f"Answers on {shown[0].machine_and_cache}"
    if published:
        title = f"No GPU here. These are the published answers of another: {shown[0].machine}"
    is_default = published or folder.resolve() == own_results().resolve()
    command = "stratbench show STUDY" + (
        "" if is_default else f" --from {shlex.quote(str(folder))}"
    )
    return summary(shown, title, warning_lines(measured), [f"Detail: {command}", *ending])


def run(
    request: Request, folder: Path, resume: bool, effort: Effort, detail: bool, explain: bool
) -> int:
    standby = Standby()
    # Plotting is slow to load, and nothing is timed yet.
    with ThreadPoolExecutor(1) as loader:
        loader.submit(import_module, "stratbench_plots.report.write")
        plans = request.plans(standby)
    tracer = Tracer.find() if explain else None
    machine = plans[0].description or describe(plans[0].binary, request.to_declare)
    if rank := own_rank():
        folder /= f"rank-{rank.number}"
    if machine.why_no_gpu and "--require-gpu" in request.flags:
        raise BadInputError(f"--require-gpu: there is no usable GPU ({machine.why_no_gpu})")
    if machine.has_unusable_gpu and any(plan.needs_gpu for plan in plans):
        raise BadInputError(f"{machine.why_no_gpu}. --strategy 'cpu_*' measures the CPU alone")
    if machine.why_no_gpu:
        # Published results stand in for our own studies, whose large sizes take a CPU minutes.
        is_brief = request.is_for_the_default_sweep and all(each.study.topic for each in plans)
        if is_brief:
            plans = replace(request, flags=[*request.flags, "--quick"]).plans()
            effort = replace(effort, narrow=False)
        sizes = ", at the sizes of --quick" * is_brief
        say(f"{machine.lack_of_gpu}: measuring only the cpu_* strategies{sizes}.")

    with exclusive(folder):
        if not resume and (shelf := set_aside(folder, plans)):
            say(f"Earlier results are kept in {shelf}")
        try:
            passed = measure(plans, folder, effort, standby)
        except KeyboardInterrupt:
            say(f"Stopped. Finished points are in {folder}; add --resume to go on.", err=True)
            raise
        results = _readable_results(folder)
        by_path = {result.path: result for result in results}
        paths = [(plan, result_path(folder, plan)) for plan in plans]
        measured = [(plan, by_path[path]) for plan, path in paths if path in by_path]
        for plan, result in measured:
            if plan.words:
                remember(result, plan.words, plan.command)
        published = _published([r.study.name for r in results]) if machine.why_no_gpu else []
        ending = []
        if effort.budget and (missing := [p.study.name for p, path in paths if not path.exists()]):
            ending = [
                f"The budget ran out before {', '.join(missing)}; `run --resume` goes on with it."
            ]
        asked = [each for each in published if each.study.name in {p.study.name for p in plans}]
        # Published answers cannot stand in for a study of the user's own.
        has_own = any(plan.run_with for plan in plans) or 0 < len(asked) < len(measured)
        if detail or len(plans) == 1 or has_own or not measured:
            for plan, result in measured:
                for line in ["", *verdict_lines(result, every_strategy=bool(plan.run_with))]:
                    say(line)
        else:
            # The last line is left for the report's path, which is known only once it is drawn.
            ending = _one_screen([r for _, r in measured], asked, folder, [*ending, ""])[:-1]
        if tracer and not machine.why_no_gpu:
            for plan, result in measured:
                for line in explanation(tracer, plan, result):
                    say(line)
        for line in ["", *ending]:
            say(line)
        if results:
            say(f"Report: {_draw(folder, results, published, machine.why_no_gpu).resolve()}")
    return 0 if passed else 1
