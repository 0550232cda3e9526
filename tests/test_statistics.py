"""Our statistics are SciPy's, and a whole study is wrong as seldom as it says."""

import collections
import itertools
import json
import math
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, special, stats

ARMS = """
generations = 3
world = { kind = "contest", seconds = 0.3, start_distance = 0.6, timestep = 0.01 }
champions = { top = 1, every = 99, replays = "none" }
analysis = { trials = 2, panel = 3, milestones = 0, audit = false }
populations.a = { size = 4, body.kind = "pioneer", brain.kind = "recurrent" }
populations.b = { size = 4, body.kind = "pioneer", brain.kind = "recurrent" }
"""


@pytest.fixture(scope="module")
def ask(binary):
    def ask(function, arguments):
        lines = "".join(json.dumps({function: it}) + "\n" for it in arguments)
        probe = Path(binary).parent / "examples/statistics"
        done = subprocess.run([probe], input=lines, capture_output=True, text=True, check=True)
        return [json.loads(line) for line in done.stdout.splitlines()]

    return ask


def samples(seed, sizes):
    """Each size comes without ties, with some, and with many."""
    random = np.random.default_rng(seed)
    for size, decimals in itertools.product(sizes, [9, 1, 0]):
        yield [np.round(random.normal(0.7 * side, 1, n), decimals).tolist() for side, n in enumerate(size)]


def exact_p(a, b):
    """From the generating function of the ranks' sum, in whole numbers."""
    ranks = [round(2 * it) for it in stats.rankdata(a + b)]
    ways = collections.Counter({(0, 0): 1})
    for rank in ranks:
        ways.update({(k + 1, total + rank): n for (k, total), n in ways.items() if k < len(a)})
    own, sums = sum(ranks[: len(a)]), {total: n for (k, total), n in ways.items() if k == len(a)}
    below, above = (sum(n for total, n in sums.items() if side * (total - own) <= 0) for side in (1, -1))
    return min(1, 2 * min(below, above) / math.comb(len(ranks), len(a)))


def test_mann_whitney_is_scipys_without_ties_and_exact_with_them(ask):
    pairs = [*samples(1, itertools.product([1, 2, 3, 4, 5, 8, 9, 30], repeat=2)), [[1] * 5, [1] * 6]]
    for (a, b), (p, a12, _) in zip(pairs, ask("mann_whitney", pairs), strict=True):
        theirs = stats.mannwhitneyu(a, b)
        assert a12 == pytest.approx(theirs.statistic / len(a) / len(b))
        has_ties = len(set(a + b)) < len(a + b)
        assert p == pytest.approx(exact_p(a, b) if has_ties else theirs.pvalue, rel=1e-9), (a, b)
        if has_ties and 4 <= min(len(a), len(b)) <= max(len(a), len(b)) <= 5:
            permuted = stats.mannwhitneyu(a, b, method=stats.PermutationMethod())
            assert p == pytest.approx(permuted.pvalue, rel=1e-9), (a, b)


def test_four_runs_that_reach_a_target_against_none_have_fishers_exact_p(ask):
    sizes = [6, 10, 20, 30, 100, 400]
    pairs = [[[1, 2, 3, 4] + [1e9] * (n - 4), [1e9] * n] for n in sizes]
    for n, (p, _, _) in zip(sizes, ask("mann_whitney", pairs), strict=True):
        assert p == pytest.approx(stats.fisher_exact([[4, n - 4], [0, n]]).pvalue)
        assert 0.06 < p < 0.125


def test_large_samples_with_many_ties_have_scipys_approximation(ask):
    pairs = list(samples(5, [(300, 300)]))[:2]
    for (a, b), (p, _, _) in zip(pairs, ask("mann_whitney", pairs), strict=True):
        assert p == pytest.approx(stats.mannwhitneyu(a, b).pvalue, rel=1e-9)


def test_the_sign_flip_test_is_scipys(ask):
    values = [it[1] for it in samples(2, [(0, n) for n in [2, 3, 6, 12, 25]])]
    for sample, p in zip(values, ask("sign_flip", values), strict=True):
        theirs = stats.permutation_test(
            [sample], np.sum, permutation_type="samples", n_resamples=50_000, rng=0
        )
        assert p == pytest.approx(theirs.pvalue, abs=1e-12 if len(sample) < 20 else 0.01)


def test_holm_rejects_what_stepping_down_would(ask):
    families = [np.round(np.random.default_rng(n).beta(0.3, 2, n), 3).tolist() for n in range(1, 30)]
    for ps, corrected in zip(families, ask("holm", families), strict=True):
        for alpha in [0.0105, 0.0505, 0.3005]:
            holds = np.sort(ps) <= alpha / np.arange(len(ps), 0, -1)
            rejected = np.sort(ps)[np.logical_and.accumulate(holds)]
            assert sorted(np.array(ps)[np.array(corrected) <= alpha]) == list(rejected)


def test_the_interval_of_a_median_is_scipys(ask):
    values = [it[0] for it in samples(3, [(n,) for n in [*range(6, 60), 200, 10_000]])]
    for sample, (median, interval) in zip(values, ask("median", values), strict=True):
        assert median == pytest.approx(np.median(sample))
        assert interval == list(stats.quantile_test(sample).confidence_interval(0.95))
    assert ask("median", [[1, 2, 3, 4, 5]]) == [[3, None]]


def test_the_interval_of_a_median_covers_at_least_95_percent_at_every_size(ask):
    """An interval's ends are two of the values, whose ranks depend only on how many there are."""
    sizes, random = range(6, 51), np.random.default_rng(6)
    for n, (_, (low, high)) in zip(sizes, ask("median", [list(range(n)) for n in sizes]), strict=True):
        draws = np.sort(random.exponential(size=(100_000, n)))
        covered = (draws[:, int(low)] <= np.log(2)) & (np.log(2) <= draws[:, int(high)])
        assert 0.95 <= covered.mean() < 0.995, n


def test_ratings_maximise_the_likelihood_and_cycles_are_counted(ask):
    random, count = np.random.default_rng(4), 12
    strengths = random.normal(0, 1.5, count)
    pairs = [pair for pair in itertools.combinations(range(count), 2) if random.random() < 0.7]
    won = {(a, b): int(random.binomial(4, special.expit(strengths[a] - strengths[b]))) for a, b in pairs}
    [(ratings, cycles)] = ask("ratings", [[count, [[pair, [wins, 4 - wins]] for pair, wins in won.items()]]])

    def cost(x):
        games = sum(
            w * special.log_expit(x[a] - x[b]) + (4 - w) * special.log_expit(x[b] - x[a])
            for (a, b), w in won.items()
        )
        return -games - (special.log_expit(x) + special.log_expit(-x)).sum() / 2

    assert ratings == pytest.approx(optimize.minimize(cost, np.zeros(count)).x * 400 / np.log(10), abs=0.1)
    threes = [
        [won.get(pair, 2) - 2 for pair in [(a, b), (b, c), (a, c)]]
        for a, b, c in itertools.combinations(range(count), 3)
    ]
    decided = [it for it in threes if all(it)]
    assert cycles == [sum(ab * bc > 0 > ab * ac for ab, bc, ac in decided), len(decided)]


def run(binary, folder, text, *flags):
    (folder / "s.toml").write_text(ARMS + text)
    done = subprocess.run(
        [binary, "run", "s.toml", "--out=r", *flags], cwd=folder, capture_output=True, text=True, check=True
    )
    return done.stdout, *(pd.read_csv(folder / f"r/{name}.csv") for name in ["outcomes", "comparisons"])


def test_identical_arms_in_a_contest_differ_about_one_time_in_twenty(binary, tmp_path):
    _, _, tests = run(binary, tmp_path, f"sweep.seed = {list(range(100))}", "--replicates=7")
    within = tests[tests.condition_a == tests.condition_b]
    assert within.test.value_counts().to_dict() == {"mann-whitney": 100, "sign-flip": 100}
    for _, family in within.groupby("test"):
        assert stats.binomtest((family.p < 0.05).sum(), 100, 0.05).pvalue > 0.005
        assert 0.4 < family.p.mean() < 0.65
    assert 0.02 < (tests[tests.condition_a != tests.condition_b].p < 0.05).mean() < 0.07
    assert not tests.verdict.str.endswith("better").any()


def test_a_planted_difference_is_found_and_the_tables_agree(binary, tmp_path):
    """Sixty Pioneers against four random bodies."""
    said, outcomes, tests = run(
        binary,
        tmp_path,
        "",
        "--replicates=10",
        "--set=populations.a.body.kind=graph",
        "--set=populations.a.brain.kind=neural-graph",
        "--set=populations.b.size=60",
        "--set=world.warm_up=9",
        "--set=world.seconds=2",
    )
    assert said.startswith("b does better than a, with median outcomes of")
    a, b = (outcomes[outcomes.population == name].outcome for name in "ab")
    test = tests[tests.test == "mann-whitney"].squeeze()
    assert (test.p, test.median_b, test.verdict) == (
        pytest.approx(stats.mannwhitneyu(a, b).pvalue),
        pytest.approx(b.median()),
        "b-is-better",
    )
    assert set(outcomes.opponents) == {4, 6}

    duels = pd.read_csv(tmp_path / "r/head-to-head.csv")
    flipped = stats.permutation_test([duels.score_a - duels.score_b], np.sum, permutation_type="samples")
    test = tests[tests.test == "sign-flip"].squeeze()
    assert (test.p, test.median_b) == pytest.approx((flipped.pvalue, duels.score_b.median()))
    assert list(duels.replicate) == list(range(1, 11))
    assert duels.wins_a.sum() < duels.wins_b.sum() <= duels.bouts.sum()
