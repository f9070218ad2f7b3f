import json

import pytest

from programs import built, check, on_gpu, refusal, runnable, solve, stratbench, table

ON_GPU = """two_kernels block_partials single_kernel thrust thrust_cached cub queued graph_batch
graph_while single_block persistent_grid persistent_cluster persistent_on_chip lookahead"""
PAIR = ">first\nACGTACGTAACCGGTT\n>second\nACGTACGAAACCGGTC\n"
ENSEMBLE_ON_GPU = (
    "one_by_one streams lockstep thread_each warp_each block_each queue block_each_on_chip"
)


@pytest.mark.parametrize(
    ("study", "strategy"),
    [
        ("reduce_loop", "cpu_single"),
        ("reduce_loop", "cpu_threads"),
        *(on_gpu("reduce_loop", name) for name in ON_GPU.split()),
        ("ensemble", "cpu_threads"),
        *(on_gpu("ensemble", name) for name in ENSEMBLE_ON_GPU.split()),
    ],
)
def test_every_pair_matches_dnadist(data, study, strategy):
    if strategy not in runnable(study):
        pytest.skip("this GPU cannot run it")
    folder = data / "alignments"
    described = [json.loads(path.read_text()) for path in sorted(folder.glob("*.json"))]
    assert described
    for alignment in described:
        for run in alignment["runs"]:
            settings = f"ratio={run['ttratio']}"
            if run["frequencies"] == "given":
                given = zip("acgt", run["freq_acgt"], strict=True)
                settings += "".join(f" freq_{base}={share}" for base, share in given)
            found = table(
                solve(study, strategy, settings, "--input", folder / alignment["alignment"])
            )
            expected = table((folder / run["expected"]).read_text())
            assert [(row["i"], row["j"]) for row in found] == [
                (row["i"], row["j"]) for row in expected
            ]
            for ours, theirs in zip(found, expected, strict=True):
                assert abs(float(ours["distance"]) - float(theirs["distance"])) <= 1e-6, ours


@pytest.mark.parametrize(
    "settings",
    ["sites=1,31,33,1025,999983 precision=double,float", "sites=33,5000 passes=1,2,7,600"],
)
def test_awkward_sizes_and_fixed_lengths(settings):
    assert check("reduce_loop", settings) == runnable("reduce_loop")


def test_the_generated_input_converges_as_real_pairs_do(tmp_path):
    built("reduce_loop")
    stratbench(
        "run", "reduce_loop", "--strategy=cpu_single", "--set=sites=100,1e4,1e5", "--out", tmp_path
    )
    rows = json.loads((tmp_path / "reduce_loop.json").read_text())["benchmarks"]
    assert all(30 <= row["passes"] <= 35 for row in rows)


def test_an_untidy_file_gives_the_clean_answer(tmp_path):
    built("reduce_loop")
    clean, untidy = tmp_path / "clean.fasta", tmp_path / "un tidy.fasta"
    clean.write_text(PAIR)
    untidy.write_bytes(
        b"\xef\xbb\xbf>first\r\nacgtacgt\r\nAACCggtt \r\n\r\n>second\r\nACGTACGAAACCGGTC"
    )
    answers = [
        stratbench("solve", "reduce_loop", "--strategy=cpu_single", "--input", path).stdout
        for path in (clean, untidy)
    ]
    assert answers[0] == answers[1]
    assert answers[0].startswith("i,j,distance\n0,1,0.1")


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (PAIR + ">third\nACGT\n", "unequal lengths: record 3 (third) has 4"),
        (
            PAIR.replace("GAAA", "GJAA"),
            "line 4: record 2 (second) has the unknown symbol 'J' at site 8",
        ),
        (">only\nACGT\n", "only one sequence"),
        ("", "empty"),
        ("ACGT\n", "not FASTA"),
        (PAIR.encode("utf-16").decode("latin-1"), "UTF-16"),
    ],
)
def test_a_bad_file_exits_2_with_the_record_and_the_cause(tmp_path, contents, cause):
    built("reduce_loop")
    (tmp_path / "bad.fasta").write_text(contents)
    line = refusal(
        "solve", "reduce_loop", "--strategy=cpu_single", "--input", tmp_path / "bad.fasta"
    )
    assert "bad.fasta" in line
    assert cause in line
