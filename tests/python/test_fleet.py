"""One model per machine, from Python and from the command line."""

import json
import os
import subprocess
import threading
import time

import numpy as np
import pandas as pd
import polars as pl
import pytest

import robsid


def machine(seed, steps=150):
    log = robsid.simulate(robsid.paper_system(2, 1, seed=seed), steps, noise=0.1, seed=seed)
    return pd.DataFrame({"a": log.x[:, 0], "b": log.x[:, 1], "u": log.u[:, 0]})


def assert_same(fit, alone):
    for name in ("A", "B", "offset", "scores", "flagged"):
        np.testing.assert_array_equal(getattr(fit, name), getattr(alone, name))


@pytest.fixture(scope="module")
def telemetry():
    """Three machines take turns, each at its own rate; one has no readings of b."""
    parts = [
        machine(seed).assign(machine=name, time=lambda f, step=step: step * np.arange(len(f)))
        for seed, (name, step) in enumerate([("pump", 1), ("dead", 1), ("fan", 5)])
    ]
    parts[1]["b"] = np.nan
    return pd.concat(parts).sort_index(kind="stable").reset_index(drop=True)


@pytest.mark.parametrize("method", ["auto", "sum-of-norms", "l1", "least-squares"])
@pytest.mark.parametrize("threads", [1, 3])
def test_each_fit_is_the_single_fit_and_a_bad_log_leaves_its_error(method, threads):
    logs = [machine(seed, 60 + 40 * seed).to_numpy() for seed in range(8)]
    logs[2] = logs[2][:2]
    xs, us = [log[:, :2] for log in logs], [log[:, 2] for log in logs]
    fits = robsid.fit_each(xs, u=us, method=method, threads=threads)
    assert isinstance(fits.pop(2), robsid.InputError)
    for fit, k in zip(fits, [0, 1, 3, 4, 5, 6, 7], strict=True):
        assert_same(fit, robsid.fit(xs[k], u=us[k], method=method))


def test_a_fleet_longer_than_the_queue_keeps_its_order_around_a_large_log():
    rates = np.linspace(0.1, 0.9, 500)
    logs = [rate ** np.arange(8) for rate in rates]
    logs[250], rates[250] = np.tile([1.0, -1.0], 2_200_000), -1
    fits = robsid.fit_each(logs, method="least-squares", offset=False, threads=2)
    np.testing.assert_allclose([fit.A.item() for fit in fits], rates)


def test_a_dict_keeps_its_names_and_takes_files_and_runs(tmp_path):
    machine(1).to_csv(tmp_path / "one.csv", index=False)
    logs = {"z": tmp_path / "one.csv", 7: [machine(2), machine(3)], "a": tmp_path / "none.csv"}
    fits = robsid.fit_each(logs, lags=2)
    assert list(fits) == ["z", 7, "a"]
    assert isinstance(fits["a"], FileNotFoundError)
    for name in ("z", 7):
        assert_same(fits[name], robsid.fit(logs[name], lags=2))
    assert robsid.fit_each([]) == []


@pytest.mark.parametrize("form", ["frame", "groupby", "polars", "polars groups", "file"])
def test_a_column_tells_the_machines_apart(telemetry, tmp_path, form):
    telemetry.to_csv(tmp_path / "all.csv", index=False)
    polars = pl.DataFrame(telemetry.to_dict("list"))
    logs, options = {
        "frame": (telemetry, {"run": "machine"}),
        "groupby": (telemetry.groupby("machine", sort=False), {}),
        "polars": (polars, {"run": "machine"}),
        "polars groups": (polars.group_by("machine", maintain_order=True), {}),
        "file": (tmp_path / "all.csv", {"run": "machine"}),
    }[form]
    fits = robsid.fit_each(logs, states=["a", "b"], **options)
    assert list(fits) == ["pump", "dead", "fan"]
    assert isinstance(fits["dead"], robsid.InputError)
    for name, step in [("pump", 1), ("fan", 5)]:
        rows = telemetry[telemetry.machine == name]
        assert_same(fits[name], robsid.fit(rows.drop(columns="machine")))
        assert fits[name].model.sample_time == step
        if form in ("frame", "groupby"):
            assert fits[name].to_pandas().index.equals(rows.index)


def test_a_numbered_group_is_no_state():
    frame = pd.concat([machine(seed).assign(unit=seed) for seed in (5, 4)])
    for fits in (robsid.fit_each(frame.groupby("unit")), robsid.fit_each(frame, run="unit")):
        assert [fits[unit].states for unit in (4, 5)] == [["a", "b"]] * 2


@pytest.mark.parametrize(
    ("logs", "options", "error", "words"),
    [
        (np.ones((50, 2)), {}, robsid.InputError, "single log"),
        ([[1, 2]], {"method": "l2"}, robsid.InputError, "must be one of"),
        ([[1, 2]], {"lag": 2}, TypeError, "lag"),
        ([[1, 2]], {"u": [1, 2]}, robsid.InputError, "list of as many"),
        ({"a": [1, 2]}, {"u": [[1, 2]]}, robsid.InputError, "dict with an entry"),
        (machine(0), {"run": "unit"}, robsid.InputError, "the columns are a, b, u"),
    ],
)
def test_a_mistake_in_the_call_raises_at_once(logs, options, error, words):
    with pytest.raises(error, match=words):
        robsid.fit_each(logs, **options)


def test_ctrl_c_stops_a_fleet(ctrl_c):
    x = np.random.default_rng(0).normal(size=(3000, 20))
    timer = threading.Timer(0.2, os.kill, [os.getpid(), ctrl_c])
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        robsid.fit_each([x] * 500, method="l1")
    timer.join()


@pytest.fixture
def files(tmp_path):
    names = ["north/log.csv", "south/log.csv", "bad.csv", "pump.csv"]
    for seed, name in enumerate(names):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        machine(seed).to_csv(tmp_path / name, index=False)
    (tmp_path / "bad.csv").write_text("a,b\n1,2\n")
    return names


def test_the_command_gives_what_single_fits_give(command, files, tmp_path):
    flags = ["--lags", 2, "--holdout", 0.2, "--known", "a~b=0", "--json"]
    outputs = ["-o", "out/fleet", "--report", "out/fleet", "--steps", "out/fleet"]
    done = command("fit", "--each", *files, *flags, *outputs, status=2)
    assert "1 of 4 machines failed; the first was bad.csv" in done.stderr
    records = [json.loads(line) for line in done.stdout.splitlines()]
    assert [record.pop("machine") for record in records] == files
    assert len(list((tmp_path / "out/fleet").iterdir())) == 9
    assert records[3]["model_file"] == "out/fleet/pump.json"
    for name, record in zip(files, records, strict=True):
        if name == "bad.csv":
            assert (bool(record["error"]), "model" in record) == (True, False)
            continue
        saved = tmp_path / record.pop("model_file")
        alone = command("fit", name, *flags, "-o", "m.json", "--steps", "s.csv")
        assert record == {"error": None, **json.loads(alone.stdout)}
        assert saved.read_bytes() == (tmp_path / "m.json").read_bytes()
        assert saved.with_suffix(".steps.csv").read_bytes() == (tmp_path / "s.csv").read_bytes()


def test_the_table_has_a_line_per_machine(command, files, tmp_path):
    lines = command("fit", "--each", *files, status=2).stdout.splitlines()
    assert [line.split()[0] for line in lines] == ["machine", *files]
    assert "failed: " in lines[3]
    fit = robsid.fit(tmp_path / "pump.csv")
    _, steps, _, events, pole, *_ = lines[4].split()
    assert (int(steps), int(events)) == (fit.steps, len(fit.events))
    assert "1 lag" in lines[4]
    assert float(pole) == pytest.approx(max(abs(np.linalg.eigvals(fit.A))), rel=1e-4)


def test_a_machine_gathers_its_rows_from_several_files(command, telemetry, tmp_path):
    days = [telemetry[:210], telemetry[210:]]
    for day, rows in enumerate(days):
        rows.to_csv(tmp_path / f"day{day}.csv", index=False)
    done = command("fit", "--each", "day0.csv", "day1.csv", "--run", "machine", "--json", status=2)
    pump, dead, fan = map(json.loads, done.stdout.splitlines())
    assert (pump["machine"], dead["error"]) == ("pump", 'the column "b" has no values')
    alone = robsid.fit([rows[rows.machine == "fan"].drop(columns="machine") for rows in days])
    assert fan["model"]["A"] == alone.A.tolist()


def test_machines_in_a_log_past_the_memory_limit_get_the_same_fits(command, tmp_path):
    large, small = (machine(seed, steps) for seed, steps in [(1, 300_000), (2, 500)])
    parts = [part.assign(unit=k, time=part.index) for k, part in enumerate([large, small])]
    np.save(
        tmp_path / "all.npy", pd.concat(parts).sort_index(kind="stable").to_records(index=False)
    )
    words = ["fit", "--each", "all.npy", "--run", "unit", "--json"]
    on_disk, in_memory = (command(*words, "--memory", size).stdout for size in ("64M", "4G"))
    for ours, theirs in zip(on_disk.splitlines(), in_memory.splitlines(), strict=True):
        assert json.loads(ours)["model"] == json.loads(theirs)["model"]


def test_labels_neither_leave_the_folder_nor_share_a_file(command, tmp_path):
    labels = [
        "../up",
        "/abs",
        "..",
        "a/b",
        "a_b",
        "a b",
        "Pump",
        "pump",
        "-rf",
        "é" * 200,
        "é" * 201,
    ]
    fleet = pd.concat([machine(k, 40).assign(unit=label) for k, label in enumerate(labels)])

    def saved(rows, folder):
        rows.to_csv(tmp_path / "all.csv", index=False)
        done = command("fit", "--each", "all.csv", "--run", "unit", "-o", folder, "--json")
        records = map(json.loads, done.stdout.splitlines())
        return {record["machine"]: record["model_file"] for record in records}

    paths = saved(fleet, "out")
    assert list(paths) == labels
    assert len({path.lower() for path in paths.values()}) == len(labels)
    assert {tmp_path / path for path in paths.values()} == set(tmp_path.glob("out/[!.-]*"))
    assert sorted(os.listdir(tmp_path)) == ["all.csv", "out"]
    assert saved(fleet[fleet.unit == "a b"], "out") == {"a b": paths["a b"]}


@pytest.mark.parametrize("how", ["name", "link"])
def test_no_output_replaces_an_input(command, files, tmp_path, how):
    log = (tmp_path / "pump.csv").read_bytes()
    if how == "name":
        (tmp_path / "pump.steps.csv").write_bytes(log)
    else:
        (tmp_path / "pump.steps.csv").symlink_to("north/log.csv")
    logs = ["pump.csv", "pump.steps.csv" if how == "name" else "north/log.csv"]
    before = (tmp_path / logs[1]).read_bytes()
    assert "would replace" in command("fit", "--each", *logs, "--steps", ".", status=2).stderr
    assert (tmp_path / logs[1]).read_bytes() == before
    assert "take a folder" in command("fit", "--each", *logs, "-o", "-", status=2).stderr


def test_a_closed_pipe_does_not_prevent_the_files(files, tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    words = ["robsid", "fit", "--each", *files, "-o", "out"]
    done = subprocess.run(words, stdout=writer, stderr=subprocess.PIPE, cwd=tmp_path)
    os.close(writer)
    assert (done.returncode, len(os.listdir(tmp_path / "out"))) == (2, 3)


def test_ctrl_c_leaves_only_whole_models(files, tmp_path, ctrl_c):
    words = ["robsid", "fit", "--each", *["pump.csv"] * 5_000, "-o", "out"]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, cwd=tmp_path) as process:
        while process.poll() is None and not any(tmp_path.glob("out/*.json")):
            time.sleep(0.01)
        process.send_signal(ctrl_c)
    assert process.returncode == 130
    assert all(robsid.load(path).states for path in (tmp_path / "out").iterdir())
