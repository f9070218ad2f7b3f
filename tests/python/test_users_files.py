"""Inputs at the edges of what is valid, and files of the user's that lie in our way."""

import gzip
import json
import re
import shutil

import pytest

from programs import ROOT, built, check, refusal, runnable, sets, solve, stratbench, table

NO_G = ">s0\nAACCTTACTACATTCAACTA\n>s1\nAACCTTACCACATTCATCTA\n"
NO_C = """>s0
GTAGGAATTGTGAGTTTTGAGGAAGTTTATAGTTGTTTTGTGTTGTTTGGGATGTATAGT
>s1
GTAGTAATTGGGAGTATAAAAGGTGTTTATAGTAAAATTTATTAGTTTGGGATTTATGGT
"""
MATRIX = "%%MatrixMarket matrix coordinate real general\n1 1 1\n1 1 4\n"


def decay(rate=1, initial=10, t_final=2, **more):
    return {
        "t_final": t_final,
        "n_intervals": 1,
        "species": [{"name": "X", "initial": initial} | more],
        "reactions": [{"name": "decay", "reactants": {"X": 1}, "products": {}, "rate": rate}],
    }


def saved(folder, contents):
    path = folder / "input"
    path.write_text(contents if isinstance(contents, str) else json.dumps(contents))
    return path


def waits(path, settings=""):
    lines = solve("event_loop", "cpu_single", settings, "--input", path).split()
    return [float(line.partition(",")[0]) for line in lines]


def test_a_fast_models_waits_keep_their_digits(tmp_path):
    slow = waits(saved(tmp_path, decay(t_final=100)))
    fast = waits(saved(tmp_path, decay(rate=1e9, t_final=100)))
    assert len(slow) == 10
    assert [1e9 * wait for wait in fast] == pytest.approx(slow, rel=1e-12)


def test_the_limit_on_events_can_be_lifted(tmp_path):
    path = saved(tmp_path, decay(initial=11e6, t_final=1000))
    command = ["solve", built("event_loop"), "--strategy=cpu_direct", "--input", path]
    assert "--set events=N" in refusal(*command, *sets("trajectories=1"))
    assert "limit of 10999999 " in refusal(*command, *sets("trajectories=1 events=10999999"))
    rows = table(stratbench(*command, *sets("trajectories=1 events=11e6")).stdout)
    assert [row["X-mean"] for row in rows] == ["11000000", "0"]


def test_a_key_that_may_change_the_model_is_refused_by_name(tmp_path):
    solving = ["solve", built("event_loop"), "--strategy=cpu_single", "--input", tmp_path / "input"]
    saved(tmp_path, decay())
    plain = stratbench(*solving).stdout
    words = {"description": "Only words", "Units": "molecules", "_mine": 3, "boundary": False}
    saved(tmp_path, decay(**words) | {"events": [], "time_units": "s", "metadata": {"a": 1}})
    assert stratbench(*solving).stdout == plain
    saved(tmp_path, decay(boundary=True))
    assert 'species[0]: the key "boundary" is not supported' in refusal(*solving)
    saved(tmp_path, decay() | {"volume": 0})
    assert 'the key "volume"' in refusal(*solving)
    for key, value in (("reversible", True), ("rate_law", "hill"), ("delay", 2)):
        model = decay()
        model["reactions"][0][key] = value
        saved(tmp_path, model)
        assert f'reactions[0]: the key "{key}"' in refusal(*solving)


def test_a_message_shows_the_value_as_it_was_given(tmp_path):
    path = saved(tmp_path, decay(initial=24.999999999999996))
    line = refusal("solve", built("event_loop"), "--strategy=cpu_single", "--input", path)
    assert "24.999999999999996 is not a whole number" in line


def distance(study, path):
    return float(table(solve(study, "cpu_threads", "", "--input", path))[0]["distance"])


# The expected distances are those that PHYLIP 3.697's dnadist prints.
@pytest.mark.parametrize("study", ["reduce_loop", "ensemble"])
@pytest.mark.parametrize(
    ("alignment", "expected"),
    [(NO_G, 0.112487), (NO_C, 0.552779), (">a\nAAGGAG\n>b\nAAGGAA\n", -1)],
)
def test_an_alignment_may_lack_a_base(tmp_path, study, alignment, expected):
    assert distance(study, saved(tmp_path, alignment)) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("study", ["reduce_loop", "ensemble"])
def test_only_identical_sequences_are_exactly_zero_apart(tmp_path, study):
    same = "ACGT" * 1_000_000
    assert distance(study, saved(tmp_path, f">a\n{same}A\n>b\n{same}-\n")) == 0
    one_change = distance(study, saved(tmp_path, f">a\n{same}A\n>b\n{same}G\n"))
    assert one_change > 0
    assert one_change == pytest.approx(1 / len(same), abs=2e-7)


@pytest.mark.parametrize(
    ("symbol", "meaning"),
    [
        (".", "same base as the first"),
        ("*", "stop codon"),
        ("~", "pads"),
        ("7", "number the sites"),
    ],
)
def test_a_refused_symbol_is_explained(tmp_path, symbol, meaning):
    path = saved(tmp_path, NO_G.replace("CCACA", f"CC{symbol}CA"))
    assert meaning in refusal("run", built("reduce_loop"), "--input", path)


@pytest.mark.parametrize(
    ("study", "contents"), [("reduce_loop", NO_G), ("solver_loop", MATRIX), ("event_loop", decay())]
)
def test_a_gzip_file_gives_the_same_answer_unless_it_is_cut_short(tmp_path, study, contents):
    plain, packed = saved(tmp_path, contents), tmp_path / "input.gz"
    packed.write_bytes(gzip.compress(plain.read_bytes()))
    first, second = (solve(study, "cpu_single", "", "--input", path) for path in (plain, packed))
    assert first == second
    packed.write_bytes(packed.read_bytes()[:-6])
    assert "cut short" in refusal("run", study, "--input", packed)


@pytest.mark.parametrize(
    ("study", "strategy", "settings"),
    [
        ("reduce_loop", "cpu_single", "sites=1000"),
        ("ensemble", "cpu_threads", "problems=3"),
        ("event_loop", "cpu_single", "events=20"),
        ("event_loop", "cpu_direct", "events=20"),
        ("compaction", "cpu_threads", "items=200"),
        ("compaction", "cpu_threads", "items=200 solver=filter"),
        ("fusion", "cpu_threads", "series=3"),
    ],
)
def test_a_seed_gives_other_numbers_which_are_checked_too(study, strategy, settings):
    usual, zero, seven, again = (
        solve(study, strategy, f"{settings} {seed}") for seed in ("", "seed=0", "seed=7", "seed=7")
    )
    assert usual == zero != seven == again
    assert strategy in check(study, f"{settings} seed=7")


@pytest.mark.gpu
@pytest.mark.parametrize(
    ("study", "only_at_other_points"),
    [
        ("transfer", {"write_combined", "zero_copy"}),
        ("batching", {"memcpy_2d", "packed_on_host"}),
        ("overlap", set()),
        ("staging", set()),
    ],
)
def test_the_studies_with_no_answer_to_print_take_a_seed(study, only_at_other_points):
    assert check(study, "seed=7") == runnable(study) - only_at_other_points


def test_a_seed_changes_a_users_trajectories_and_is_no_size(tmp_path):
    path = saved(tmp_path, decay())
    assert waits(path, "seed=1") != waits(path)
    chosen = [built("event_loop"), "--strategy=cpu_single", *sets("events=10 seed=1,100")]
    stratbench("run", *chosen, "--out", tmp_path)
    for seed, outcome in (("1e2", "winner"), ("10", "not measured")):
        advise = ["advise", "event_loop", "--from", tmp_path, *sets(f"events=10 seed={seed}")]
        assert json.loads(stratbench(*advise, "--json").stdout)["outcome"] == outcome


PUBLISHED = ROOT / "results" / "h100"


@pytest.mark.parametrize(
    "name",
    [
        "report.html",
        "report.md",
        "results.csv",
        "report_figures",
        "report_figures/ours.svg",
        "report_studies",
        "report_studies/nested_loop.md",
    ],
)
def test_a_report_leaves_a_file_of_the_users_alone(tmp_path, name):
    shutil.copy(PUBLISHED / "nested_loop.json", tmp_path)
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("# stratbench\n\nMy notes\n")
    pages = [stratbench("report", tmp_path).stdout.rpartition("Report: ")[2] for _ in range(2)]
    assert (tmp_path / name).read_text() == "# stratbench\n\nMy notes\n"
    folder = tmp_path if name.endswith(".svg") else tmp_path / "stratbench-report"
    assert pages == [f"{folder / 'report.html'}\n"] * 2


def test_a_released_report_is_replaced_with_its_pictures(tmp_path, release):
    for name in ("report.md", "nested_loop.json"):
        shutil.copy(release / "results" / "h100" / name, tmp_path)
    (tmp_path / "report_figures").mkdir()
    shown = re.findall(r"\((report_figures/.+?)\)", (tmp_path / "report.md").read_text())
    for name in [*shown, "report_figures/kept.svg"]:
        (tmp_path / name).touch()
    stratbench("report", tmp_path)
    assert not (tmp_path / "stratbench-report").exists()
    studies = {path.stem.partition("-")[0] for path in (tmp_path / "report_figures").iterdir()}
    assert studies == {"gains", "nested_loop", "kept"}
