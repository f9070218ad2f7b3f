import io
import tarfile

import numpy as np
import pytest

from programs import built, check, refusal, rows_of, runnable, sets, solve, table

HEADER = "%%MatrixMarket matrix coordinate real general\n"
SYMMETRIC = HEADER.replace("general", "symmetric")


def dense(path):
    """Shares nothing with the study's reader."""
    (rows, _, _), *entries = np.loadtxt(path, comments="%")
    matrix = np.zeros((int(rows), int(rows)))
    for row, column, value in entries:
        matrix[int(row) - 1, int(column) - 1] += value
    is_half = "symmetric" in path.read_text().partition("\n")[0]
    return matrix + np.tril(matrix, -1).T * is_half


def solution(strategy, settings, *extra):
    rows = table(solve("solver_loop", strategy, settings, *extra))
    assert [int(row["i"]) for row in rows] == list(range(len(rows)))
    return np.array([float(row["x"]) for row in rows])


@pytest.mark.parametrize(
    "name",
    [
        "matrices/1138_bus",
        "matrices/ani4",
        "matrices/LFAT5",
        "more-matrices/ani1",
        "more-matrices/bcsstk13",
    ],
)
def test_every_strategy_solves_the_shared_matrices(data, name):
    path = data / f"{name}.mtx"
    if not path.exists():
        pytest.skip(f"{name} is not among the data")
    assert check("solver_loop", "", "--input", path) == runnable("solver_loop")
    matrix = dense(path)
    solvers = {"cpu_single", "libraries", "persistent_on_chip", "one_exchange_cluster"}
    for strategy in solvers & runnable("solver_loop"):
        residual = 1 - matrix @ solution(strategy, "", "--input", path)
        assert np.linalg.norm(residual) <= 1e-7 * len(matrix) ** 0.5


@pytest.mark.parametrize(
    "settings",
    [
        "unknowns=1,2,31,33,1025,20011",
        "unknowns=2,33,5000 passes=1,7,25,1500",
    ],
)
def test_awkward_sizes_and_fixed_lengths(settings):
    assert check("solver_loop", settings) == runnable("solver_loop")


@pytest.mark.gpu
def test_a_matrix_that_is_too_large_for_the_chip():
    settings = "unknowns=400009 passes=3 shared_kib=1,40,1024"
    all_that_can = runnable("solver_loop") - {"one_exchange_cluster"}
    assert check("solver_loop", f"{settings} blocks=16") == all_that_can - {"one_exchange_grid"}


def test_the_default_matrix_is_poissons():
    line = 2 * np.eye(5) - np.eye(5, k=1) - np.eye(5, k=-1)
    matrix = np.kron(line, np.eye(5)) + np.kron(np.eye(5), line)
    expected = np.linalg.solve(matrix, np.ones(25))
    assert solution("cpu_single", "unknowns=25") == pytest.approx(expected, rel=1e-12)


def test_an_untidy_file_gives_the_clean_answer_in_full(tmp_path):
    untidy = tmp_path / "un tidy.mtx"
    untidy.write_bytes(
        b"\xef\xbb\xbf%%matrixmarket MATRIX Coordinate INTEGER Symmetric\r\n% 9 9 9\r\n\r\n"
        b"2\t2 4\r\n2 2 1\r\n 1 2 -1\r\n\r\n1 1 7\r\n2 2 +2"
    )
    assert solution("cpu_single", "", "--input", untidy) == pytest.approx([0.2, 0.4], rel=1e-15)


@pytest.mark.parametrize(
    "contents",
    [
        "coordinate real hermitian\n2 2 3\n1 1 2\n2 1 -1\n2 2 2",
        "array real symmetric\n2 2\n2\n-1\n2",
        "array integer general\n2 2\n2\n-1\n-1\n2",
        "coordinate unsigned-integer general\n2 2 2\n1 1 1\n2 2 1",
        "coordinate real general\n2 2 4\n1 1 1.3\n1 2 -0.3\n2 1 -0.29999998\n2 2 1.3",
        "coordinate real symmetric\n2 2 3\n1 1 0.1+001\n2 1 0.1-100\n2 2 1",
        "coordinate real symmetric\n2 2 3\n1 1 1\n2 1 -1e-400\n2 2 1",
    ],
)
def test_a_matrix_as_other_programs_write_it(tmp_path, contents):
    (tmp_path / "a.mtx").write_text(f"%%MatrixMarket matrix {contents}\n")
    assert solution("cpu_single", "", "--input", tmp_path / "a.mtx") == pytest.approx([1, 1], 1e-7)


def test_the_matrix_is_taken_from_a_suitesparse_archive(tmp_path):
    def archive(*names):
        with tarfile.open(tmp_path / "a.tar.gz", "w:gz") as file:
            for value, name in enumerate(names, 1):
                contents = f"{HEADER}1 1 1\n1 1 {value}\n".encode()
                member = tarfile.TarInfo(name)
                member.size = len(contents)
                file.addfile(member, io.BytesIO(contents))
        return ["--input", tmp_path / "a.tar.gz"]

    assert solution("cpu_single", "", *archive("nos/nos_b.mtx", "nos/nos.mtx")) == [0.5]
    assert solution("cpu_single", "", *archive("only.mtx")) == [1]
    solving = ["solve", "solver_loop", "--strategy=cpu_single"]
    assert "holds 2 files" in refusal(*solving, *archive("a.mtx", "b.mtx"))


def springs(stiffness):
    """A chain of masses that is tied to a wall."""
    matrix = np.diag(stiffness + np.append(stiffness[1:], 0))
    return matrix - np.diag(stiffness[1:], 1) - np.diag(stiffness[1:], -1)


def beam(nodes):
    bending = 2 * np.eye(nodes) - np.eye(nodes, k=1) - np.eye(nodes, k=-1)
    return bending @ bending


@pytest.mark.parametrize(
    "matrix", [springs(np.tile([1, 1e8], 3)), springs(np.tile([1, 1e5, 1e2], 40)), beam(400)]
)
def test_a_stiff_matrix_is_allowed_the_residual_that_its_rounding_leaves(tmp_path, matrix):
    entries = [f"{i + 1} {j + 1} {matrix[i, j]:.17g}\n" for i, j in np.argwhere(np.tril(matrix))]
    path = tmp_path / "stiff.mtx"
    path.write_text(f"{SYMMETRIC}{len(matrix)} {len(matrix)} {len(entries)}\n{''.join(entries)}")
    assert check("solver_loop", "", "--input", path) == runnable("solver_loop")
    expected = np.linalg.solve(matrix, np.ones(len(matrix)))
    assert solution("cpu_single", "", "--input", path) == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize(
    ("contents", "line", "cause"),
    [
        ("", 1, "not a Matrix Market file"),
        (HEADER.replace("real", "complex") + "1 1 1\n1 1 1 0\n", 1, "'complex'"),
        (HEADER.replace("coordinate", "array") + "2 2\n1\n0\n0\n", 5, "ends after 3 of 4"),
        (HEADER + "1 1 1\n1 1 2\n1\n", 4, "right-hand side"),
        (HEADER + "1 1 1\n1 1 0.1+400\n", 3, "is not a finite number"),
        (HEADER.replace("general", "skew-symmetric"), 1, "'skew-symmetric'"),
        (HEADER + "% only a comment\n", 2, "cut short"),
        (HEADER + "2 2 3\n1 1 1\n2 2 1\n", 4, "cut short: it ends after 2 of 3"),
        (HEADER + "2 2 2\n1 1 1\n2 2", 4, "cut short"),
        (HEADER + "1 1 1\n1 1 1\n1 1 1\n", 4, "beyond the 1"),
        (HEADER + "2 3 2\n1 1 1\n2 2 1\n", 2, "not square"),
        (HEADER + "2 2 3\n1 1 1\n2 2 1\n1 2 0.5\n", 5, "not symmetric: (1, 2) is 0.5"),
        (HEADER + "2 2 2\n1 1 1\n3 2 1\n", 4, "the row is '3'"),
        (HEADER + "2 2 2\n0 0 1\n1 1 1\n", 3, "the row is '0'"),
        (HEADER + "2 2 2\n1 1 1\n2 2 -4\n", 4, "(2, 2) is -4; it must be positive"),
        (HEADER + "3 3 2\n1 1 1\n3 3 1\n", 2, "row 2 has no diagonal entry"),
        (HEADER + "1 1 1\n1 1 1,5\n", 3, "'1,5' is not a finite number"),
        (HEADER + "1 1 1\n1 1 NaN\n", 3, "'NaN'"),
        (SYMMETRIC + "2 2 4\n1 1 3\n2 2 3\n1 2 1\n2 1 1\n", 6, "both (2, 1) and (1, 2)"),
        (HEADER + "4000000000 4000000000 1\n", 2, "from 1 to 67108864"),
        (HEADER + "2 2 99999999999\n", 2, "from 1 to 67108864"),
        (HEADER + "60000000 60000000 60000000\n1 1 1\n", 3, "cut short"),
    ],
)
def test_a_bad_file_exits_2_with_the_line_and_the_cause(tmp_path, contents, line, cause):
    built("solver_loop")
    (tmp_path / "bad.mtx").write_text(contents)
    said = refusal("solve", "solver_loop", "--strategy=cpu_single", "--input", tmp_path / "bad.mtx")
    assert f"bad.mtx: line {line}: " in said
    assert cause in said


def test_a_solve_that_breaks_down_says_so_and_gets_no_time(tmp_path):
    path = tmp_path / "indefinite.mtx"
    path.write_text(SYMMETRIC + "2 2 3\n1 1 1\n2 2 2\n2 1 -3\n")
    rows = rows_of("solver_loop", "--quick", "--input", path, status=1)
    assert not any(row["real_time"] for row in rows)
    broken = [row for row in rows if "not positive definite" in row["error_message"]]
    assert len(broken) == len(runnable("solver_loop"))
    assert not solve("solver_loop", "cpu_single", "", "--input", path, status=1)


def test_a_solve_that_does_not_converge_says_so(tmp_path):
    random = np.random.default_rng(1)
    basis = np.linalg.qr(random.normal(size=(60, 60)))[0]
    matrix = basis * np.logspace(0, -14, 60) @ basis.T
    entries = [f"{i + 1} {j + 1} {matrix[i, j]:.17g}\n" for i in range(60) for j in range(i + 1)]
    path = tmp_path / "nearly singular.mtx"
    path.write_text(f"{SYMMETRIC}60 60 {len(entries)}\n{''.join(entries)}")
    (row,) = rows_of("solver_loop", "--strategy=cpu_single", "--input", path, status=1)
    assert "did not converge in 1200 passes" in row["error_message"]
    assert not row["real_time"]


@pytest.mark.gpu
@pytest.mark.alone
def test_hopeless_cases_are_skipped_and_the_baseline_is_not():
    rows = rows_of("solver_loop", "--quick", *sets("unknowns=1e6"))
    skipped = {row["name"].split("/")[1] for row in rows if "slow" in row.get("error_message", "")}
    assert {"cpu_single", "single_block@block:512"} <= skipped
    assert "libraries" not in skipped
