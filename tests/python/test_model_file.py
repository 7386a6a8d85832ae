"""The files in tests/data stand for those that users keep. They are never regenerated."""

import json

import numpy as np
import pytest

import robsid


def test_a_file_of_version_1_keeps_its_meaning(root):
    path = root / "tests/data/model-version-1.json"
    model, written = robsid.load(path), json.loads(path.read_text())
    assert (model.states, model.inputs) == (["upper", "middle", "lower"], ["u_pump"])
    assert (model.lags, model.input_lags, model.sample_time) == (2, 2, 1)
    assert [model.A.tolist(), model.B.tolist()] == [written["A"], written["B"]]

    # It was fitted to this plant, so it still tells attacks from noise.
    log = robsid.simulate(robsid.load(root / "examples/tanks.json"), noise=0.02, attacks=1, seed=9)
    alarms = model.score(log.x, u=log.u).alarms
    assert alarms.argmax() == log.attacked.argmax() > 0


@pytest.mark.parametrize("name", ["model-version-1.json", "model-version-1-delayed.json"])
def test_a_file_of_version_1_loses_nothing_as_version_2(root, name):
    written = json.loads((root / "tests/data" / name).read_text())
    # Its keys were free for the user's notes.
    noted = written | {"kind": "tank", "C": "celsius", "D": 5, "outputs": 3}
    again = json.loads(robsid.Model.from_json(json.dumps(noted)).to_json())
    assert {key: again[key] for key in written} == written | {"format_version": 2}
    assert (again["kind"], again["has_direct"]) == ("lags", False)


@pytest.mark.parametrize("junk", [None, "text", -1e308, 0, True, [], {}, [[1.5]]])
def test_damage_to_a_state_space_model_is_refused_or_harmless(root, junk):
    whole = json.loads((root / "tests/fuzz/seeds/model/state-space.json").read_text())
    assert robsid.Model.from_json(json.dumps(whole)).kind == "state-space"
    for key in whole:
        try:
            model = robsid.Model.from_json(json.dumps(whole | {key: junk}))
        except robsid.InputError:
            continue
        assert np.isfinite(model.predict(u=np.ones(9))).all()


@pytest.mark.parametrize("junk", [None, "text", -1e308, [], {}, [[1.5]]])
def test_damage_to_any_field_is_refused_or_harmless(root, junk):
    text = (root / "tests/data/model-version-1.json").read_text()
    for part in [None, "time", "detector"]:
        for key in json.loads(text)[part] if part else json.loads(text):
            damaged = json.loads(text)
            (damaged[part] if part else damaged)[key] = junk
            try:
                model = robsid.Model.from_json(json.dumps(damaged))
            except robsid.InputError:
                continue
            assert np.isfinite(model.predict(np.ones((9, 3)), u=np.ones(9))[2:]).all()


def test_a_model_written_by_hand_loses_no_key(tmp_path):
    path = tmp_path / "model.json"
    start = '// a tank\n{"format_version": 1.0, "states": ["a"], "A": [[0.5]], "note": "", '
    path.write_text(start + '"offset": [2]}')
    assert robsid.load(path).offset.tolist() == [2]
    path.write_text(start + '"Offsets": [2]}')
    with pytest.raises(robsid.InputError, match='must be spelt "offset"'):
        robsid.load(path)
