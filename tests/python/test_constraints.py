import json

import cvxpy as cp
import numpy as np
import pytest
from scipy.linalg import null_space

import robsid
from plants import attacked_log, coefficients, regression, sizes

REACH = np.array([[1.0], [2], [-1]])


def set_rules(d, given, rows):
    """The disturbance set in CVXPY; `rows` are those at which the steps of `d` end."""
    rules = []
    limit = given.get("max_norm", np.inf)
    limit = np.concatenate(limit) if isinstance(limit, list) else limit
    limit = limit[rows] if np.ndim(limit) else np.full(len(rows), limit)
    if "trusted" in given:
        limit = np.where(np.concatenate(given["trusted"])[rows], given["noise_bound"], limit)
    if len(exact := np.flatnonzero(limit == 0)):
        rules.append(d[exact] == 0)
    if len(bounded := np.flatnonzero((limit > 0) & np.isfinite(limit))):
        rules.append(cp.norm(d[bounded], 2, axis=1) <= limit[bounded])
    for name, sign in [("lower", -1), ("upper", 1)]:
        for j, bound in enumerate(np.broadcast_to(given.get(name, sign * np.inf), d.shape[1])):
            rules += [sign * d[:, j] <= sign * bound] if np.isfinite(bound) else []
    if "directions" in given:
        outside, noise = d @ null_space(given["directions"].T), given.get("noise_bound", 0)
        rules.append(cp.norm(outside, 2, axis=1) <= noise if noise else outside == 0)
    return rules


class Case:
    """Two runs of one plant, and beliefs that its true disturbances meet."""

    def __init__(self, seed, lags=1, offset=False, noise=0.3, reach=None):
        x, u, truth, self.d = attacked_log(seed, steps=90, noise=noise, reach=reach)
        self.runs, self.inputs = np.split(x, [50]), np.split(u, [50])
        self.shape = {"lags": lags, "offset": offset}
        parts = [regression(*run, lags, offset) for run in zip(self.runs, self.inputs, strict=True)]
        self.z, self.y = (np.vstack(side) for side in zip(*parts, strict=True))
        self.rows = np.r_[lags:50, 50 + lags : 91]
        self.a = np.pad(truth[:, :3], [(0, 0), (0, 3 * lags - 3)])
        self.b = np.pad(truth[:, 3:], [(0, 0), (0, lags - 1)])
        self.norms = np.r_[0, np.linalg.norm(self.d, axis=1)]
        self.rng = np.random.default_rng(seed)

    def some(self, matrix):
        return np.where(self.rng.random(matrix.shape) < 0.4, matrix, np.nan)

    def beliefs(self, kind):
        row = np.arange(91)
        quiet = self.norms < 1
        off_span = np.linalg.norm(self.d @ null_space(REACH.T), axis=1).max()
        choices = {
            "known": {"A": self.some(self.a), "B": self.b},
            "size": {"max_norm": self.norms.max()},
            "per step": {"max_norm": np.split(np.where(row % 9 == 4, self.norms, np.inf), [50])},
            "exact": {"max_norm": np.split(np.where(row % 50 == 7, 0, np.inf), [50])},
            "trusted": {"trusted": np.split(quiet, [50]), "noise_bound": self.norms[quiet].max()},
            "box": {"lower": self.d.min(0), "upper": np.r_[np.inf, self.d.max(0)[1:]]},
            "directions": {"directions": REACH, "noise_bound": off_span if off_span > 1e-9 else 0},
        }
        mixed = choices["known"] | choices["per step"] | choices["box"] | choices["directions"]
        return mixed if kind == "mixed" else choices[kind]

    def fit(self, method, given):
        constraints = robsid.Constraints(**given)
        return robsid.fit(
            self.runs, u=self.inputs, method=method, constraints=constraints, **self.shape
        )

    def model_rules(self, coef, given):
        known = np.full(coef.shape, np.nan)
        if "A" in given:
            known[:, : self.a.shape[1] + self.b.shape[1]] = np.c_[given["A"], given["B"]]
        return [coef[~np.isnan(known)] == known[~np.isnan(known)]] if "A" in given else []

    def assert_agrees_with_clarabel(self, method, given):
        coef = cp.Variable((3, self.z.shape[1]))
        d = self.y - self.z @ coef.T
        loss = cp.sum(cp.norm(d, 2 if method == "sum-of-norms" else 1, axis=1))
        rules = set_rules(d, given, self.rows) + self.model_rules(coef, given)
        wanted = cp.Problem(cp.Minimize(loss), rules).solve(solver="CLARABEL")

        fit = self.fit(method, given)
        coef.value = coefficients(fit, self.shape["offset"])
        assert fit.status == "optimal"
        assert fit.objective == pytest.approx(sizes(d.value, method).sum(), rel=1e-10)
        assert fit.objective == pytest.approx(wanted, rel=1e-6)
        assert fit.objective * (1 - 2e-8) <= fit.lower_bound <= fit.objective
        assert max(np.max(rule.violation()) for rule in rules) < 1e-7


@pytest.mark.parametrize("method", ["sum-of-norms", "l1"])
@pytest.mark.parametrize("shape", [{}, {"lags": 2, "offset": True}], ids=["plain", "lags"])
@pytest.mark.parametrize(
    "kind", ["known", "size", "per step", "exact", "trusted", "box", "directions", "mixed"]
)
def test_agrees_with_clarabel(kind, shape, method):
    case = Case(len(kind), reach=REACH if kind in ("directions", "mixed") else None, **shape)
    case.assert_agrees_with_clarabel(method, case.beliefs(kind))


@pytest.mark.parametrize("method", ["sum-of-norms", "l1"])
@pytest.mark.parametrize("kind", ["directions", "mixed"])
def test_directions_without_noise_agree_with_clarabel_and_recover_exactly(kind, method):
    case = Case(5, noise=0, reach=REACH, offset=True)
    given = case.beliefs(kind)
    case.assert_agrees_with_clarabel(method, given)
    np.testing.assert_allclose(
        coefficients(case.fit(method, given)), np.c_[case.a, case.b], atol=1e-10
    )


@pytest.mark.parametrize(
    "given",
    [
        {"max_norm": 3.0},
        {"lower": -1.0, "upper": 1.0},
        {"max_norm": np.split(np.where(np.arange(91) < 12, 0, np.inf), [50])},
        {"max_norm": np.split(np.where(np.arange(91) < 4, 0, 25), [50])},
        {"directions": REACH},
        {"directions": REACH, "noise_bound": 2.0, "A": np.eye(3), "B": np.full((3, 1), np.nan)},
    ],
    ids=["size", "box", "exact", "exact and size", "span", "span and known"],
)
def test_contradicted_beliefs_come_with_a_certificate_that_holds(given):
    case = Case(7)
    with pytest.raises(robsid.InfeasibleError, match="most in conflict end at run") as caught:
        case.fit("sum-of-norms", given)
    error = caught.value
    certificate = np.concatenate(error.certificate)
    run, row = error.rows[0]
    assert 50 * run + row == np.linalg.norm(certificate, axis=1).argmax()

    # No free coefficient moves the sum of certificate * d ...
    certificate = certificate[case.rows]
    known = np.c_[given["A"], given["B"]] if "A" in given else np.full((3, 4), np.nan)
    assert np.abs(certificate.T @ case.z)[np.isnan(known)].max() < 1e-7
    # ... and no disturbances in the set reach it. The box stands for any bound on the span.
    d = cp.Variable(case.y.shape)
    rules = [*set_rules(d, given, case.rows), cp.abs(d) <= 1e3]
    most = cp.Problem(cp.Maximize(cp.sum(cp.multiply(certificate, d))), rules).solve(
        solver="CLARABEL"
    )
    found = np.vdot(certificate, case.y - case.z @ np.nan_to_num(known).T)
    assert found - most >= 0.999 * error.margin > 0


def test_one_sided_attacks_that_defeat_problem_one_are_recovered_with_a_sign():
    x, u, truth, d = attacked_log(3, n=2, steps=200, share=0.8)
    for t in range(200):
        x[t + 1] = truth @ np.r_[x[t], u[t]] + np.abs(d[t])
    options = {"u": u, "method": "sum-of-norms"}
    assert np.abs(robsid.fit(x, **options).A - truth[:, :2]).max() > 1e-2
    fit = robsid.fit(x, constraints=robsid.Constraints(lower=0), **options)
    np.testing.assert_allclose(coefficients(fit, True), np.c_[truth, [0, 0]], atol=1e-9)


@pytest.mark.parametrize("method", ["sum-of-norms", "l1", "least-squares"])
def test_a_known_b_separates_the_plant_from_its_feedback(method):
    x, _, truth, _ = attacked_log(4, share=0)
    gain, b = np.array([[0.3, -0.2, 0.1]]), truth[:, 3:]
    x = np.random.default_rng(4).standard_normal((30, 2, 3))
    x[:, 1] = x[:, 0] @ (truth[:, :3] - b @ gain).T
    fit = robsid.fit(
        list(x), u=list(-x @ gain.T), method=method, constraints=robsid.Constraints(B=b)
    )
    np.testing.assert_allclose(fit.A, truth[:, :3], atol=1e-10)
    assert (b == fit.B).all()
    assert "collinear" not in [notice.kind for notice in fit.notices]


def test_least_squares_honours_known_entries_and_a_known_offset():
    x, u, _, _ = attacked_log(6, noise=1)
    z, y = regression(x + 50, u, offset=True)
    known = np.full((3, 5), np.nan)
    known[0, [1, 4]], known[2] = [0.25, -3], 1
    given = robsid.Constraints(A=known[:, :3], B=known[:, 3:4], offset=known[:, 4])
    found = coefficients(robsid.fit(x + 50, u=u, method="least-squares", constraints=given), True)
    for row, entries, target in zip(found, known, y.T, strict=True):
        free = np.isnan(entries)
        wanted = np.nan_to_num(entries)
        wanted[free] = np.linalg.lstsq(z[:, free], target - z @ wanted)[0]
        np.testing.assert_allclose(row, wanted, atol=1e-9)


@pytest.mark.parametrize(
    ("method", "given", "words"),
    [
        ("least-squares", {"max_norm": 5}, "least-squares cannot honour the constraint max_norm"),
        ("least-squares", {"trusted": np.arange(121) < 9}, "cannot honour the constraint trusted"),
        ("l1", {"trusted": np.arange(121) < 9}, "needs noise_bound"),
        ("l1", {"noise_bound": 1}, "bounds nothing"),
        ("l1", {"A": np.eye(2)}, "A is 2 by 2, but the model's A is 3 by 3"),
        ("l1", {"max_norm": np.ones(120)}, "max_norm"),
        ("l1", {"max_norm": -1}, "negative"),
        ("l1", {"lower": 2, "upper": [3, 1, 3]}, 'no room for "x2"'),
        ("l1", {"upper": [1, np.nan, 1]}, "NaN"),
        ("l1", {"directions": np.ones((2, 3))}, "a row per state"),
        ("l1", {"channels": "level"}, "the states are x1, x2, x3"),
    ],
)
def test_what_cannot_be_honoured_is_refused_by_name(method, given, words):
    x, u, _, _ = attacked_log(8)
    with pytest.raises(ValueError, match=words):
        robsid.fit(x, u=u, method=method, constraints=robsid.Constraints(**given))


@pytest.fixture
def tank(tmp_path):
    x, u, _, _ = attacked_log(9, n=2, noise=0.1, reach=np.array([[1.0], [0]]))
    lines = [f"{10 * t},{a:.17g},{b:.17g},{c:.17g}" for t, (a, b, c) in enumerate(np.c_[x, u])]
    (tmp_path / "tank.csv").write_text("\n".join(["time,level,flow,valve", *lines]))
    return x, u


def fitted(command, *flags):
    done = command("fit", "tank.csv", "--inputs", "valve", "--method", "l1", "--json", *flags)
    model = json.loads(done.stdout)["model"]
    return np.c_[model["A"], model["B"], model["offset"]]


def test_the_file_and_the_flags_state_what_the_arrays_do(tank, command, tmp_path):
    x, u = tank
    bounds = np.where(np.arange(121) == 30, 0, np.where(np.arange(121) <= 5, 40, 60))
    given = robsid.Constraints(
        A=[[np.nan, 0], [np.nan, np.nan]],
        offset=[0, 0],
        max_norm=bounds,
        directions=[1, 0],
        noise_bound=9,
    )
    wanted = coefficients(robsid.fit(x, u=u, method="l1", constraints=given), True)
    beliefs = {
        "known": {"level": {"flow": 0}, "*": {"offset": 0}},
        "max_norm": [{"bound": 60}, {"to": 50, "bound": 40}],
        "exact": [300],
        "directions": [{"level": 2}],
        "noise_bound": 9,
    }
    (tmp_path / "beliefs.json").write_text(json.dumps(beliefs))
    np.testing.assert_allclose(fitted(command, "--constraints", "beliefs.json"), wanted, atol=1e-6)
    flags = "--known level~flow=0 --known *~offset=0 --max-norm 60 --exact 300 "
    flags += "--channel level --noise 9"
    np.testing.assert_allclose(fitted(command, *flags.split()), wanted, atol=1e-6)


@pytest.mark.parametrize(
    ("beliefs", "words"),
    [
        ({"max_nrom": 1}, '"max_nrom" must be one of'),
        ({"known": {"level": {"vlave": 0}}}, "the regressors are level, flow, valve"),
        ({"exact": [{"from": 90, "to": 20}]}, "ends before it starts"),
        ({"exact": [{"from": 20, "until": 90}]}, "until"),
        ({"exact": ["100..300"]}, "most in conflict end at"),
    ],
)
def test_the_command_refuses_bad_and_contradicted_beliefs(tank, command, tmp_path, beliefs, words):
    (tmp_path / "beliefs.json").write_text(json.dumps(beliefs))
    flags = [
        "--inputs",
        "valve",
        "--method",
        "l1",
        "--constraints",
        "beliefs.json",
        "-o",
        "model.json",
    ]
    done = command("fit", "tank.csv", *flags, status=2)
    assert words in done.stderr
    assert not done.stdout
    assert not (tmp_path / "model.json").exists()


@pytest.mark.parametrize("method", ["sum-of-norms", "l1"])
def test_a_noise_bound_far_below_the_attacks_can_still_be_refuted(method):
    for seed in range(12):
        rng = np.random.default_rng(seed)
        attacks = rng.normal(size=(60, 1)) * 10 ** rng.uniform(1, 3.5, (60, 1)) * REACH.T
        d = attacks * (rng.random((60, 1)) < 0.3) + 1e-6 * rng.normal(size=(60, 3))
        x = np.ones((61, 3))
        for t in range(60):
            x[t + 1] = [0.5, -0.3, 0.8] * x[t] + d[t]
        beliefs = robsid.Constraints(directions=REACH, noise_bound=5e-7, max_norm=1e6)
        with pytest.raises(robsid.InfeasibleError) as caught:
            robsid.fit(x, method=method, constraints=beliefs)
        # The true system is one of the models that must break the bound by the margin.
        assert 0 < caught.value.margin < sizes(d @ null_space(REACH.T), "sum-of-norms").max()


def test_a_belief_that_is_stated_twice_is_not_passed_over(tmp_path):
    (tmp_path / "b.json").write_text('{"known": {"x1": {"x1": 0.5}, "x1": {"offset": 0}}}')
    with pytest.raises(robsid.InputError, match='"x1" occurs twice'):
        robsid.fit(np.arange(9.0), constraints=tmp_path / "b.json")
