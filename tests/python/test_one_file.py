"""`stratbench run my.cu`, from outside the checkout."""

import json
import shlex
import shutil
from urllib.parse import unquote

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
from stratbench.building.build_options import BuildOptions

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
    stored = (tmp_path / "stratbench-results" / "mine.json").read_text()
    assert "-DSIZES=..." in unquote(stored)
    assert "3,5" not in unquote(stored)
    assert "kAnswer" not in stored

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


@pytest.mark.install
@pytest.mark.xdist_group("one_cache")
def test_a_program_is_raced_from_its_sources_its_objects_or_its_makefile(tmp_path, cache):
    shutil.copytree(ROOT / "examples" / "as_it_is", tmp_path, dirs_exist_ok=True)
    (tmp_path / "plain.c").write_text("int class = WIDTH;")
    here = {"cwd": tmp_path, "env": cache}
    listing = ["list", "race.cu", "--input=rings.pgm", "--source=blur.cu"]
    gencode = (
        "--nvcc-flag=-gencode arch=compute_75,code=[compute_75,sm_75] -rdc=true "
        "-gencode=arch=compute_80,code=[compute_80,sm_80]"
    )
    with_c = ["--source=main.cu", "--source=plain.c", "-DWIDTH=3", gencode]
    assert "two_passes" in stratbench(*listing, *with_c, **here).stdout
    execute(nvcc_of_the_build(), "-c", "main.cu", cwd=tmp_path)
    assert "two_passes" in stratbench(*listing, "--source=main.o", **here).stdout
    assert "add a file with --source" in stratbench(*listing, status=2, **here).stderr

    flags = shlex.split(stratbench("flags", **here).stdout)
    execute("objcopy", "--weaken-symbol=main", "main.o", cwd=tmp_path)
    execute(nvcc_of_the_build(), "race.cu", "blur.cu", "main.o", *flags, "-o", "race", cwd=tmp_path)
    assert "two_passes" in stratbench("list", "./race", "--input=rings.pgm", **here).stdout


@pytest.mark.install
@pytest.mark.xdist_group("one_cache")
def test_each_side_of_a_comparison_is_built_with_its_own_sources(tmp_path, cache):
    for side, microseconds in (("base", 2000), ("work", 4000)):
        (tmp_path / side).mkdir()
        (tmp_path / side / "pace.cpp").write_text(f"int pace() {{ return {microseconds}; }}")
        (tmp_path / side / "race.cu").write_text("""
            #include <stratbench/race.cuh>
            #include <unistd.h>
            int pace();
            int main(int argc, char** argv) {
              return stratbench::Race("mine").run(argc, argv, [](stratbench::Setup& at) {
                int* y = at.on_host(at.output<int>(1));
                at.variant("cpu_a", [=] { *y = 7 + usleep(pace()); });
              });
            }""")
    command = ["compare", "../base/race.cu", "race.cu", "--source=pace.cpp", "--json"]
    said = stratbench(*command, cwd=tmp_path / "work", env=cache, status=1).stdout
    assert json.loads(said)["slowdowns"] == ["mine/cpu_a"]


@pytest.mark.parametrize(
    "typed", ["code=[sm_90,compute_90]", 'code="sm_90,compute_90"', r"code=\"sm_90,compute_90\""]
)
def test_a_list_of_architectures_is_taken_as_makefiles_write_it(typed):
    flags = BuildOptions(nvcc_flags=[f"-gencode arch=compute_90,{typed}"]).flags_for_nvcc
    assert flags == ["-gencode", "arch=compute_90,code=[sm_90,compute_90]"]


def test_the_values_of_defines_are_left_out_wherever_they_were_given():
    options = BuildOptions(
        defines=["A=secret", "B"], nvcc_flags=["-O3 -DC=secret", "-D", "D=secret"]
    )
    assert options.without_values.words == ["-DA=...", "-DB", "--nvcc-flag=-O3 -DC=... -D D=..."]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["absent.cu"], "absent.cu: No such file"),
        (["a.cu", "-Iabsent"], "absent: no such folder"),
        (["a.cu", "-D1x"], "-DNAME=VALUE"),
        (["a.cu", "-l", "$(x)"], "name a library"),
        (["a;b.cu"], "cannot take the character ';'"),
        (["a.cu", "--nvcc-flag=-Xcompiler=-g&id"], "cannot take the character '&'"),
        (["a.cu", "--nvcc-flag=-Xcompiler '-g id'"], "cannot take the character ' '"),
        (["a.cu", "--nvcc-flag=-gencode arch=[$(id)]"], "cannot take the character '$'"),
        (["a.cu", "--source=absent.cu"], "--source absent.cu: no such file"),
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
