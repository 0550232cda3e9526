"""What we write opens in other people's tools."""

import json
import sqlite3
import subprocess
import tomllib
from pathlib import Path

import jsonschema
import pandas as pd
import pytest

ROOT = Path(__file__).parent.parent
SCHEMA = json.loads((ROOT / "docs/study.schema.json").read_text())


@pytest.fixture(scope="module")
def results(binary, tmp_path_factory):
    folder = tmp_path_factory.mktemp("results")
    flags = [
        "--generations=3",
        "--replicates=2",
        "--set=world.seconds=1",
        "--set=analysis.audit=false",
        f"--out={folder}",
    ]
    subprocess.run([binary, "run", "contest", *flags], check=True)
    return folder


def test_the_schema_accepts_our_studies_and_refuses_a_misspelt_key(results):
    jsonschema.Draft7Validator.check_schema(SCHEMA)
    for path in [results / "study.toml", *(ROOT / "crates/config/studies").iterdir()]:
        study = tomllib.loads(path.read_text())
        jsonschema.validate(study, SCHEMA)
        next(iter(study["populations"].values()))["body"]["wheals"] = True
        assert not jsonschema.Draft7Validator(SCHEMA).is_valid(study)


def test_pandas_reads_the_tables_and_they_match_the_runs(results):
    table = pd.read_csv(results / "generations.csv")
    assert list(table.select_dtypes(exclude="number")) == ["condition", "population"]
    with sqlite3.connect(results / "runs/default-r2.sqlite") as run:
        stored = pd.read_sql("SELECT * FROM generations ORDER BY rowid", run)
    shared = [column for column in stored if column in table]
    assert len(shared) == 15
    pd.testing.assert_frame_equal(table[table.replicate == 2][shared].reset_index(drop=True), stored[shared])

    for name in ["lineage", "outcomes", "comparisons", "failures"]:
        assert "Unnamed" not in "".join(pd.read_csv(results / f"{name}.csv").columns)
    assert pd.read_csv(results / "outcomes.csv").outcome.between(0, 2).tolist() == [True] * 4

    bouts = pd.read_csv(results / "champion-bouts.csv")
    assert (bouts.score_a + bouts.score_b).to_numpy() == pytest.approx(2)
