import json
import os
import subprocess
from pathlib import Path

import pandas as pd
import pytest

ROOT = Path(__file__).parents[3]


@pytest.fixture(autouse=True)
def desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def table():
    return lambda name: pd.read_csv(
        ROOT / "fixtures" / name, sep="\t" if name.endswith("tsv") else ","
    )


def built_program():
    build = "cargo build --quiet --release --bin gloaming --message-format json".split()
    lines = subprocess.run(build, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout.splitlines()
    paths = (json.loads(line).get("executable") for line in lines)
    return next(path for path in paths if path and Path(path).stem == "gloaming")


@pytest.fixture(scope="session")
def program_path():
    return os.environ.get("GLOAMING_PROGRAM") or built_program()


@pytest.fixture(scope="session")
def program(program_path):
    """Runs the command line, where a word that starts with @ is a path among the fixtures."""

    def run(line):
        words = [ROOT / "fixtures" / w[1:] if w[0] == "@" else w for w in line.split()]
        out = subprocess.run([program_path, *words], check=True, stdout=subprocess.PIPE).stdout
        return json.loads(out) if "--json" in words else None

    return run
