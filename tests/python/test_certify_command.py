import json
from xml.etree import ElementTree

import pytest


@pytest.fixture
def attacked_rows(command, tmp_path):
    """Writes log.csv, and gives its attacked rows, counted from 1."""
    command("simulate", "--states", 3, "--attacks", 20, "-o", "log.csv", "--truth", "truth.json")
    return [row + 1 for row in json.loads((tmp_path / "truth.json").read_text())["attacked"]]


def test_certify_prints_claims_and_saves_their_evidence(command, tmp_path, attacked_rows):
    rows = ",".join(map(str, attacked_rows[1:])) + f",1..{attacked_rows[0]}"
    words = ["certify", "log.csv", "--max-attacks", 22, "--noise-bound", "0,0,0"]
    text = command(*words, "--attacked", rows, "-o", "evidence.json").stdout
    printed = json.loads(command(*words, "--attacked", rows, "--json").stdout)
    assert printed.items() <= json.loads((tmp_path / "evidence.json").read_text()).items()
    assert printed["radius"]["radius"] < 1e-9
    for name in ("minimiser", "radius", "null_space"):
        assert printed[name]["verdict"] == "certified"
        assert printed[name]["sentence"] in " ".join(text.split())


@pytest.mark.usefixtures("attacked_rows")
def test_any_verdict_is_success_and_bad_usage_is_not(command, tmp_path):
    assert "refuted" in command("certify", "log.csv", "--attacked", "1..190").stdout
    assert "noise_bound" in command("certify", "log.csv", "--max-attacks", 3, status=2).stderr
    assert "backwards" in command("certify", "log.csv", "--attacked", "9..3", status=2).stderr
    log = (tmp_path / "log.csv").read_text()
    command("certify", "log.csv", "-o", "log.csv", status=2)
    assert (tmp_path / "log.csv").read_text() == log


@pytest.mark.usefixtures("attacked_rows")
def test_the_check_in_the_docs_accepts_the_evidence(command, root, tmp_path, monkeypatch):
    command("certify", "log.csv", "-o", "evidence.json")
    monkeypatch.chdir(tmp_path)
    exec((root / "docs/evidence.md").read_text().split("```python")[1].split("```")[0], {})


def test_plan_leads_with_the_recovery_rate(command):
    words = ["plan", "--states", 3, "--inputs", 1, "--steps", "8,200", "--trials", 10]
    text = command(*words).stdout
    assert text.index("100%") < text.index("not applicable")
    rates = json.loads(command(*words, "--input-sizes", 1, "--json").stdout)["recovery_rate"]
    assert rates[0][0] < rates[1][0] == 1


def test_reproduce_writes_well_formed_figures(command, tmp_path):
    paths = command("reproduce", "--seeds", 2, "-o", "out").stdout.split()
    titles = [ElementTree.parse(tmp_path / path).find("{*}title").text for path in paths[::2]]
    assert len(titles) == 3
    assert all("2 seeds" in title for title in titles)
    command("reproduce", "--seeds", 0, status=2)
