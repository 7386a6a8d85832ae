"""The examples and the documentation's code do what they say."""

import re
import shutil
import sys

import pytest


def last_number(line):
    return float(line.split()[-1])


def test_the_robust_fit_gives_the_right_controller(root, run):
    _, plain, robust = run(sys.executable, root / "examples/lqr.py").splitlines()
    assert last_number(robust) < 0.005 < 0.1 < last_number(plain)


def test_the_pipeline_finds_the_nonlinear_terms(root, run):
    plain, robust, terms = run(sys.executable, root / "examples/nonlinear_pipeline.py").splitlines()
    assert last_number(robust) < 1e-7 < 0.01 < last_number(plain)
    assert terms == "next speed = -0.050 position +1.050 speed -0.050 position^2 speed"


def test_the_monitor_sees_the_burst(root, run):
    output = run("bash", root / "examples/live_monitor.sh")
    assert max(map(int, re.findall(r"\((\d+) rows from", output))) >= 12
    assert output.endswith("The plant needs a look.\n")


def test_the_demo_runs(root, run, tmp_path):
    assert "least-squares" in run("bash", root / "examples/demo.sh")
    assert (tmp_path / "report.html").exists()


@pytest.mark.parametrize(
    "page", ["tutorial.md", "python.md", "solver.md", "constraints.md", "tracking.md"]
)
def test_the_code_of_a_page_runs(root, run, tmp_path, page):
    shutil.copytree(root / "examples", tmp_path / "examples")
    text = (root / "docs" / page).read_text()
    shell, python = (
        re.findall(rf"```{kind}\n(.*?)```", text, re.DOTALL) for kind in ("sh", "python")
    )
    assert shell or python
    run("bash", "-ec", "\n".join(shell))
    run(sys.executable, "-c", "\n".join(python))


def test_the_readme_lists_every_page_and_links_lead_somewhere(root):
    pages = list((root / "docs").glob("*.md"))
    readme = (root / "README.md").read_text()
    assert [page.name for page in pages if f"(docs/{page.name})" not in readme] == []
    for page in [root / "README.md", *pages]:
        prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(), flags=re.DOTALL)
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", prose):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
