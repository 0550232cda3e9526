"""Our statistics are SciPy's, and a whole study is wrong as seldom as it says."""

import itertools
import json
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, special, stats

ARMS = """
generations = 3
world = { kind = "contest", seconds = 1, start_distance = 0.6, timestep = 0.01 }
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


def test_mann_whitney_and_a12_are_scipys(ask):
    pairs = [*samples(1, itertools.product([1, 2, 3, 4, 5, 8, 9, 30], repeat=2)), [[1] * 5, [1] * 6]]
    for (a, b), (p, a12, can_decide) in zip(pairs, ask("mann_whitney", pairs), strict=True):
        theirs = stats.mannwhitneyu(a, b)
        assert a12 == pytest.approx(theirs.statistic / len(a) / len(b))
        if can_decide or len(set(a + b)) == len(a + b):
            assert p == pytest.approx(np.nan_to_num(theirs.pvalue, nan=1), rel=1e-9), (a, b)
        else:
            ranks = stats.rankdata(a + b)
            sums = np.array([sum(it) for it in itertools.combinations(ranks, len(a))])
            own = ranks[: len(a)].sum()
            assert p == pytest.approx(min(1, 2 * min((sums <= own).mean(), (sums >= own).mean())))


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
    values = [it[0] for it in samples(3, [(n,) for n in [6, 7, 10, 31, 200]])]
    for sample, (median, interval) in zip(values, ask("median", values), strict=True):
        medians = stats.bootstrap([sample], np.median, method="percentile", rng=0).bootstrap_distribution
        assert median == pytest.approx(np.median(sample))
        for end, share in zip(interval, [0.025, 0.975], strict=True):
            low, high = np.quantile(medians, [share - 0.008, share + 0.008])
            assert low - 1e-9 <= end <= high + 1e-9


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
