import json
from xml.etree import ElementTree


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
