"""Recompute the numbers in a file from `robsid certify -o`, with NumPy alone.

    python check_evidence.py evidence.json

docs/evidence.md gives the proofs. This leaves out the margins for rounding that robsid adds, so
its bounds come out a little smaller than those claimed.
"""

import json
import sys
from pathlib import Path

import numpy as np
from numpy.linalg import eigvalsh, inv, norm, qr


def whiten(rows):
    """Return orthonormal q, and the w with q = rows @ w."""
    q, r = qr(rows)
    return q, inv(r)


def fourth_moment(q, factors, theta):
    """Bound the sum of factors * (q @ h) ** 4 over unit h."""
    simple = (factors * norm(q, axis=1) ** 2).max()
    if theta is None:
        return simple
    i, j = np.tril_indices(q.shape[1])
    v, e = q[:, i] * q[:, j] * np.where(i == j, 1, 2**0.5), 1.0 * (i == j)
    return min(simple, eigvalsh(v.T * factors @ v - theta * (np.outer(e, e) - np.eye(len(e))))[-1])


def lewis(rows, weights, theta):
    """Return the w and the gain with |rows @ w @ h|_1 >= |h| / gain."""
    q, w = whiten(rows / np.sqrt(weights)[:, None])
    return w, fourth_moment(q, 1 / np.array(weights), theta) ** 0.5


def combination(rows, targets, gamma):
    """Bound |targets @ h|_1 / |rows @ h|_1."""
    missed = (targets - gamma @ rows) @ whiten(rows)[1]
    return np.abs(gamma).sum(axis=0).max() + norm(missed, axis=1).sum()


def check_minimiser(z, r, claim, evidence):
    """The residuals' directions and the multipliers make a subgradient with room to spare."""
    constants, distances = [], []
    for block, proof in zip(np.hsplit(r, len(evidence)), evidence, strict=True):
        exact, g = proof["exact"], block.copy()
        g /= np.maximum(norm(g, axis=1), 1e-300)[:, None]
        g[exact] = proof["multipliers"]
        w = whiten(z[exact])[1]
        constants.append(norm(g[exact], axis=1).max() + norm(g.T @ z @ w))
        distances.append(2 * norm(block[exact], axis=1).sum() * norm(w, 2) / (1 - constants[-1]))
    return max(constants) <= claim["kkt_constant"] < 1 and norm(distances) <= claim["distance"]


def check_survival(z, r, claim, evidence):
    """The largest shares add up to less than a half, or the moment test passes."""
    w, gain = lewis(z, **evidence["moment"])
    shares, k = gain * norm(z @ w, axis=1), claim["attacks"]
    for t, g in zip(evidence["steps"], evidence["combinations"], strict=True):
        shares[t] = min(shares[t], combination(z, z[[t]], np.array([g])))
    heaviest = np.sort(evidence["moment"]["weights"])[-k:].sum()
    return np.sort(shares)[-k:].sum() < 0.5 or gain**2 * heaviest < 2 * 3**0.5 - 3


def check_null_space(z, r, claim, evidence):
    """Every sign case is rebuilt from the clean rows, or the moment bound holds."""
    attacked, clean = claim["attacked"], np.delete(z, claim["attacked"], axis=0)
    if not attacked:
        return np.linalg.matrix_rank(clean) == z.shape[1]
    if "moment" in evidence:
        w, gain = lewis(clean, **evidence["moment"])
        v, weights = z[attacked] @ w, np.array(evidence["attacked_weights"])
        return gain * (weights.sum() * eigvalsh(v.T / weights @ v)[-1]) ** 0.5 <= claim["upper"]
    branched, bounds = evidence["branched"], []
    for case in range(2 ** (len(branched) - 1)):
        signs = [1] + [(-1) ** (case >> j & 1) for j in range(len(branched) - 1)]
        targets = np.vstack([signs @ z[branched], z[[t for t in attacked if t not in branched]]])
        bounds.append(combination(clean, targets, np.array(evidence["cases"][case])))
    return max(bounds) <= claim["upper"]


def check_radius(z, r, claim, evidence):
    """The attacks that can hide among the kept steps cannot take a direction with them."""
    kept, weights = evidence["kept"], np.array(evidence["moment"]["weights"])
    entries, size = np.broadcast_to(claim["noise_bound"], r.shape[1]), norm(claim["noise_bound"])
    q, w = whiten(z[kept] * weights[:, None])
    moment = fourth_moment(q, 1, evidence["moment"]["theta"])
    energies = norm((np.abs(r[kept]) + entries) * weights[:, None], axis=0)
    energy = min(norm((norm(r[kept], axis=1) + size) * weights), norm(energies))
    energies = np.minimum(energies, energy)
    others, reach = np.delete(r, kept, axis=0), norm(np.delete(z, kept, axis=0) @ w, axis=1)
    hidden, fewer = None, claim["max_attacks"]
    while hidden is None or fewer < hidden:
        hidden = fewer
        trace = np.sort(norm(q, axis=1) ** 2)[::-1][:hidden].sum()
        top = min(trace, (hidden * moment) ** 0.5)
        lost = 0 if top < 1 else int(1.02 * trace)
        gain = (1 - (trace / (lost + 1) if lost else top)) ** -0.5
        slack = size + gain * energy * reach
        if lost == 0:
            small = (np.abs(others) <= entries + gain * np.outer(reach, energies)).all(axis=1)
            clean = (small & (norm(others, axis=1) <= slack)).sum()
        else:
            scales = np.array(evidence["other_weights"])
            a, v = whiten(others * scales[:, None])
            inside = np.maximum(norm(a, axis=1) ** 2 - (norm(v, 2) * scales * slack) ** 2, 0)
            clean = (np.cumsum(np.sort(inside)) <= lost).sum()
        fewer = claim["max_attacks"] - len(others) + clean
    widths = gain * np.outer(energies, norm(w, axis=1))
    inside = (claim["lower"] <= coef - widths).all() and (coef + widths <= claim["upper"]).all()
    return lost == 0 and gain * energy * norm(w, 2) <= claim["radius"] and inside


file = json.loads(Path(sys.argv[1]).read_text())
z, y, coef = (np.array(file[name]) for name in ("z", "y", "coef"))
checks = {
    "minimiser": check_minimiser,
    "survival": check_survival,
    "null_space": check_null_space,
    "radius": check_radius,
}
holds = {
    name: check(z, y - z @ coef.T, file[name], file["evidence"][name])
    for name, check in checks.items()
    if name in file and file[name]["verdict"] == "certified"
}
for name, held in holds.items():
    print(name, "holds" if held else "FAILS")
sys.exit(0 if all(holds.values()) else 1)
