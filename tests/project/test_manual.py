"""The code of the README and of every page in docs/ runs, block after block in an empty folder."""

import json
import re
import shutil
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r"^ *```([^\n]*)\n(.*?)^ *```$", re.DOTALL | re.MULTILINE)

# Commands that build robsid cannot run inside its tests. Each has a file that does its work.
BUILDS = {
    "./dev demo": ".ci/run",
    "./dev test": ".ci/run",
    "pip install .": "tests/project/test_pip_package.py",
    "cmake -B build -DCMAKE_UNITY_BUILD=ON": "dev",
    "cmake --build build -j2": "dev",
    "sudo cmake --install build && sudo ldconfig": "tests/project/test_cmake_package.py",
}
# `tail -f` would never end, and an alarm is no failure.
SHELL = """set -euo pipefail
exec 2>&1
tail() { command tail $(printf '%s\\n' "$@" | grep -vxe -f); }
robsid() { command robsid "$@" || (($? == 3)); }
"""


def stripped_lines(code):
    return "\n".join(line.strip() for line in code.splitlines() if line.strip())


class Reader:
    """Follows one page. It has a method for each language that a block may have."""

    def __init__(self, run):
        self.run, self.variables, self.printed = run, {}, ""

    def sh(self, code):
        lines = [line for line in code.splitlines() if line.split("#")[0].strip() not in BUILDS]
        self.printed += self.run("bash", "-c", SHELL + "\n".join(lines))

    def python(self, code):
        def remember(*values):
            self.printed += " ".join(map(str, values)) + "\n"

        self.variables["print"] = remember
        exec(code, self.variables)

    def text(self, output):
        """Output of the code above it. Its numbers may differ between processors."""
        words, printed = (set(re.findall(r"[A-Za-z]{2,}", part)) for part in (output, self.printed))
        assert words <= printed, self.printed

    def json(self, data, name=None):
        """Data, which is saved if the fence gives a name after the language."""
        json.loads(data)
        self.csv(data, name)

    def csv(self, data, name=None):
        if name:
            Path(name).write_text(data)

    def cpp(self, code):
        """A passage of the project that test_cmake_package.py builds and runs."""
        files = Path("examples/cpp").iterdir()
        assert any(stripped_lines(code) in stripped_lines(file.read_text()) for file in files)

    cmake = cpp

    def matlab(self, code):
        if not shutil.which("octave-cli"):
            pytest.skip("the rest of the page needs Octave and its control package")
        self.printed += self.run("octave-cli", "--eval", "pkg load control\n" + code)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_code_of_a_page_runs(page, run, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    text, reader = page.read_text(), Reader(run)
    assert not re.findall(r"\n\n {4,}(?:robsid|python|import) .*", FENCE.sub("", text)), "fence it"
    for fence, code in FENCE.findall(text):
        language, *name = fence.split() or [""]
        assert hasattr(Reader, language), f"nothing checks a block in {language!r}:\n{code}"
        getattr(reader, language)(textwrap.dedent(code), *name)


def test_the_flags_and_keys_of_the_manual_exist(command):
    names = re.findall(r"^  ([a-z]+)  ", command("--help").stdout, re.MULTILINE)
    flag = re.compile(r"(?<![\w-])--[a-z][a-z-]*")
    known = set(flag.findall("".join(command(name, "--help").stdout for name in names)))
    prose = "".join(FENCE.sub("", page.read_text()) for page in PAGES)
    assert set(flag.findall(prose)) <= known | {"--version"}

    log = command("simulate", "--states", 2, "--noise", 0.1).stdout
    keys = json.loads(command("fit", "-", "--holdout", 0.2, "--json", stdin=log).stdout)
    table = (ROOT / "docs/command-line.md").read_text().split("| key |")[1].split("\n\n")[0]
    first_cells = "".join(row.split("|")[1] for row in table.splitlines())
    assert set(re.findall(r"`(\w+)`", first_cells)) == set(keys)


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`]*`", "", FENCE.sub("", page.read_text()))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / (path or page.name)
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
