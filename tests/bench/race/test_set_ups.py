"""What a race's set-up may read and declare, and what its user sees when it goes wrong."""

import json

import pytest

from programs import built, refusal, stratbench, table
from stratbench_plots.analysis.verdicts import judge
from stratbench_plots.reader import read_result


def run(race, folder, *flags, status=0):
    command = ["run", built("set_ups"), "--out", folder / "out", *flags]
    return stratbench(*command, env={"RACE": race}, status=status)


def result_in(folder):
    return read_result(folder / "out" / "slips.json")


def test_a_race_gets_the_very_bytes_of_its_input_and_records_their_hash(tmp_path):
    data, here = tmp_path / "data.bin", {"env": {"RACE": "reads_bytes"}}
    hashes = set()
    for contents in (b"\xef\xbb\xbf\x00\xff\r\n", b"\x1f\x8b\x01"):
        data.write_bytes(contents)
        solved = stratbench(
            "solve", built("set_ups"), "--strategy=cpu_sum", "--input", data, **here
        )
        assert float(table(solved.stdout)[0]["value"]) == sum(contents)
        run("reads_bytes", tmp_path, "--input", data, "--strategy=cpu_*")
        hashes.add(result_in(tmp_path).fact("input_hash"))
    assert len(hashes) == 2
    assert "cpu_sum" in stratbench("list", built("set_ups"), "--input", data, **here).stdout
    assert "give it --input FILE" in refusal("run", built("set_ups"), **here)
    assert "No such file" in refusal("run", built("set_ups"), "--input", tmp_path / "no", **here)
    assert "takes_input" in refusal("run", built("set_ups"), "--input", data, env={"RACE": "axes"})


def test_an_axis_takes_a_vector_and_fractions_where_it_was_typed_with_them(tmp_path):
    run("axes", tmp_path, "--set=share=0.5", "--set=gain=2.5", "--set=layout=columns")
    (point,) = result_in(tmp_path).points
    assert [point.values[name] for name in ("share", "gain", "layout")] == [0.5, 2.5, "columns"]
    assert "whole number" in refusal("run", built("set_ups"), "--set=n=1.5", env={"RACE": "axes"})


def test_what_a_set_up_prints_is_shown_once(tmp_path):
    said = run("prints", tmp_path).stderr.splitlines()
    assert said.count("Reading the mesh") == said.count("On standard error") == 1


@pytest.mark.parametrize(("race", "status"), [("exits_at_once", 2), ("exits_later", 1)])
def test_a_set_up_that_exits_is_heard(tmp_path, race, status):
    done = run(race, tmp_path, status=status)
    assert done.stderr.count("The mesh is missing") == 1
    assert done.stderr.count("ended the process") == 1


def test_a_crash_is_its_variants_and_each_failure_is_said_once(tmp_path):
    done = run("crashes", tmp_path, status=1)
    assert "making the inputs" not in done.stdout + done.stderr
    assert done.stdout.count("Segmentation fault") == done.stderr.count("Segmentation fault") == 1
    assert done.stdout.count("wrong answer") == 1
    assert "The same goes for 7 more cases, of cpu_wrong_b and cpu_wrong_a" in done.stdout
    assert [each.verdict.choice.name for each in judge(result_in(tmp_path))] == ["cpu_right"] * 4


def test_a_first_call_that_plans_is_a_one_off_cost_at_every_point(tmp_path):
    assert "is repaid after" in run("plans_first", tmp_path).stdout
    for size in (10, 20):
        command = ["advise", "slips", "--from", tmp_path / "out", f"--set=n={size}", "--json"]
        assert 40 < json.loads(stratbench(*command).stdout)["uses_to_repay"] < 400


def test_a_result_holds_the_users_source_only_if_asked(tmp_path):
    for flags, holds_source in (([], False), (["--include-source"], True)):
        run("prints", tmp_path, *flags)
        for name in ("slips.json", "report.html"):
            assert ("add_sum(" in (tmp_path / "out" / name).read_text()) == holds_source


def test_a_races_report_opens_with_its_table_and_figure_and_has_no_rules_of_thumb(tmp_path):
    run("prints", tmp_path)
    blocks = (tmp_path / "out" / "report.md").read_text().split("\n\n")
    opening = [block for block in blocks if not block.startswith(("<!--", "#", ">"))][:3]
    assert [block[:8] for block in opening[:2]] == ["Ranked o", "| Strate"]
    assert (tmp_path / "out" / opening[2].rpartition("(")[2].rstrip(")")).is_file()
    assert "Rules of thumb" not in (tmp_path / "out" / "report.html").read_text()
