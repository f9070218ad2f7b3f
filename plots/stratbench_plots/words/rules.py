"""The figures for and against a rule of thumb, in sentences."""

from stratbench_plots.analysis.rules import Evidence, Finding, Side
from stratbench_plots.model import Point, Study, caution
from stratbench_plots.quantities import counted, duration, times


def _title(side: Side, study: Study, point: Point) -> str:
    title = side.strategy.name
    title += f" ({side.strategy.knob} {side.setting})" * (side.setting is not None)
    values = side.point.values.items()
    changed = [f"{k} {study.axes[k].show(v)}" for k, v in values if v != point.values[k]]
    return f"{title} at {', '.join(changed)}" if changed else title


def _figure(each: Evidence) -> str:
    test, study, point, favoured, rival = (
        each.test,
        each.study,
        each.point,
        each.favoured,
        each.rival,
    )
    if point is None:
        return str(test["if_false" if each.supports else "if_true"])
    described = study.describe(point.values)
    place = f" ({study.name}{': ' if described else ''}{described})" + caution([point])
    if each.relation and favoured and rival:
        relation = {
            "faster": f"is {times(each.speed_up)} faster than",
            "slower": f"is {times(1 / each.speed_up)} slower than",
            "tie": "ties with",
            "too noisy": "is too noisy to compare with",
        }[each.relation]
        per = f", per {study.unit}" * (test.get("per") == "unit")
        return (
            f"{_title(favoured, study, point)} {relation} {_title(rival, study, point)}{per}{place}"
        )
    name = test["subject"]["strategies"][0]
    if favoured is None:
        return f"{name} failed{place}"
    figure = f"{name} gives the right answer, in {duration(favoured.timing.median)}"
    if rival:
        figure += f"; {_title(rival, study, point)} takes {duration(rival.timing.median)}"
    return figure + place


def figures_of(finding: Finding) -> str:
    if not finding.evidence:
        return ""
    best, worst = finding.evidence[-1], finding.evidence[0]
    said = (
        _figure(best) if best is worst else f"At best, {_figure(best)}. At worst, {_figure(worst)}"
    )
    if finding.noisy_points:
        said += f". Too noisy to say at {counted(finding.noisy_points, 'point')}"
    limit = f" {worst.test['cannot_refute']}" if finding.outcome == "not settled" else ""
    return f"{said}.{limit}"
