"""`export`: the measured ranges as a C++ header and as JSON."""

import hashlib
import json
import re
from collections.abc import Iterable
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from stratbench_plots.analysis.advice import Limits
from stratbench_plots.analysis.choices import Range, main_axis, ranges
from stratbench_plots.analysis.verdicts import judge
from stratbench_plots.errors import BadInputError
from stratbench_plots.model import Axis, Result, Value
from stratbench_plots.reader import is_export
from stratbench_plots.words.warnings import warnings

_SEAL = "// A later export replaces this file only if this still matches: "

# An axis or a variant may well be called `float`, `switch` or `linux`, and a member may not.
_RESERVED = re.compile(
    "align(as|of)|and(_eq)?|asm|auto|bit(and|or)|bool|break|case|catch|char(\\d+_t)?|class|compl|"
    "concept|const(eval|expr|init)?|continue|co_\\w+|decltype|default|delete|do|double|else|enum|"
    "errno|explicit|export|extern|false|float|for|friend|goto|if|inline|int|linux|long|mutable|"
    "namespace|new|noexcept|not(_eq)?|nullptr|operator|x?or(_eq)?|private|protected|public|"
    "register|requires|return|short|(un)?signed|sizeof|static(_assert)?|struct|switch|template|"
    "this|thread_local|throw|true|try|type(def|id|name)|union|unix|using|virtual|void|volatile|"
    "wchar_t|while|\\w+_cast|defined|typeof|NULL|NAN|INFINITY|EOF|HUGE_VAL|M_\\w+|std(in|out|err)"
)


def _identifiers(names: Iterable[str]) -> dict[str, str]:
    found: dict[str, str] = {}
    for name in names:
        word = re.sub(r"^(?![A-Za-z])", "x", re.sub(r"[^A-Za-z0-9]", "_", name))
        word += "_" * bool(_RESERVED.fullmatch(word))
        while word in found.values():
            word += "_"
        found[name] = word
    return found


def _literal(value: Value) -> str:
    if not isinstance(value, str):
        return repr(float(value))
    escaped = re.sub(rb'[^ -~]|["\\?]', lambda byte: b"\\%03o" % byte[0][0], value.encode())
    return f'"{escaped.decode()}"'


def _chosen_axis(result: Result, name: str) -> Axis:
    study = result.study
    numeric = [name for name in study.defaults if study.axes[name].numeric]
    if name not in numeric:
        raise BadInputError(f"--axis {name}: the numeric axes are {', '.join(numeric) or 'none'}")
    return study.axes[name]


def _multiples(result: Result) -> dict[str, float]:
    return {name: axis.multiple for name, axis in result.study.axes.items() if axis.multiple > 1}


def _as_json(result: Result, axis: Axis | None, found: list[Range]) -> dict[str, object]:
    strategies = result.study.strategies
    return {
        "stratbench_export": 1,
        "study": result.study.name,
        "gpu": result.machine,
        "cold": result.is_cold,
        "axis": axis and axis.name,
        "defaults": result.study.defaults,
        "multiples": _multiples(result),
        "warnings": list(warnings(result)),
        "ranges": [
            {
                "from": each.low,
                "to": each.high,
                "strategy": each.strategy,
                "setting": (
                    None if each.setting is None else {strategies[each.strategy].knob: each.setting}
                ),
                "too_noisy": each.too_noisy,
                "problem_needs": strategies[each.strategy].problem_needs or None,
                "gives_up": strategies[each.strategy].gives_up,
            }
            for each in found
        ],
    }


def _as_header(result: Result, namespace: str, found: list[Range]) -> str:
    study = result.study
    templates = Environment(
        loader=PackageLoader("stratbench", "commands"),
        undefined=StrictUndefined,
        keep_trailing_newline=True,
        trim_blocks=True,
    )
    templates.filters["literal"] = _literal
    chosen = [name for name in study.strategies if any(each.strategy == name for each in found)]
    header = templates.get_template("choice.hpp.jinja").render(
        gpu=result.machine,
        namespace=namespace,
        defaults=study.defaults,
        members=_identifiers(study.defaults),
        strategies=study.strategies,
        enumerators=_identifiers(chosen),
        ranges=found,
        multiples=_multiples(result),
    )
    return header + _seal_of(header.encode())


def _seal_of(header: bytes) -> str:
    return f"{_SEAL}{hashlib.sha256(header).hexdigest()[:16]}\n"


def _may_be_replaced(path: Path, text: str) -> bool:
    """Only an earlier export may, and only if nobody has added to it since."""
    if not path.exists():
        return not path.is_symlink()
    if path.suffix == ".json":
        return is_export(path)
    found = path.read_bytes().replace(b"\r\n", b"\n")
    header, sealed, _ = found.rpartition(_SEAL.encode())
    if sealed:
        return found == header + _seal_of(header).encode()
    # An export of the first format has no seal, and ends with its namespace.
    lines, own = found.splitlines(), text.encode().splitlines()
    return lines[:1] == own[:1] and lines[-1] == own[-2]


def export(result: Result, axis_name: str | None, limits: Limits, folder: Path) -> list[Path]:
    """Returns the files that it wrote."""
    study = result.study
    if not study.has_winners:
        raise BadInputError(f"{study.name} is a price list, which has no winners to export")
    if not (judged := limits.judge(study, judge(result))):
        raise BadInputError(f"{result.path}: nothing that your limits allow has a time")
    axis = _chosen_axis(result, axis_name) if axis_name else main_axis(study, judged)
    if not (found := ranges(axis, judged)):
        raise BadInputError(
            f"{result.path}: the variants disagree at every point, so none is chosen"
        )
    (stem,) = _identifiers([f"{study.name}_choice"]).values()
    header, data = (
        _as_header(result, stem, found),
        json.dumps(_as_json(result, axis, found), indent=2),
    )
    texts = {folder / f"{stem}.hpp": header, folder / f"{stem}.json": data + "\n"}
    for path, text in texts.items():
        if not _may_be_replaced(path, text):
            raise BadInputError(f"{path}: is not as export wrote it, and is left as it is")
    folder.mkdir(parents=True, exist_ok=True)
    for path, text in texts.items():
        path.write_text(text, encoding="utf-8")
    return list(texts)
