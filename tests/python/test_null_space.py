"""The bounds against enumeration and HiGHS, and the counterexamples to the paper."""

import itertools
from fractions import Fraction

import numpy as np
import pytest
from scipy.optimize import linprog

import robsid


def random_rows(seed, columns=3, most=30):
    """Gaussian, heavy-tailed, integer or decaying rows."""
    rng = np.random.default_rng(seed)
    shape = (rng.integers(4 * columns, most), columns)
    decay = 0.7 ** np.arange(shape[0])[:, None]
    draws = [
        rng.standard_normal(shape),
        rng.standard_cauchy(shape),
        rng.integers(-2, 3, shape).astype(float),
        rng.standard_normal(shape) * decay,
    ]
    return rng, draws[seed % 4]


def vertex_sizes(z):
    """|z h| for every h orthogonal to p - 1 rows. Each ratio of l1 norms peaks at one of them."""
    if z.shape[1] == 1:
        return np.abs(z.T)
    subsets = list(itertools.combinations(range(len(z)), z.shape[1] - 1))
    return np.abs(np.linalg.svd(z[subsets, :])[2][:, -1] @ z.T)


def exact_constant(z, attacked):
    sizes = vertex_sizes(z)
    return (sizes[:, attacked].sum(1) / sizes[:, ~attacked].sum(1)).max()


def least_peak(rows, target):
    """min |g|_inf with rows.T @ g = target, as one over min |rows @ h|_1 with target @ h = 1."""
    count, identity = len(rows), np.eye(len(rows))
    equalities = np.block([[rows, identity, -identity], [target, np.zeros(2 * count)]])
    cost = np.r_[np.zeros(len(target)), np.ones(2 * count)]
    bounds = [(None, None)] * len(target) + [(0, None)] * (2 * count)
    return 1 / linprog(cost, A_eq=equalities, b_eq=np.r_[np.zeros(count), 1], bounds=bounds).fun


def scalar_regression(states):
    x = np.array(states, dtype=float)
    return x[:-1, None], x[1:, None]


def mask(length, *rows):
    return np.isin(np.arange(length), rows)


@pytest.mark.parametrize("effort", [0, 1e-5, 1])
def test_every_bound_encloses_the_enumerated_constant(effort):
    kinds = set()
    for seed in range(60):
        rng, z = random_rows(seed, columns=1 + seed % 3 + (seed % 10 == 2))
        attacked = rng.permutation(len(z)) < rng.integers(1, len(z) // 2)
        exact = exact_constant(z, attacked)
        z = z @ rng.standard_normal((z.shape[1],) * 2) * 10 ** rng.uniform(-8, 8, z.shape[1])
        c = robsid.null_space_constant(z, attacked, effort=effort)
        lemmas = robsid.paper_bounds(z, attacked, effort=effort)
        shown = np.abs(z @ c.witness)
        assert c.lower <= shown[attacked].sum() / shown[~attacked].sum() <= exact * (1 + 1e-9)
        assert exact * (1 - 1e-9) <= min(c.upper, *lemmas[:4])
        assert c.verdict != ("refuted" if exact < 1 else "certified")
        if effort == 1:
            assert c.upper <= (1 + 1e-6 if attacked.sum() <= 7 else 1.3) * exact + 1e-12
            assert lemmas.lemma2 <= lemmas.lemma3_sharp * (1 + 1e-6) <= lemmas.lemma3 * (1 + 2e-6)
        kinds.add(c.bound)
    assert kinds >= {0: {"lewis"}, 1e-5: {"moment"}, 1: {"exact", "gamma"}}[effort]


@pytest.mark.parametrize("effort", [0, 1e-5, 1])
def test_survivable_attacks_and_remark_2_never_exceed_the_enumerated_number(effort):
    proved = possible = 0
    for seed in range(60):
        _, z = random_rows(seed, columns=1 + seed % 3, most=60)
        sizes = np.sort(vertex_sizes(z))[:, ::-1]
        exact = (2 * sizes.cumsum(1) < sizes.sum(1, keepdims=True) * (1 - 1e-12)).sum(1).min()
        claimed = robsid.survivable_attacks(z, effort=effort)
        assert robsid.paper_bounds(z, mask(len(z)), effort=effort).remark2 <= claimed <= exact
        proved, possible = proved + claimed, possible + exact
    assert proved >= (0.85 if effort == 1 else 0.5) * possible


def test_rounding_never_breaks_a_bound_on_nearly_collinear_rows():
    """The oracle works in exact fractions."""
    bounded = 0
    for seed in range(60):
        rng, z = random_rows(seed, columns=2, most=14)
        z[:, 1] = z[:, 0] / 3 + z[:, 1] * 10 ** rng.uniform(-16, -8)
        attacked = np.arange(len(z)) < 1 + seed % 3
        a, b = np.vectorize(Fraction)(z).T
        sizes = [row for row in np.abs(np.outer(a, b) - np.outer(b, a)) if row[~attacked].any()]
        exact = max((row[attacked].sum() / row[~attacked].sum() for row in sizes), default=np.inf)
        c, k = robsid.null_space_constant(z, attacked), robsid.survivable_attacks(z)
        assert c.lower <= exact <= min(c.upper, *robsid.paper_bounds(z, attacked)[:4])
        assert all(2 * sum(sorted(row)[::-1][:k]) < row.sum() for row in sizes)
        bounded += c.upper < np.inf
    assert 15 < bounded < 55


def test_the_lemmas_match_their_definitions():
    z, attacked = np.random.default_rng(1).standard_normal((40, 3)), mask(40, 3, 17)
    xi = np.array([least_peak(np.delete(z, t, 0), z[t]) for t in range(40)])
    shares = (xi / (1 + xi))[attacked].sum()
    expected = [
        2**0.5 * np.linalg.norm(z[attacked] @ np.linalg.pinv(z[~attacked]), 2),
        sum(least_peak(z[~attacked], row) for row in z[attacked]),
        2 * xi.max() / (1 - xi.max()),
        shares / (1 - shares),
    ]
    lemmas = robsid.paper_bounds(z, attacked)
    assert lemmas[:4] == pytest.approx(expected, rel=1e-6)
    assert lemmas.exact
    assert 1 / (2 * lemmas.remark2 + 1) <= xi.max() < 1 / (2 * lemmas.remark2 - 1)
    assert not robsid.paper_bounds(z, attacked, effort=0).exact


@pytest.mark.parametrize(("s", "seed"), [(1, 0), (1, 1), (2, 2), (2, 3), (3, 4)])
def test_the_amplitude_matches_definition_2(s, seed):
    z = np.random.default_rng(seed).standard_t(3, (12 - s, 2))
    expected = max(
        sum(least_peak(np.delete(z, subset, 0), z[t]) for t in subset)
        for subset in itertools.combinations(range(len(z)), s)
    )
    amplitude = robsid.self_decomposable_amplitude(z, s)
    assert amplitude.exact
    assert amplitude.lower == amplitude.upper == pytest.approx(expected, rel=1e-6)
    bracket = robsid.self_decomposable_amplitude(z, s, effort=0)
    assert s == 1 or not bracket.exact
    assert 0 < bracket.lower <= expected * (1 + 1e-6)
    assert expected * (1 - 1e-9) <= bracket.upper


def test_a_row_that_no_others_rebuild_has_infinite_amplitude():
    z = [[1, 0], [2, 0], [3, 0], [0, 1]]
    assert robsid.self_decomposable_amplitude(z, 1) == (np.inf, np.inf, True)


def test_theorem_1_gives_recovery_and_its_corrected_converse_an_attack_that_wins():
    verdicts = []
    for seed in range(24):
        rng, z = random_rows(4 * seed)
        attacked = rng.random(len(z)) < 0.3
        c, truth = robsid.null_space_constant(z, attacked), rng.standard_normal((2, 3))
        y = z @ truth.T + np.outer(attacked * (z @ c.witness), [3, -4])
        if c.verdict != "undecided":
            exact = np.allclose(robsid.regress(z, y).coef, truth, atol=1e-6)
            assert exact == (c.verdict == "certified")
        verdicts.append(c.verdict)
    assert {"certified", "refuted"} <= set(verdicts)


def test_the_printed_converse_of_theorem_1_is_false():
    z, y = scalar_regression([2, 1, 1.5, -0.25])
    c = robsid.null_space_constant(z, mask(3, 1, 2))
    assert (c.verdict, c.lower) == ("refuted", pytest.approx(1.25))
    assert robsid.kkt_constant(z, y, [[0.5]]).distance < 1e-12


def test_theorem_1_needs_the_true_disturbance_in_the_set():
    x = [1, 1, 1, 1, 3]
    assert robsid.null_space_constant(x[:-1], mask(4, 3)).upper == pytest.approx(1 / 3)
    beliefs = robsid.Constraints(max_norm=1.5)
    fit = robsid.fit(x, method="sum-of-norms", offset=False, constraints=beliefs)
    assert pytest.approx(1.5) == fit.A


@pytest.mark.parametrize("z", [[1, 1, 0], [1, 1, 1, 0, 0]])
def test_lemma_3_says_nothing_at_and_past_equality(z):
    attacked = np.array(z) > 0
    assert robsid.paper_bounds(z, attacked).lemma3 == np.inf
    assert robsid.null_space_constant(z, attacked).verdict == "refuted"


def test_lemma_3_is_not_negative_past_equality():
    z = [5, 1, 1, 1, 1]  # xi_1 = 1.25, for which the formula gives -10
    assert robsid.paper_bounds(z, mask(5, 1, 2)).lemma3 == np.inf


def test_theorem_2_and_its_sharper_form_hold_for_any_coefficients():
    for seed in range(20):
        rng = np.random.default_rng(seed)
        z, truth, attacked = rng.standard_normal((60, 3)), np.eye(2, 3), np.arange(60) < 6
        d = rng.standard_normal((60, 2)) * np.where(attacked, 50, 0.01 * (seed % 2))[:, None]
        y, noise = z @ truth.T + d, np.linalg.norm(d[~attacked], axis=1).sum()
        c, best = robsid.null_space_constant(z, attacked).upper, robsid.regress(z, y)
        for coef in (best.coef, best.coef + 0.1 * rng.standard_normal((2, 3))):
            gap = np.linalg.norm(y - z @ coef.T, axis=1).sum() - best.lower_bound + 1e-9
            bound = robsid.noise_error_bound(z, attacked, c, noise, gap)
            printed = (2 * noise + gap) * (1 + c) / (1 - c) / np.linalg.svd(z)[1][-1]
            assert np.linalg.norm(coef - truth) <= bound.sharper <= bound.theorem2
            assert bound.theorem2 == pytest.approx(printed)
    assert robsid.noise_error_bound(z, attacked, 1, noise) == (np.inf, np.inf)


@pytest.mark.parametrize("loss", ["sum-of-norms", "l1"])
def test_the_kkt_constant_is_below_1_only_where_the_truth_is_the_minimiser(loss):
    outcomes = []
    for seed in range(40):
        rng, z = random_rows(seed)
        truth, attacked = rng.standard_normal((1 + seed % 3, 3)), rng.random(len(z)) < 0.3
        y = z @ truth.T + attacked[:, None] * (1 + rng.random((len(z), len(truth))))
        kkt = robsid.kkt_constant(z, y, truth, loss)
        recovered = np.allclose(robsid.regress(z, y, loss).coef, truth, atol=1e-6)
        assert (kkt.distance < 1e-6) == recovered or abs(kkt.upper - 1) < 1e-3
        outcomes.append(recovered)
    assert 5 < sum(outcomes) < 35


def test_a_unique_minimiser_may_have_a_kkt_constant_of_1():
    x = np.array([[5.0, 0], [3, 4], [0, 0], [5, 0], [3, -4], [0, 0]])
    kkt = robsid.kkt_constant(x[:-1], x[1:], np.zeros((2, 2)))
    assert kkt == (pytest.approx(1, abs=1e-4), np.inf)


def test_the_kkt_constant_and_the_flagged_steps_prove_nothing_about_the_truth():
    z, y = scalar_regression([1, 2, 4, 8, 0])  # A is 2, and the last step is attacked
    assert robsid.regress(z, y).coef == pytest.approx(0)
    assert robsid.kkt_constant(z, y, [[0]]).upper == pytest.approx(7 / 8)
    assert robsid.null_space_constant(z, mask(4, 0, 1, 2)).upper == pytest.approx(7 / 8)


def test_a_constant_of_exactly_1_is_undecided():
    assert robsid.null_space_constant([1, 1], mask(2, 0)).verdict == "undecided"
    assert robsid.survivable_attacks(np.ones(8)) == 3


@pytest.mark.parametrize("blur", [0, 1e-16, 1e-14])
def test_rows_of_doubtful_rank_certify_nothing(blur):
    rng = np.random.default_rng(0)
    z = rng.standard_normal((50, 2)) @ rng.standard_normal((2, 3))
    z += blur * rng.standard_normal(z.shape)
    assert robsid.null_space_constant(z, mask(50, 0)).upper == np.inf
    assert robsid.paper_bounds(z, mask(50, 0))[:5] == (np.inf,) * 4 + (0,)
    assert robsid.survivable_attacks(z) == 0
    assert robsid.self_decomposable_amplitude(z, 1).upper == np.inf


def test_too_few_clean_rows_refute_and_no_attack_certifies():
    z = np.random.default_rng(0).standard_normal((6, 3))
    for clean in (0, 2):
        assert robsid.null_space_constant(z, np.arange(6) >= clean).verdict == "refuted"
    assert robsid.null_space_constant(z, mask(6))[:2] == (0, 0)
    assert robsid.paper_bounds(z, mask(6))[:4] == pytest.approx([0] * 4)


@pytest.mark.parametrize("unit", [1e-290, 1e290])
def test_extreme_units_change_nothing(unit):
    z, attacked = np.random.default_rng(0).standard_normal((80, 3)), np.arange(80) < 5
    scaled = z * [unit, 1, 1 / unit]
    assert robsid.survivable_attacks(scaled) == robsid.survivable_attacks(z)
    expected = robsid.null_space_constant(z, attacked)[:2]
    assert robsid.null_space_constant(scaled, attacked)[:2] == pytest.approx(expected)


def test_threads_change_nothing():
    z, attacked = np.random.default_rng(0).standard_normal((9000, 3)), np.arange(9000) < 12
    one, two = (robsid.null_space_constant(z, attacked, threads=count) for count in (1, 2))
    assert one[:2] == two[:2]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: robsid.null_space_constant([1, 2], [0, 1]), "bool per row"),
        (lambda: robsid.null_space_constant([1, 2], [True]), "1 entries, but z has 2"),
        (lambda: robsid.survivable_attacks([1, np.nan]), "not finite"),
        (lambda: robsid.survivable_attacks(np.empty((0, 2))), "must not be empty"),
        (lambda: robsid.survivable_attacks([1, 2], effort=-1), "effort"),
        (lambda: robsid.self_decomposable_amplitude([1, 2], 2), "s is 2"),
        (lambda: robsid.kkt_constant([1, 2], [1, 2], [[1, 2]]), "coef is 1 by 2"),
        (lambda: robsid.noise_error_bound([1, 2], [True, False], 0.5, -1), "negative"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(robsid.InputError, match=message):
        call()
