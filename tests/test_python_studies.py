"""Studies from Python give what the command line gives."""

import ast
import inspect
import multiprocessing
import pickle
import signal
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import yardstick

import rabbitstew

BALL = {
    "generations": 3,
    "world": {"kind": "push", "seconds": 1},
    "analysis": {"trials": 2, "audit": False},
    "populations": {"007": {"size": 6, "body": {"kind": "ball"}, "brain": {"kind": "dense"}}},
}


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_study_that_is_interrupted_and_resumed_gives_the_command_lines_bytes(binary, tmp_path):
    study, seen = rabbitstew.Study(yardstick.prepare(binary, tmp_path)), []

    def interrupt(progress):
        if progress.generation == 2:
            signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        study.run("out", progress=interrupt)
    assert "Not finished: " in rabbitstew.Results("out").finding
    study.run("out", progress=seen.append)
    assert 2 <= seen[0].done < seen[0].total == 40
    assert (seen[-1].stage, seen[-1].total) == ("analysing", 4)
    assert yardstick.differences(tmp_path / "out", yardstick.expected(binary, tmp_path)) == []


def test_tables_keep_every_digit_and_names_stay_text(capsys):
    results = rabbitstew.Study(BALL, replicates=np.int64(2)).run()
    assert "evolving: 100%" in capsys.readouterr().err
    assert results.folder.parts[-2:] == ("results", "study")
    last = results.generations.query("generation == 3")
    assert last["best"].tolist() == [results.champions[f"007-r{it}"].score for it in (1, 2)]
    assert results.outcomes["population"].tolist() == ["007", "007"]
    assert results.replays["007-r1"].log == (results.folder / "replays/007-r1.json").read_text()
    assert results.champions["007-r1"].replay().log == results.replays["007-r1"].log
    with pytest.raises(rabbitstew.InputError, match="has no table 'linage'; it has comparisons, "):
        results.table("linage")


def test_a_study_built_from_anothers_settings_is_the_same():
    study = rabbitstew.Study("contest", seed=4, set={"sweep.world.seconds": range(2, 4)})
    assert study.conditions == ["world.seconds=2", "world.seconds=3"]
    assert rabbitstew.Study(study.settings).to_toml() == study.to_toml()


def test_a_faulty_file_raises_the_command_lines_message(binary, tmp_path):
    (tmp_path / "s.toml").write_text('[world]\nkind = "walk"\nsecnds = 3\n[populations.a]\n')
    said = subprocess.run([binary, "check", "s.toml"], capture_output=True, text=True, check=False).stderr
    with pytest.raises(rabbitstew.InputError, match="s.toml:3: ") as caught:
        rabbitstew.Study("s.toml")
    assert said == f"error: {caught.value}\n"
    assert isinstance(pickle.loads(pickle.dumps(caught.value)), ValueError)


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda: rabbitstew.Study("contets"), 'did you mean "contest"'),
        (lambda: rabbitstew.Study(BALL | {"seed": -1}), "study: in seed: "),
        (
            lambda: rabbitstew.Study(BALL, set={"world.secnds": 2}),
            'world.secnds = 2: .*did you mean "seconds"',
        ),
        (lambda: rabbitstew.Study(BALL, set={"world.seconds": np.nan}), "world.seconds: "),
        (lambda: rabbitstew.Study(BALL).run(threads=0), "threads is a whole number from 1"),
        (lambda: rabbitstew.Study(BALL).run(executor="127.0.0.1:8786"), "executor is a concurrent.futures"),
        (lambda: rabbitstew.Study(BALL).population("008"), 'no population "008"'),
        (lambda: rabbitstew.Results("nowhere"), "nowhere: no such folder"),
        (lambda: rabbitstew.Champion("nothing.json"), "nothing.json: cannot be read"),
    ],
)
def test_bad_input_says_why(attempt, words):
    with pytest.raises(rabbitstew.InputError, match=words):
        attempt()


def processes(count):
    return ProcessPoolExecutor(count, multiprocessing.get_context("spawn"))


@pytest.mark.parametrize(
    ("executor", "replicates"), [(ThreadPoolExecutor, 1), (ThreadPoolExecutor, 3), (processes, 3)]
)
def test_any_executor_gives_the_same_bytes(executor, replicates, tmp_path):
    study = rabbitstew.Study(BALL, replicates=replicates)
    with executor(2) as workers:
        study.run("far", executor=workers, progress=False)
    study.run("near", progress=False)
    assert yardstick.differences(tmp_path / "far", yardstick.published(tmp_path / "near")) == []


def test_an_executor_that_fails_ends_the_study_with_its_exception_as_the_cause():
    executor = ThreadPoolExecutor(1)
    executor.shutdown()
    with pytest.raises(rabbitstew.Error, match="the workers have failed") as caught:
        rabbitstew.Study(BALL).run(executor=executor, progress=False)
    assert isinstance(caught.value.__cause__, RuntimeError)


def test_the_package_is_the_command_too(binary):
    for arguments in (["--version"], ["list"], ["run", "nothing"], ["completions", "bash"], ["run"]):
        own, other = (
            subprocess.run([*command, *arguments], capture_output=True, check=False)
            for command in ([binary], [sys.executable, "-m", "rabbitstew"])
        )
        assert (other.returncode, other.stdout, other.stderr) == (own.returncode, own.stdout, own.stderr)


def test_the_stubs_describe_the_engine():
    stubs = ast.parse(Path(rabbitstew.__file__).with_name("_engine.pyi").read_text())

    def check(nodes, holder):
        named = {it.name: it for it in nodes if isinstance(it, ast.FunctionDef | ast.ClassDef)}
        assert named.keys() - {"__new__"} == {it for it in dir(holder) if it[0] != "_" and not it.isupper()}
        for name, node in named.items():
            real = holder if name == "__new__" else getattr(holder, name)
            if isinstance(node, ast.ClassDef):
                check(node.body, real)
            elif not node.decorator_list:
                written = [it.arg for it in node.args.args if it.arg != "cls"]
                assert written == list(inspect.signature(real).parameters), name

    check(stubs.body, rabbitstew._engine)
