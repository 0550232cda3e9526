"""A fitness function is held to the formula that says the same."""

import dataclasses
import functools
import re
import subprocess
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest

import rabbitstew
from rabbitstew.gymnasium import RobotEnv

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


def name_of(source):
    scope = {"__name__": "notebook", "np": np, "functools": functools, "dataclasses": dataclasses}
    exec(source, scope)  # noqa: S102
    return rabbitstew.Study(STUDY, fitness=scope["f"]).settings["world"]["fitness"]


@pytest.mark.parametrize(
    "source",
    [
        "def f(t): return @",
        "def f(t, w=@): return w",
        "W = @\ndef f(t): return sum(W * x for x in t.path)",
        "f = lambda t: max([p[@] for p in t.path])",
        "def g(t): return @ or g(t)\ndef f(t): return g(t)",
        "def make(w): return lambda t: w\nf = make(np.full(9, @))",
        "pick = [np.min, np.max][@]\ndef f(t): return pick(t.path)",
        "W = {'a': {@}}\ndef f(t): return W",
        "def g(t, w): return w\nh = functools.partial(g, w=@)\nf = lambda t: h(t)",
        "class F:\n def g(self): return @\n def __call__(self, t): return self.g()\nf = F()",
        "class F:\n W = @\n def g(self, t): return self.W\nf = F().g",
        "@dataclasses.dataclass(slots=True)\nclass F:\n w: int\n def __call__(self, t): return 1\nf = F(@)",
        "def g(t): return 1\nf = functools.wraps(g)(lambda t: @ * g(t))",
        "g = functools.cache(lambda: @)\ndef f(t): return g()",
    ],
)
def test_any_change_that_a_function_can_see_changes_its_name(source):
    first, again, other = (name_of(re.sub("@(?!data)", digit, source)) for digit in "001")
    assert first == again != other


def test_comments_and_unused_variables_do_not():
    plain = name_of("def f(t): return t.path")
    assert name_of("path = 1\n\ndef f(t):\n # How.\n return (t .path)") == plain


def test_a_changed_function_neither_resumes_nor_runs_unless_it_is_vouched_for():
    weights = [1]

    def weighed(trial):
        return thrifty(trial, weights[0])

    study = rabbitstew.Study(STUDY, fitness=weighed)
    name = study.settings["world"]["fitness"].removeprefix("python:")
    study.run("r", progress=False)
    weights.append("a note")
    with pytest.raises(rabbitstew.InputError, match="is different since the study was made"):
        study.run("r")
    with pytest.raises(rabbitstew.InputError, match="holds a different study .world.fitness was"):
        rabbitstew.Study(STUDY, fitness=weighed).run("r")
    with pytest.raises(rabbitstew.InputError, match=f"rabbitstew.Named.'{name}', function"):
        rabbitstew.Results("r", fitness=weighed).champions["balls-r1"]
    longer = rabbitstew.Study(STUDY, generations=4, fitness=rabbitstew.Named(name, weighed))
    assert len(longer.run("r", progress=False).generations) == 4
    with pytest.raises(rabbitstew.InputError, match="world.fitness is the Python function"):
        RobotEnv(rabbitstew.Results("r").champions["balls-r1"].robot)


PRICES = [0.25]


def priced(trial):
    return thrifty(trial, PRICES[0])


@pytest.mark.filterwarnings("ignore:.*fork")
def test_other_processes_run_the_same_function_or_say_why_not(monkeypatch):
    with ProcessPoolExecutor(2) as pool:

        def run(fitness, folder, **keys):
            return rabbitstew.Study(STUDY, fitness=fitness, **keys).run(folder, executor=pool, progress=False)

        run(lambda trial: thrifty(trial), "a", generations=2)
        assert len(run(lambda trial: thrifty(trial), "a").generations) == 3
        with pytest.raises(ZeroDivisionError):
            run(lambda _: 1 / 0, "b")
        with pytest.raises(rabbitstew.InputError, match="cannot be sent to workers"):
            run(functools.partial(thrifty, price=threading.Lock()), "c")
        monkeypatch.setitem(globals(), "PRICES", [1])
        with pytest.raises(rabbitstew.InputError, match="is different on the worker"):
            run(priced, "d")


def test_it_may_evaluate_robots_itself():
    plain = rabbitstew.Study(STUDY).population()
    genomes = [plain.founder(seed) for seed in range(8)]
    nested = rabbitstew.Study(STUDY, fitness=lambda _: plain.evaluate(genomes[:2]).scores[1]).population()
    assert set(nested.evaluate(genomes).scores) == {plain.evaluate(genomes).scores[1]}


def test_an_exception_comes_out_as_it_is_and_no_result_is_stored_for_it():
    calls = iter(range(10**6))

    def frail(trial):
        if next(calls) == 9:
            raise LookupError("the tenth")
        return thrifty(trial)

    study = rabbitstew.Study(STUDY, fitness=rabbitstew.Named("frail", frail))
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
