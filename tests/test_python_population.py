"""Outside optimisers get the scores and the operators that a study has."""

import copy
import os
import pickle
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

import rabbitstew


def study(world, body, brain, **keys):
    populations = {"a": {"size": 8, "body": {"kind": body}, "brain": {"kind": brain}}}
    analysis = {"trials": 1, "audit": False}
    return rabbitstew.Study(
        {"generations": 2, "world": world, "populations": populations, "analysis": analysis}, **keys
    )


CRAWLERS = study({"kind": "walk", "seconds": 1, "starts": 2}, "caterpillar", "dense").population()
CREATURES = study({"kind": "walk", "seconds": 0.5}, "graph", "neural-graph").population()


def test_a_studys_champion_earns_its_score_again(tmp_path):
    for kinds in [("caterpillar", "dense"), ("graph", "neural-graph")]:
        own = study({"kind": "follow", "seconds": 1}, *kinds, replicates=2)
        champion = own.run(tmp_path / kinds[0], progress=False).champions["a-r2"]
        found = own.population().evaluate([champion.genome], "2 * score - height", replicate=2)
        assert found.scores.tolist() == [champion.score]
        assert {name: values[0] for name, values in found.measures.items()} == champion.measures
        assert found.descriptors.tolist() == [[2 * champion.score - champion.measures["height"]]]


def test_rows_are_independent_of_their_order_their_layout_and_the_threads():
    vectors = np.random.default_rng(1).normal(size=(9, CRAWLERS.dimension))
    scores = CRAWLERS.evaluate(vectors).scores
    assert len(set(scores)) == 9
    assert np.array_equal(CRAWLERS.evaluate(np.asfortranarray(vectors[::-1]), threads=1).scores, scores[::-1])
    assert np.array_equal(CRAWLERS.evaluate(vectors.tolist(), threads=3).scores, scores)
    assert CRAWLERS.champion(vectors[4]).score == scores[4]
    assert CRAWLERS.evaluate([], ["height"]).descriptors.shape == (0, 1)


def test_random_genomes_spread_about_one_as_vectors():
    vectors = np.array([CRAWLERS.vector(CRAWLERS.founder(seed)) for seed in range(200)])
    assert abs(vectors.mean()) < 0.05 and vectors.std() == pytest.approx(1, abs=0.1)
    assert CRAWLERS.vector(vectors[0]) == pytest.approx(vectors[0], abs=1e-5)


def test_a_robot_draws_against_itself_and_meets_a_panel_in_turn():
    drivers = study({"kind": "contest", "seconds": 1}, "pioneer", "dense").population()
    genome = drivers.founder(3)
    assert drivers.evaluate([genome], against=drivers.grow(genome)).scores == pytest.approx([1])
    panel = [drivers.grow(drivers.founder(seed)) for seed in (4, 5)]
    each = [drivers.evaluate([genome], against=it).scores[0] for it in panel]
    assert each[0] != each[1] and drivers.evaluate([genome], against=panel).scores == pytest.approx(
        [np.mean(each)]
    )


def test_operators_give_valid_bodies_that_follow_from_the_seed():
    chance, genomes = np.random.default_rng(0), [CREATURES.founder(seed) for seed in range(4)]
    for first, second in chance.integers(4, size=(10, 2)):
        genomes.append(CREATURES.mutate(genomes[-1], chance, rate=3))
        genomes.append(CREATURES.cross(genomes[first], genomes[second], chance))
        genomes.append(CREATURES.graft(genomes[first], genomes[second], chance))
    assert len({len(CREATURES.grow(it).parts) for it in genomes}) > 2 and len(set(genomes)) > 20
    assert (
        CREATURES.mutate(genomes[0], 7) == CREATURES.mutate(genomes[0], 7) != CREATURES.mutate(genomes[0], 8)
    )
    copies = [
        pickle.loads(pickle.dumps(genomes[5])),
        copy.deepcopy(genomes[5]),
        rabbitstew.Genome(genomes[5].genes),
    ]
    assert len(set(CREATURES.evaluate([genomes[5], *copies]).scores)) == 1


def test_a_champion_is_saved_and_exported_as_the_command_line_would(binary, tmp_path):
    champion, saved = CREATURES.champion(CREATURES.founder(1)), tmp_path / "c.json"
    champion.save(saved)
    for name in ("urdf", "glb"):
        champion.export(tmp_path / f"own.{name}")
        subprocess.run([binary, "export", saved, "-o", tmp_path / f"other.{name}"], check=True)
        assert (tmp_path / f"own.{name}").read_bytes() == (tmp_path / f"other.{name}").read_bytes()
    for write in (champion.save, champion.export, champion.replay().export):
        saved.write_text(saved.read_text() + "\n")
        with pytest.raises(rabbitstew.InputError, match=r"would be lost.*force=True"):
            write(saved)
        write(saved, force=True)
        write(saved)


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda: CRAWLERS.evaluate(np.zeros((2, 3))), r"shape \(n, \d+\), not \(2, 3\)"),
        (lambda: CRAWLERS.evaluate(np.full((2, CRAWLERS.dimension), np.nan)), r"nan is at \[0, 0\]"),
        (lambda: CRAWLERS.evaluate([], ["hieght"]), 'did you mean "height"'),
        (lambda: CRAWLERS.evaluate([CREATURES.founder(0)]), "does not fit the body and brain"),
        (
            lambda: CRAWLERS.evaluate([], against=[CRAWLERS.grow(CRAWLERS.founder(0))]),
            "alone in this world",
        ),
        (lambda: CREATURES.evaluate(np.zeros((2, 3))), "are not vectors"),
        (lambda: CREATURES.founder(-1), "seed is a whole number"),
    ],
)
def test_bad_input_says_why(attempt, words):
    with pytest.raises(rabbitstew.InputError, match=words):
        attempt()


def test_what_is_pickled_plays_the_same_without_its_files(tmp_path):
    CRAWLERS.champion(CRAWLERS.founder(1)).save(tmp_path / "c.json")
    keys = {"populations.a.body": {"kind": "file", "path": tmp_path / "c.json"}}
    population = study({"kind": "walk", "seconds": 0.5}, "ball", "dense", set=keys).population()
    (tmp_path / "c.json").unlink()
    genome = population.founder(0)
    for robot in (population.grow(genome), population.champion(genome).robot):
        assert pickle.loads(pickle.dumps(robot)).play().score == robot.play().score > 0


def test_ctrl_c_ends_one_long_trial(tmp_path):
    hours = rabbitstew.Study(
        "flock", set={"world.robots": 20_000, "world.seconds": 3600, "world.record_interval": 10}
    )
    for attempt in (
        lambda: hours.run(tmp_path),
        lambda: hours.population().evaluate([hours.population().founder(0)]),
    ):
        threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
        with pytest.raises(KeyboardInterrupt):
            attempt()


def test_another_thread_can_run_meanwhile_and_ctrl_c_ends_a_batch():
    hours = study({"kind": "walk", "seconds": 20}, "caterpillar", "dense").population()
    genomes = [hours.founder(0)] * 200_000
    threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        hours.evaluate(genomes)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="it needs fork")
def test_the_child_of_a_fork_has_threads_of_its_own():
    script = f"""
import os, sys
sys.path.insert(0, {str(Path(__file__).parent)!r})
from test_python_population import CRAWLERS
genomes = [CRAWLERS.founder(seed) for seed in range(4)]
scores = CRAWLERS.evaluate(genomes).scores.tolist()
if os.fork() == 0:
    os._exit(CRAWLERS.evaluate(genomes).scores.tolist() != scores)
sys.exit(os.wait()[1] != 0)
"""
    assert subprocess.run([sys.executable, "-c", script], timeout=60, check=False).returncode == 0
