import csv
import fnmatch
import itertools
import json
import re
from xml.etree import ElementTree

from hypothesis import given, settings
from hypothesis import strategies as st

from programs import ROOT, description, stratbench
from stratbench_plots.analysis.rules import weigh_rules
from stratbench_plots.analysis.verdicts import judge
from stratbench_plots.figures.labels import place_labels
from stratbench_plots.figures.maps import filled_grid
from stratbench_plots.figures.style import assign_looks
from stratbench_plots.reader import read_run
from stratbench_plots.report.pictures import slug
from stratbench_plots.words.answers import answer_of
from stratbench_plots.words.phrases import ranges
from stratbench_plots.words.rules import figure_of, when_it_holds
from synthetic import crossing_at, flat, loaded, result, save, with_outliers

HOSTILE = ["<script>alert(1)</script>", "=1+1", "a|b [x](http://x) $y^$ *z*", "../../up", "a@b:1"]


def all_pages(folder):
    return "".join(path.read_text() for path in sorted(folder.rglob("*.md")))


def test_names_from_a_file_stay_text(tmp_path):
    laws = {name: flat(number) for number, name in enumerate(HOSTILE, 1)}
    raw = result(
        laws | {"broken": flat("failed: <img src=x>\n# title")}, name="../<b>", gpu="@gpu<i>"
    )
    raw["study"]["sources"] = {"<u>.cuh": "</code></pre><script>"}
    folder = save(tmp_path / "in", raw).parent
    stratbench("report", folder, "--out", tmp_path / "out")

    page, markdown = (tmp_path / "out" / "report.html").read_text(), all_pages(tmp_path / "out")
    page, _, our_script = page.rpartition("<script>")
    assert "alert" not in our_script
    for text in (page, markdown):
        assert not re.search("<script|<img src=x|<b>|<i>|<u>", text)
        assert "&lt;script&gt;" in text
    assert r"a\|b \[x\](http\://x) \$y^\$ \*z\*" in markdown
    assert "\n# title" not in markdown
    with (tmp_path / "out" / "results.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert {row["strategy"] for row in rows} == {*HOSTILE, "'=1+1", "broken"} - {"=1+1"}
    assert rows[0]["machine"] == "'@gpu<i>"
    pictures = list(tmp_path.rglob("*.svg"))
    assert [picture.parent.parent for picture in pictures] == [tmp_path / "out"] * 2
    drawn = (text for each in pictures for text in ElementTree.parse(each).getroot().itertext())
    assert HOSTILE[0] in "".join(drawn)


def test_the_csv_has_every_row(tmp_path):
    raw = result(crossing_at(300) | {"absent": flat("skipped: needs sm_90")})
    stratbench("report", save(tmp_path, raw).parent)
    with (tmp_path / "results.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert [float(row["time_us"] or 0) for row in rows] == [
        r.get("real_time", 0) for r in raw["benchmarks"]
    ]
    assert (rows[-1]["size"], rows[-1]["error"]) == ("10000000", "skipped: needs sm_90")


def test_several_gpus_stand_side_by_side(tmp_path):
    folders = [
        save(tmp_path / gpu, result(crossing_at(at), gpu=gpu)).parent
        for gpu, at in (("Old", 3), ("New", 3000))
    ]
    stratbench("report", *folders, cwd=tmp_path)
    markdown = all_pages(tmp_path / "stratbench-report")
    assert "| Old | large is best for a size of 10 to 10,000,000. |" in markdown
    assert "| New | small is best for a size of 10 to 1,000. |" in markdown
    assert "large wins for a size of 10,000 to 10,000,000." in markdown
    pictures = re.findall(r"\]\(\.\./(report_figures/.+?)\)", markdown)
    assert len(set(pictures)) == 2
    assert all((tmp_path / "stratbench-report" / path).is_file() for path in pictures)


def test_a_node_that_differs_is_pointed_out(tmp_path):
    for rank in range(6):
        raw = result({"a": flat(1.25 if rank == 4 else 1)}, noise=0.02, seed=rank)
        save(tmp_path / f"rank-{rank}", raw)
    said = stratbench("report", tmp_path).stdout
    assert re.findall(r"rank-\d", said) == ["rank-4"]
    assert "(rank-4) differs from the rest" in (tmp_path / "report.html").read_text()


def test_another_user_of_the_gpu_is_a_warning(tmp_path):
    raw = result(crossing_at(300))
    raw["context"]["other_users"] = "1 compute task"
    stratbench("report", save(tmp_path, raw).parent)
    assert "another process was using the GPU" in (tmp_path / "report.md").read_text()


def test_a_rule_of_thumb_follows_the_run(tmp_path):
    def finding(thrust):
        laws = {"two_kernels": flat(2), "thrust": thrust}
        raw = result(laws, [{"sites": 10}, {"sites": 1000}], name="reduce_loop", noise=0)
        findings = weigh_rules(read_run(save(tmp_path, raw)))
        assert findings[0].outcome == "not measured"
        return findings[9]

    assert finding(flat(1)).outcome == "holds"
    assert "reduction is 2.00x faster than two kernels at 1,000 sites." in figure_of(
        finding(flat(1))
    )
    assert finding(flat(2)).outcome == "does not hold"
    mixed = finding(lambda sites: 1 if sites > 10 else 3)
    assert when_it_holds(mixed) == "True at 1,000 sites (1 of 2 cases)."
    assert figure_of(mixed) == "Thrust's reduction is 1.50x slower than two kernels at 10 sites."


@settings(max_examples=30)
@given(st.lists(st.booleans(), min_size=12, max_size=12))
def test_a_rule_is_never_said_to_hold_around_a_point_at_which_it_fails(tmp_path_factory, wins):
    points = [{"sites": 10**n, "mode": mode} for n in range(4) for mode in ("a", "b", "c")]
    laws = {"two_kernels": flat(2), "thrust": lambda **at: 1 if wins[points.index(at)] else 3}
    raw = result(laws, points, name="reduce_loop", noise=0)
    finding = weigh_rules(read_run(save(tmp_path_factory.mktemp("rule"), raw)))[9]
    assert bool(finding.holds_in) == (0 < sum(wins) < 12)
    for region in finding.holds_in:
        seen = {axis: [each.values[axis] for each in region.evidence] for axis in region.axes}
        for point, has_won in zip(points, wins, strict=True):
            assert has_won or not all(min(v) <= point[k] <= max(v) for k, v in seen.items())


def test_a_range_does_not_pass_over_the_answer_of_its_study(releases):
    # In that run the GPU wins at the default size alone, and the CPU on both sides of it.
    measured = read_run(releases["eb2019f"] / "results" / "h200").results["event_loop"]
    answer = answer_of(measured.study, judge(measured))
    assert answer.verdict.choice.name in ranges(answer.slices[0])


def test_a_noisy_race_decides_neither_a_rule_nor_the_first_table(tmp_path):
    raw = result({"two_kernels": flat(2), "thrust": flat(1)}, [{"sites": 10}], name="reduce_loop")
    path = save(tmp_path, with_outliers(raw, "thrust"))
    assert weigh_rules(read_run(path))[9].outcome == "too noisy"
    stratbench("report", tmp_path)
    assert (
        "| It is too noisy at 10 sites to choose among thrust and two"
        in (tmp_path / "report.md").read_text()
    )


def test_the_published_run_measures_every_rule():
    findings = weigh_rules(read_run(ROOT / "results" / "h100"))
    assert len(findings) == 23
    assert [each.rule for each in findings if each.outcome == "not measured"] == []


def test_a_rule_is_about_an_idle_gpu_unless_it_says_otherwise(tmp_path):
    laws = {"stream": flat(2), "graph": lambda neighbour: 1 if neighbour == "none" else 3}
    raw = result(laws, [{"neighbour": "none"}, {"neighbour": "compute"}], name="launches")
    assert weigh_rules(read_run(save(tmp_path, raw)))[16].outcome == "holds"


def test_every_strategy_that_a_rule_names_exists():
    for rule in json.loads(
        (ROOT / "plots" / "stratbench_plots" / "analysis" / "rules.json").read_text()
    ):
        for test in rule["tests"]:
            names = [each["name"] for each in description(test["study"])["study"]["strategies"]]
            for side in ("subject", "rival"):
                for glob in test.get(side, {}).get("strategies", []):
                    assert fnmatch.filter(names, glob), glob


def test_a_rule_claims_no_more_than_was_measured(tmp_path):
    def outcome(number, study, laws, **context):
        raw = result(laws, [{"size": 1}], name=study, noise=0)
        raw["context"] |= context
        return weigh_rules(read_run(save(tmp_path, raw)))[number - 1].outcome

    atomics = {"mapped_atomic": flat(1)}
    assert outcome(3, "overheads", atomics) == "not settled"
    assert outcome(3, "overheads", atomics, host_native_atomics=False) == "depends"
    assert outcome(3, "overheads", atomics, host_native_atomics=True) == "does not hold"

    reads = {"device_read": flat(1), "read_192_threads": flat(11)}
    assert outcome(13, "overheads", reads | {"read_192_threads_wide": flat(1.06)}) == "depends"
    assert outcome(13, "overheads", reads | {"read_192_threads_wide": flat(1.2)}) == "does not hold"

    assert outcome(15, "fusion", {"cublas": flat(3), "fused_registers": flat(1)}) == "not settled"
    assert outcome(15, "fusion", {"cublas": flat(1), "fused_registers": flat(3)}) == "holds"


def test_the_first_figure_has_each_gain_and_no_bar_for_a_tie_or_a_noisy_race(tmp_path):
    rival = {"library": {"rival": True}}
    for name, own in (("gains", 1), ("ties", 2)):
        laws = {"usual": flat(8), "own": flat(own), "library": flat(2)}
        save(tmp_path, result(laws, name=name, noise=0, traits=rival), name)
    save(tmp_path, with_outliers(result({"a": flat(2), "b": flat(1)}, name="noisy"), "b"), "noisy")
    stratbench("report", tmp_path)
    drawn = ElementTree.parse(tmp_path / "report_figures" / "gains.svg").getroot()
    words = " | ".join(filter(None, map(str.strip, drawn.itertext())))
    assert "gains | at a size of 10 | 8.00x | 2.00x" in words
    assert "ties | at a size of 10 | 4.00x | a tie with the rival" in words
    assert "noisy | at a size of 10 | not known | no rival was timed" in words


def test_pairs_are_compared_like_with_like(tmp_path):
    raw = result({"a": flat(8), "b": flat(4), "c": flat(1), "d": flat(2)}, noise=0)
    raw["study"]["figures"] = [
        {"kind": "pairs", "x": "", "y": "", "strategy": "", "names": list("abcd")}
    ]
    stratbench("report", save(tmp_path, raw).parent)
    lines = all_pages(tmp_path).splitlines()
    first_row = lines[lines.index("| Point | b over a | d over c |") + 2].split(" | ")
    assert [cell[:4] for cell in first_row[1:]] == ["2.00", "0.50"]


def test_no_two_rivals_look_alike():
    studies = [each.study for each in read_run(ROOT / "results" / "h100").results.values()]
    looks = assign_looks(studies)
    for study in (each for each in studies if each.has_winners):
        styles = {(looks[name].colour, looks[name].dashes) for name in study.strategies}
        assert len(styles) == len(study.strategies)


@settings(max_examples=25)
@given(st.lists(st.tuples(st.floats(0, 200), st.floats(0, 200)), min_size=1, max_size=6))
def test_line_names_stay_inside_and_never_overlap(heights):
    lines = [[(10, left), (340, right)] for left, right in heights]
    boxes = [each.box for each in place_labels(lines, [(110, 12)] * len(lines), (350, 200))]
    assert all(0 <= box.left <= 240 and 0 <= box.bottom <= 188 for box in boxes)
    assert not any(one.meets(other) for one, other in itertools.combinations(boxes, 2))


def test_a_figure_names_the_winners_the_baseline_and_the_best_rival_and_marks_the_crossover(
    tmp_path,
):
    laws = {"usual": flat(1e5), "library": flat(50), "poor_library": flat(80), "loser": flat(70)}
    traits = {"library": {"rival": True}, "poor_library": {"rival": True}}
    stratbench("report", save(tmp_path, result(laws | crossing_at(300), traits=traits)).parent)
    (picture,) = tmp_path.rglob("made_up*.svg")
    words = {text.strip() for text in ElementTree.parse(picture).getroot().itertext()}
    assert {"usual (usual code)", "library (best rival)", "small", "large"} <= words
    assert words.isdisjoint({"poor_library", "loser"})
    assert any(re.fullmatch(r"near (29|30|31)0", text) for text in words)
    assert any(text.startswith("The lead changes at a vertical dashed line.") for text in words)


def test_a_crossover_between_neighbouring_counts_is_not_rounded_to_one_of_them(tmp_path):
    save(tmp_path, result(crossing_at(1.3), [{"size": size} for size in (1, 2, 4)]))
    said = stratbench("show", "made_up", "--from", tmp_path).stdout
    assert "the lead passes to large between 1 and 2" in said


def test_a_map_keeps_only_the_rows_and_columns_that_are_full(tmp_path):
    def kept(cells):
        raw = result({"a": flat(1)}, [{"x": x, "y": y} for x, y in cells])
        filled = filled_grid("x", "y", judge(loaded(tmp_path, raw)))
        return {tuple(each.point.values.values()) for each in filled}

    full = set(itertools.product((1, 2, 3), (1, 2)))
    assert kept(sorted(full | {(9, 1), (1, 9)})) == full
    assert kept([(1, 1), (2, 1), (3, 1), (1, 2), (1, 3), (1, 4)]) == set()


def test_the_markdown_is_a_page_of_answers_with_a_page_for_each_study(tmp_path):
    for name in ("first", "second"):
        save(tmp_path, result(crossing_at(300), name=name), name)
    stratbench("report", tmp_path)
    links = re.findall(r"\]\((.+?)\)", (tmp_path / "report.md").read_text())
    assert links == [
        "report_figures/gains.svg",
        "report_studies/first.md",
        "report_studies/second.md",
    ]
    assert "<summary>The verdict at each point" in (tmp_path / links[2]).read_text()

    (tmp_path / "second.json").unlink()
    stratbench("report", tmp_path)
    assert [path.name for path in tmp_path.rglob("second*")] == []


@given(st.text())
def test_any_name_makes_a_safe_file_name(name):
    assert re.fullmatch(r"[a-z0-9_-]{0,100}", slug(name))
