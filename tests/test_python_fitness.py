"""A fitness function is held to the formula that says the same."""

import functools
import subprocess
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import rabbitstew

STUDY = {
    "generations": 3,
    "world": {"kind": "push", "seconds": 0.5, "worst_score": -5},
    "analysis": {"trials": 2},
    "populations": {"balls": {"size": 6, "body": {"kind": "ball"}, "brain": {"kind": "dense"}}},
}


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def thrifty(trial, price=0.25):
    return trial.path[-1, 0] - trial.path[0, 0] - price * trial.measures["effort"]


def test_it_evolves_and_is_audited_as_the_formula_is():
    formula = rabbitstew.Study(STUDY, set={"world.fitness": "forward - 0.25 * effort"}).run(
        "a", progress=False
    )
    function = rabbitstew.Study(STUDY, fitness=thrifty).run("b", progress=False)
    with ThreadPoolExecutor(2) as executor:
        far = rabbitstew.Study(STUDY, fitness=thrifty).run("c", executor=executor, progress=False)
    for table in ("generations", "outcomes"):
        assert function.table(table).equals(formula.table(table)) and far.table(table).equals(
            formula.table(table)
        )
    champion = rabbitstew.Champion("b/champions/balls-r1.json", fitness=thrifty)
    assert champion.robot.play(seed=champion.seed).score == champion.score


def test_a_swarms_is_given_its_rovers():
    def order(trial):
        return np.hypot(np.cos(trial.headings).mean(), np.sin(trial.headings).mean())

    trial = rabbitstew.designed_robot(
        {"kind": "flock", "robots": 30, "seconds": 3}, "rover", fitness=order
    ).play()
    assert trial.positions.shape == (30, 2)
    assert trial.score == pytest.approx(trial.measures["order"], abs=1e-6)


def test_the_command_line_shows_its_results_and_refuses_to_score_them(binary):
    rabbitstew.Study(STUDY, fitness=thrifty).run("r", progress=False)
    champion = "r/champions/balls-r1.json"
    for command in (["report", "r"], ["export", champion, "-o", "c.html"]):
        done = subprocess.run([binary, *command], capture_output=True, text=True, check=True)
        assert done.stderr == ""
    for command in (["run", "r/study.toml", "--out", "r"], ["verify", "r"], ["audit", champion]):
        done = subprocess.run([binary, *command], capture_output=True, text=True, check=False)
        assert done.returncode == 2 and "world.fitness is the Python function thrifty-" in done.stderr


def test_a_changed_function_is_a_different_study():
    def key(fitness):
        return rabbitstew.Study(STUDY, fitness=fitness).settings["world"]["fitness"]

    def priced(price):
        return lambda trial: thrifty(trial, price)

    functions = [thrifty, functools.partial(thrifty, price=1), priced(1), priced(2), lambda _: 1, lambda _: 2]
    assert len({key(it) for it in functions}) == len(functions)
    assert key(priced(1)) == key(priced(1))
    rabbitstew.Study(STUDY, fitness=priced(1)).run("r", progress=False)
    with pytest.raises(rabbitstew.InputError, match="holds a different study .world.fitness was"):
        rabbitstew.Study(STUDY, fitness=priced(2)).run("r", progress=False)


def test_an_exception_comes_out_as_it_is_and_no_result_is_stored_for_it():
    calls = iter(range(10**6))

    def frail(trial):
        if next(calls) == 9:
            raise LookupError("the tenth")
        return thrifty(trial)

    study = rabbitstew.Study(STUDY, fitness=frail)
    with pytest.raises(LookupError, match="the tenth"):
        study.run("r", progress=False)
    assert study.run("r", progress=False).generations.equals(study.run("whole", progress=False).generations)


@pytest.mark.parametrize("score", [np.nan, np.inf])
def test_no_finite_score_is_a_failed_trial(score):
    population = rabbitstew.Study(STUDY, fitness=lambda _: score).population()
    found = population.evaluate([population.founder(0)])
    assert (found.scores.tolist(), found.failures) == ([-5], ["undefined"])


def test_no_number_is_refused():
    population = rabbitstew.Study(STUDY, fitness=lambda _: None).population()
    with pytest.raises(rabbitstew.InputError, match="must return a number, not None"):
        population.evaluate([population.founder(0)])
