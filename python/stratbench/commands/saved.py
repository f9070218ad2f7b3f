"""Finds the saved result that `advise`, `show` and `export` answer from."""

from pathlib import Path

from stratbench.places import DEFAULT_PUBLISHED, own_results, results_at
from stratbench_plots.errors import BadInputError
from stratbench_plots.model import Result, Run
from stratbench_plots.reader import read_result, read_run, result_files


def own_result(study: str) -> Result | None:
    path = own_results() / f"{study}.json"
    return read_result(path) if path.is_file() else None


def saved_result(study: str, source: Path | None) -> Result:
    """By default the user's own results, if they were measured on a GPU, else the published."""
    own = own_result(study) if source is None else None
    if own and (own.has_gpu or not (DEFAULT_PUBLISHED / f"{study}.json").exists()):
        return own
    source = results_at(source or DEFAULT_PUBLISHED)
    named = source / f"{study}.json"
    results = read_run(named if named.is_file() else source).results
    if study not in results:
        raise BadInputError(f"{source}: has no study '{study}'; it has {', '.join(results)}")
    return results[study]


def saved_run(source: Path | None) -> Run:
    """The same choice, for a whole folder."""
    own = read_run(own_results()) if source is None and result_files(own_results()) else None
    if own and any(result.has_gpu for result in own.results.values()):
        return own
    return read_run(results_at(source or DEFAULT_PUBLISHED))
