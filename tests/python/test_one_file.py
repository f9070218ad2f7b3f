"""`stratbench run my.cu`, from outside the checkout."""

import json
import shlex

import pytest

from programs import (
    COMMAND,
    QUICK_TO_BUILD,
    ROOT,
    execute,
    nvcc_of_the_build,
    refusal,
    stratbench,
)

RACE = """
#include <stratbench/race.cuh>
#include <cublas_v2.h>
#include <mine.h>

int main(int argc, char** argv) {
  int version = 0;
  cublasGetProperty(MAJOR_VERSION, &version);
  stratbench::Race race("mine");
  race.axis("n", {SIZES});
  return race.run(argc, argv, [](stratbench::Setup& at) {
    int* y = at.on_host(at.output<int>(1));
    at.variant(NAME, [=] { *y = kAnswer; });
  });
}
"""


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return QUICK_TO_BUILD | {"XDG_CACHE_HOME": str(tmp_path_factory.mktemp("cache"))}


@pytest.mark.install
@pytest.mark.xdist_group("one_cache")
def test_a_file_is_built_with_its_options_and_again_after_an_edit(tmp_path, cache):
    header = tmp_path / "my headers" / "mine.h"
    header.parent.mkdir()
    header.write_text("constexpr int kAnswer = 41;")
    (tmp_path / "my race.cu").write_text("\ufeff" + RACE, newline="\r\n")
    words = ["my race.cu", "-Imy headers", "-DSIZES=3,5", '-DNAME="cpu_a"', "-lcublas"]
    words += ["--nvcc-flag=--use_fast_math"]
    here = {"cwd": tmp_path, "env": cache}

    assert "n 5: cpu_a" in stratbench("run", *words, **here).stdout
    advice = json.loads(stratbench("advise", "mine", "--json", **here).stdout)
    assert shlex.split(advice["command"]) == ["stratbench", "run", *words, "--set", "n=5"]
    assert advice["file"] == "my race.cu"

    header.write_text("constexpr int kAnswer = 42;")
    assert "0,0,42" in stratbench("solve", *words, "--strategy=cpu_a", **here).stdout

    header.write_text("constexpr int kAnswer = misspelt;")
    lines = stratbench("run", *words, status=2, **here).stderr.splitlines()
    assert any('mine.h(1): error: identifier "misspelt"' in line for line in lines)
    assert len(lines) < 10


@pytest.mark.install
@pytest.mark.xdist_group("one_cache")
def test_the_starters_run_as_written(tmp_path, cache):
    here = {"cwd": tmp_path, "env": cache}
    stratbench("new", "kernels", "first", **here)
    assert "fused_graph" in stratbench("list", "first/kernels.cu", **here).stdout
    stratbench("new", "reduce_loop", "second", **here)
    assert "second on " in stratbench("run", "second/problem.cu", "--quick", **here).stdout
    result = json.loads((tmp_path / "stratbench-results" / "second.json").read_text())
    assert "stratbench/reduce_loop/queued.cuh" in result["study"]["sources"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["absent.cu"], "absent.cu: No such file"),
        (["a.cu", "-Iabsent"], "absent: no such folder"),
        (["a.cu", "-D1x"], "-DNAME=VALUE"),
        (["a.cu", "-l", "$(x)"], "name a library"),
        (["a;b.cu"], "cannot take the character ';'"),
        (["transfer", "-DX"], "-DX applies only to a .cu file"),
    ],
)
def test_a_bad_option_is_refused_before_anything_is_built(tmp_path, words, cause):
    (tmp_path / "a.cu").touch()
    assert cause in refusal("run", *words, cwd=tmp_path, env={"XDG_CACHE_HOME": str(tmp_path)})


def nvcc(source, folder, cache, **options):
    include = execute(*COMMAND, "include-dir", env=cache).stdout.strip()
    flags = ["-std=c++17", "--extended-lambda", "-I", include]
    return execute(nvcc_of_the_build(), *flags, source, cwd=folder, **options)


def test_include_dir_is_all_that_nvcc_needs(tmp_path, cache):
    nvcc(ROOT / "examples" / "plain_program" / "plain_program.cu", tmp_path, cache)
    assert (tmp_path / "a.out").is_file()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("double water;", "double water; std::vector<int> held;", "hold pointers, not containers"),
        ("double water;", "double water; char table[40000];", "exceed a kernel's 32 KB"),
        ("double high;", "double high; __host__ __device__ ~State() {}", "State, Sum and Record"),
    ],
)
def test_a_type_that_breaks_the_contract_is_the_first_error(tmp_path, cache, old, new, message):
    text = (ROOT / "examples" / "plain_program" / "plain_program.cu").read_text()
    (tmp_path / "broken.cu").write_text(text.replace(old, new))
    errors = nvcc("broken.cu", tmp_path, cache, status=None).stderr
    assert message in errors.partition("error")[2].partition("\n")[0]


def test_a_filter_takes_a_lambda_and_can_be_rebound(tmp_path, cache):
    (tmp_path / "lambda.cu").write_text("""
        #include <stratbench/compaction/block_atomic.cuh>
        #include <stratbench/compaction/filter.cuh>
        using namespace stratbench::compaction;
        int main() {
          auto odd = [] __host__ __device__(int value) { return value % 2 == 1; };
          using Odd = Filter<int, decltype(odd)>;
          const Job<Odd> job{{nullptr, 0, odd}, Target::device, {nullptr, 0}};
          BlockAtomic<Odd>(job).rebind(job);
        }""")
    nvcc("lambda.cu", tmp_path, cache)
    assert (tmp_path / "a.out").is_file()
