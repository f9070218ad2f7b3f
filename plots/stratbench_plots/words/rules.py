"""When a rule of thumb holds, and one figure that shows it."""

from stratbench_plots.analysis.rules import Evidence, Finding, Region
from stratbench_plots.model import caution
from stratbench_plots.quantities import counted, duration, times
from stratbench_plots.words.places import amount, place


def _where(region: Region) -> str:
    first = region.evidence[0]
    words = [first.test["case"]] if "case" in first.test else []
    for name in region.axes:
        values = sorted(each.values[name] for each in region.evidence)
        words.append(amount(first.study.axes[name], values[0], values[-1]))
    return ", ".join(words)


def when_it_holds(finding: Finding) -> str:
    total = len(finding.evidence)
    every = {1: "the one case", 2: "both cases"}.get(total, f"all {total} cases") + " measured"
    noisy = f" Too noisy to say in {counted(finding.noisy_points, 'more case')}."
    noisy *= bool(finding.noisy_points)
    match finding.outcome:
        case "holds":
            return f"True in {every}.{noisy}"
        case "does not hold":
            return f"False in {every}.{noisy}"
        case "not settled":
            return f"Not settled. {finding.evidence[0].test['cannot_refute']}"
        case "depends":
            supporting = sum(bool(each.supports) for each in finding.evidence)
            places = list(map(_where, finding.holds_in))
            if others := supporting - sum(len(region.evidence) for region in finding.holds_in):
                places.append(
                    f"in {counted(others, 'other case')}" if places else "in scattered cases"
                )
            said = "; and ".join(filter(None, ["; ".join(places[:-1]), places[-1]]))
            return f"True {said} ({supporting} of {total} cases).{noisy}"
    return f"{finding.outcome.capitalize()}."


def _relation(each: Evidence) -> str:
    if each.relation == "faster":
        return f"is {times(each.speed_up)} faster than"
    return (
        f"is {times(1 / each.speed_up)} slower than" if each.relation == "slower" else "ties with"
    )


def _most_telling(finding: Finding) -> Evidence:
    """Of a rule that depends, its dearest failure, or its best gain if it never costs anything."""
    worst, best = finding.evidence[0], finding.evidence[-1]
    if finding.outcome == "depends":
        return best if worst.relation == "tie" else worst
    return finding.evidence[len(finding.evidence) // 2]


def figure_of(finding: Finding) -> str:
    if not finding.evidence:
        return ""
    each = _most_telling(finding)
    if each.point is None:
        return f"{each.test['if_false' if each.supports else 'if_true']}."
    said = f"{each.test['subject'].get('strategies', [''])[0]} failed"
    if each.favoured:
        fields = {"time": duration(each.favoured.median), "rival_time": "no measured time"}
        if each.rival:
            fields["rival_time"] = duration(each.rival.median)
        said = each.test["figure"].format_map(fields | {"is": each.relation and _relation(each)})
    # The sentence itself says which choices the test is about.
    fixed = {name for name, value in each.test.get("where", {}).items() if isinstance(value, str)}
    where = place(each.study, {k: v for k, v in each.values.items() if k not in fixed})
    return f"{said}{f' {where}' * bool(where)}.{caution([each.point])}"
