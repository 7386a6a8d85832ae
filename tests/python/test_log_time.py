"""Stamps, gaps and runs."""

import numpy as np
import pandas as pd
import pytest

import robsid


def table(stamps, header="time", **columns):
    noise = np.random.default_rng(1).normal(size=len(stamps)).round(5)
    rows = zip(stamps, noise, *columns.values(), strict=True)
    return "".join(",".join(map(str, row)) + "\n" for row in [(header, "level", *columns), *rows])


def gap_rows(log):
    return np.flatnonzero(log.gaps).tolist()


HOURS = pd.date_range("2023-12-30 20:00", periods=90, freq="h").delete([50, 51])


@pytest.mark.parametrize(
    "pattern",
    [
        "%Y-%m-%dT%H:%M:%S",
        "%Y/%m/%d %H:%M",
        "%d/%m/%Y %H:%M",
        "%-m/%-d/%Y %-I:%M:%S %p",
        "%d.%m.%y %H:%M:%S",
        "%d/%m/%y %H",
        "%y-%m-%d %H:%M",
        "%d-%b-%Y %H:%M:%S",
        "%Y%m%d%H%M%S",
        "%Y-%m-%d %H:%M:%S.%fZ",
    ],
)
def test_dates(read, pattern):
    stamps = HOURS.strftime(pattern)
    log = read(table(stamps))
    np.testing.assert_array_equal(log.time, HOURS)
    assert (log.sample_time, gap_rows(log)) == (3600, [50])
    assert [log._core.row_label(row) for row in range(len(stamps))] == list(stamps)


def test_a_date_and_its_time_of_day_side_by_side(read):
    days = pd.date_range("2024-03-01", periods=120, freq="h").delete(range(30, 54))
    log = read(table(days.strftime("%d.%m.%Y,%H:%M:%S"), "Date,Time"))
    np.testing.assert_array_equal(log.time, days)
    assert read(table(days.strftime("%F %T")).replace(",", " ")).states == ["level"]
    assert gap_rows(log) == [30]


def test_a_change_of_zone_is_no_gap(read):
    stamps = [f"2024-03-31T{hour:02}:00:00+0{1 + (hour > 2)}:00" for hour in [0, 1, *range(3, 20)]]
    log = read(table(stamps))
    assert gap_rows(log) == []
    assert [log._core.row_label(row) for row in (1, 2)] == stamps[1:3]


@pytest.mark.parametrize(("unit", "step"), [("s", 2), ("ms", 5), ("us", 20), ("ns", 100)])
def test_epoch_stamps(read, unit, step):
    ticks = np.datetime64("2024-03-01", unit).astype(int) + 1 + step * np.delete(np.arange(60), 9)
    log = read(table(ticks, "timestamp"))
    np.testing.assert_array_equal(log.time, ticks.astype(f"M8[{unit}]"))
    assert log.sample_time == np.timedelta64(step, unit) / np.timedelta64(1, "s")
    assert gap_rows(log) == [9]


@pytest.mark.parametrize("order", [1, -1])
def test_a_clock_that_passes_midnight(read, order):
    log = read(table(HOURS.strftime("%H:%M:%S")[::order]))
    np.testing.assert_array_equal(np.diff(log.time), np.diff(HOURS))


@pytest.mark.parametrize("pattern", ["%-m/%-d/%Y", "%d/%m/%Y", "%Y-%m", "%b %Y", "%Y%m", "%Y%m%d"])
def test_monthly_data(read, pattern):
    months = pd.date_range("1959-01-01", periods=50, freq="MS")
    log = read(table(months.strftime(pattern), "date"))
    np.testing.assert_array_equal(log.time, months)
    assert gap_rows(log) == []


def test_dates_that_are_regular_both_ways_are_asked_about(read):
    text = table([f"{k:02}/03/2024" for k in range(1, 12)])
    with pytest.raises(robsid.InputError, match="day first as month first"):
        read(text)
    assert read(text, time_format="%d/%m/%Y").sample_time == 86400


def test_dates_whose_order_does_not_matter_are_read(read):
    log = read(table([f"01/02/2024 10:{k:02}" for k in range(30)]))
    assert log.sample_time == 60
    assert [notice.kind for notice in log.notices] == ["date-order"]


def test_jitter_is_tolerated_and_other_steps_are_gaps(read):
    steps = 0.1 + np.random.default_rng(2).uniform(-0.03, 0.03, 99)
    steps[[10, 20, 30, 40]] = 0.2, -3, 0, 0.02
    assert gap_rows(read(table(np.r_[0, steps.cumsum()]))) == [11, 21, 31, 41]
    assert read(table(np.arange(5000, 6000) / 10)).sample_time == 0.1


def test_no_step_touches_a_row_without_a_stamp(read):
    assert gap_rows(read(table([*range(9), "", *range(10, 30)]))) == [9, 10]


def test_coarse_stamps_make_no_gaps(read):
    log = read(table((np.arange(3, 200) // 8).tolist()))
    assert (log.sample_time, gap_rows(log)) == (0.125, [])


def test_newest_first(read):
    header, *rows = table(HOURS).splitlines()
    log, expected = read("\n".join([header, *rows[::-1]])), read(table(HOURS))
    np.testing.assert_array_equal(log.x, expected.x)
    assert gap_rows(log) == [50]


def test_shuffled_rows_are_refused(read):
    with pytest.raises(robsid.InputError, match="not in order"):
        read(table(np.random.default_rng(3).permutation(80)))


def test_a_given_sample_time(read):
    microseconds = table(10_000 * np.delete(np.arange(60), 9))
    log = read(microseconds, dt=0.01)
    assert (log.sample_time, gap_rows(log)) == (0.01, [9])
    assert len(gap_rows(read(table(np.cumsum([1, 2, 2] * 10)), dt=1))) == 20
    assert read(microseconds, ignore="time", dt=2).sample_time == 2


def test_a_bad_stamp_is_an_error(read):
    with pytest.raises(robsid.InputError, match=r'line 6, column 1 \("time"\): "2024-02-30"'):
        read(
            table(
                [f"2024-02-{day}" for day in range(26, 31)]
                + [f"2024-03-{day:02}" for day in range(1, 9)]
            )
        )


def test_stamps_in_an_unknown_format_are_not_passed_over(read):
    text = table([f"day 3 at {hour}h of 2024-03" for hour in range(20)])
    with pytest.raises(robsid.InputError, match="time_format="):
        read(text)
    assert read(text, time_format="day %d at %Hh of %Y-%m").sample_time == 3600


def test_files_are_runs_matched_by_name(tmp_path):
    frames = [
        pd.DataFrame(np.random.default_rng(k).normal(size=(20, 2)), columns=["a", "b"])
        for k in range(2)
    ]
    frames[0].to_csv(first := tmp_path / "first.csv")
    frames[1][["b", "a"]].assign(more=1).rename(columns=str.upper).to_csv(
        second := tmp_path / "second.csv", sep=";", index=False
    )
    log = robsid.read_log([first, second])
    np.testing.assert_array_equal(log.x, frames)
    frames[1][["a"]].to_csv(second)
    with pytest.raises(robsid.InputError, match=r'second\.csv: it lacks .* "b"'):
        robsid.read_log([first, second])


def test_files_with_other_sample_times_are_refused(tmp_path):
    for step in (1, 2):
        (tmp_path / f"{step}.csv").write_text(table(range(0, 40 * step, step)))
    with pytest.raises(robsid.InputError, match="one sample time"):
        robsid.read_log(sorted(tmp_path.iterdir()))


def test_interleaved_runs(read):
    text = table(np.repeat(np.arange(30), 3), pump=["P7", "P2", "P9"] * 30)
    with pytest.raises(robsid.InputError, match='run="pump"'):
        read(text)
    log = read(text, run="pump")
    assert log.run_names == ["P7", "P2", "P9"]
    assert not np.any(log.gaps)
    np.testing.assert_array_equal(np.hstack(log.x).ravel(), read(text, ignore="pump").x.ravel())


def stamped(stamps):
    levels = np.random.default_rng(0).normal(size=len(stamps))
    return "time,level\n" + "".join(f"{t},{x}\n" for t, x in zip(stamps, levels, strict=True))


def minutes_and_seconds(seconds):
    return [f"{second // 60:02}:{second % 60:02}" for second in seconds]


def test_a_clock_past_24_is_not_taken_for_hours(read):
    around_the_hour = read(stamped(minutes_and_seconds(np.arange(3480, 3700) % 3600)))
    assert (around_the_hour.sample_time, around_the_hour.gaps.any()) == (1, False)
    assert read(stamped(minutes_and_seconds(range(800, 900)))).sample_time == 60
    elapsed = stamped(minutes_and_seconds(range(3480, 3700)))
    with pytest.raises(robsid.InputError, match="minutes and seconds"):
        read(elapsed)
    assert read(elapsed, time_format="%H:%M").sample_time == 60
    log = read(elapsed, time_format="%M:%S")
    assert (log.sample_time, log._core.row_label(219)) == (1, "61:39")


@pytest.mark.parametrize(
    ("written", "stamps"),
    [
        ("%Y_%j@%H", [f"2024_{60 + k // 24:03}@{k % 24:02}" for k in range(60)]),
        ("%Y-%d-%m %H:%M", [f"2024-{1 + k // 24:02}-03 {k % 24:02}:00" for k in range(60)]),
        ("%H%M%S", [f"10{k // 20:02}{3 * k % 60:02}" for k in range(60)]),
        ("%M:%S", minutes_and_seconds(range(600, 660))),
        ("%H:%M", minutes_and_seconds(range(3000, 3060))),
        ("epoch-ms", range(0, 600, 10)),
    ],
)
def test_a_model_remembers_a_given_time_format(command, tmp_path, written, stamps):
    (tmp_path / "log.csv").write_text(stamped(stamps))
    command("fit", "log.csv", "--time-format", written, "-o", "m.json")
    for use in ("validate", "predict", "monitor"):
        alone, told = (
            command(use, "m.json", "log.csv", *flags) for flags in ([], ["--time-format", written])
        )
        assert (alone.stdout, alone.stderr) == (told.stdout, told.stderr)
