import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from programs import built, execute
from stratbench_plots.errors import BadInputError
from stratbench_plots.quantities import axis_value, duration, parse_number, plain_digits


@pytest.mark.parametrize("typed", ["65536", "6.5536e4", "2^16", "64KiB", "64 kib", " 65.536kB "])
def test_every_spelling_of_a_size(typed):
    assert parse_number(typed) == 65536


@given(st.floats(0, 1e18))
def test_plain_digits_read_back_exactly(number):
    assert "e" not in plain_digits(number)
    assert parse_number(plain_digits(number)) == number


@settings(max_examples=150)
@given(st.from_regex(r"-?[1-9.][0-9.]{0,2}([e^]-?[0-9])? ?(KiB|kb|K|x)?", fullmatch=True))
def test_the_binaries_read_a_number_as_advise_does(typed):
    try:
        number = parse_number(typed)
    except BadInputError:
        number = -1
    listed = execute(built("faulty"), "--benchmark_list_tests", f"--set=size={typed}", status=None)
    if 1 <= number <= 1e15 and number.is_integer():
        assert listed.stdout.splitlines()[0].endswith(f"/size:{int(number)}")
    else:
        assert listed.returncode == 2


def test_a_duration_takes_the_unit_that_suits_it():
    assert [duration(t) for t in (0.0155, 9.876, 999.7, 2.5e6)] == [
        "15.5 ns",
        "9.88 µs",
        "1 ms",
        "2.5 s",
    ]


def test_a_size_is_shown_in_the_units_in_which_it_is_round():
    sizes = (0, 512, 2**12, 3 * 2**26, 300_000, 3_200_000)
    shown = ["0 B", "512 B", "4 KiB", "192 MiB", "300 kB", "3.2 MB"]
    assert [axis_value(size, "bytes") for size in sizes] == shown
