import re
import shutil
from html.parser import HTMLParser

import numpy as np
import pytest

import robsid

NAMES = ["<script>document.title='run'</script>", "a & \"b\" '°C'"]
PLANT = robsid.Model([[0.8, 0.1], [0, 0.7]], [[1], [0.5]])
SECTIONS = [
    "Signals",
    "Score",
    "Events",
    "The model",
    "Poles and step responses",
    "Prediction",
    "Residuals",
    "What is proved",
]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.texts = set(), set(), []
        self.source = path.read_text()
        self.feed(self.source)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes |= {name for name, _ in attrs}

    def handle_data(self, data):
        self.texts.append(data)


def report(tmp_path, x, **options):
    fit = robsid.fit(x, **options)
    fit.report(tmp_path / "report.html", title="<b>Plant</b>")
    return fit, Page(tmp_path / "report.html")


def test_the_page_is_complete_self_contained_and_keeps_names_as_text(tmp_path):
    log = robsid.simulate(PLANT, 500, attacks=7, noise=0.05)
    fit, page = report(tmp_path, log.x, u=log.u, states=NAMES)
    assert re.findall("<h2>(.*?)</h2>", page.source) == SECTIONS
    assert not page.tags & {"script", "link", "img", "iframe"}
    assert not page.attributes & {"src", "href"}
    assert {*NAMES, "<b>Plant</b>", f"{fit.A[0, 0]:.4g}"} <= set(page.texts)
    assert f"{fit.flagged.sum()} of 500 steps" in page.source
    assert "<script" not in fit._repr_html_()


@pytest.mark.parametrize("method", ["auto", "sum-of-norms", "l1", "least-squares"])
def test_awkward_logs_give_clean_pages(tmp_path, method):
    noisy = robsid.simulate(PLANT, 200, noise=0.1).x
    holes = np.where(np.arange(201)[:, None] % 9 == 0, np.nan, noisy)
    exact = 0.5 ** np.arange(12)
    growing = 1.2 ** np.arange(60) + noisy[:60, 0]
    for x in [exact, growing, holes, np.c_[noisy, np.ones(201)], [noisy[:20], noisy[50:]]]:
        _, page = report(tmp_path, x, method=method)
        assert re.findall("<h2>(.*?)</h2>", page.source) == SECTIONS
        assert not re.search(r"(?<![a-z])(nan|inf)(?![a-z])", page.source)


def test_a_million_steps_stay_small_and_show_every_spike(tmp_path):
    x = np.random.default_rng(0).standard_normal((1_000_000, 2))
    spikes = [123_457, 500_001, 876_543]
    x[spikes, 0] = [1000, -1000, 1000]
    _, page = report(tmp_path, x)
    assert len(page.source.encode()) < 3e6
    chart = page.source[page.source.index("<title>x1</title>") :].partition("</svg>")[0]
    line = max(re.findall("d='([^']*)' fill='none'", chart), key=len)
    across, down = np.array(line[1:].split(), float).reshape(-1, 2).T
    tall = np.abs(down - np.median(down)) > 30
    places = (across[tall] - across.min()) / np.ptp(across)
    np.testing.assert_allclose(places, np.array(spikes) / len(x), atol=0.003)


def test_many_channels_stay_small(tmp_path):
    rng = np.random.default_rng(0)
    x = rng.standard_normal((4000, 70))
    x[rng.choice(4000, 300)] *= 10
    _, page = report(tmp_path, x, u=rng.standard_normal((4000, 60)))
    assert len(page.source.encode()) < 3e6


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_a_browser_lays_it_out_within_a_phone_and_a_desktop(command, run, tmp_path):
    command(
        "simulate", "--states", 12, "--inputs", 2, "--noise", 0.1, "--steps", 900, "-o", "log.csv"
    )
    command("fit", "log.csv", "--holdout", 0.2, "--report", "report.html")
    (tmp_path / "frames.html").write_text("""
        <iframe src=report.html width=375></iframe><iframe src=report.html width=1280></iframe>
        <script>onload = () => document.title = Array.from(frames, frame => {
          const page = frame.document.documentElement;
          const charts = [...page.querySelectorAll("svg")].filter(chart => chart.clientWidth);
          const scales = charts.map(chart => chart.clientWidth / chart.viewBox.baseVal.width);
          return [page.scrollWidth - page.clientWidth, charts.length, Math.min(...scales)];
        })</script>""")
    flags = [
        "--headless",
        "--no-sandbox",
        "--allow-file-access-from-files",
        "--disable-background-networking",
    ]
    dom = run(
        "chromium",
        *flags,
        f"--user-data-dir={tmp_path}/profile",
        "--dump-dom",
        (tmp_path / "frames.html").as_uri(),
    )
    figures = np.array(re.search("<title>(.*?)</title>", dom)[1].split(","), float).reshape(2, 3)
    for overflow, charts, scale in figures:
        assert overflow == 0
        assert charts >= 12
        assert scale > 0.8


def test_the_report_does_not_replace_the_log(command, tmp_path):
    command("simulate", "-o", "log.csv")
    before = (tmp_path / "log.csv").read_bytes()
    command("fit", "log.csv", "--report", "log.csv", status=2)
    assert (tmp_path / "log.csv").read_bytes() == before


def test_alarms_in_the_held_out_rows_are_part_of_the_finding(command, tmp_path):
    x = robsid.simulate(PLANT, 1000, share=0, noise=0.05, input_size=0).x
    x[799, 1] += 3
    np.savetxt(tmp_path / "log.csv", x, delimiter=",", header="level,flow", comments="")
    command("fit", "log.csv", "--holdout", 0.5, "--report", "report.html")
    page = Page(tmp_path / "report.html")
    assert re.search(r"The strongest alarm comes at row 800 [^<]* mostly in flow", page.source)
