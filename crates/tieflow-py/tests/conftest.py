"""The tests run the installed package, outside the checkout, on the example that it writes."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
import warnings
from pathlib import Path

import pandas as pd
import pytest

import tieflow

TIEFLOW = str(Path(sys.executable).with_name("tieflow"))
QUICK = """actors = "actors.csv"
[network.friendship]
waves = ["friendship1.csv", "friendship2.csv"]
effects = ["density", "recip"]
non_respondents = []
"""


@pytest.fixture(scope="session")
def example(tmp_path_factory):
    folder = tmp_path_factory.mktemp("session") / "example"
    subprocess.run([TIEFLOW, "example", folder], check=True, capture_output=True)
    (folder / "quick.toml").write_text(QUICK)
    return folder


@pytest.fixture(autouse=True)
def usual_ctrl_c():
    """Importing dask-jobqueue replaces the handler, and a background job starts without one."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def in_a_copy_of_the_example(example, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(example, tmp_path / "study"))
    warnings.simplefilter("error", tieflow.Note)
    warnings.filterwarnings("ignore", ".*name nobody", tieflow.Note)
    warnings.filterwarnings("ignore", "the times are taken as seconds", tieflow.Note)
    warnings.simplefilter("error", tieflow.ConvergenceWarning)


@pytest.fixture(scope="session")
def quick_fit(example):
    return tieflow.saom.fit(example / "quick.toml")


@pytest.fixture
def classes():
    """Three groups in memory, each one period of the example's class."""
    waves = [read_wave(k) for k in (1, 2, 3, 4)]
    return {
        "groups": {f"class {k}": {"early": waves[k], "late": waves[k + 1]} for k in range(3)},
        "network": {"friendship": {"waves": ["early", "late"], "effects": ["density", "recip"]}},
    }


def read_wave(number):
    """A wave of the example as a labelled matrix."""
    ties, ids = pd.read_csv(f"friendship{number}.csv"), pd.read_csv("actors.csv").id
    return pd.crosstab(ties.source, ties.target).reindex(index=ids, columns=ids, fill_value=0)


def command(words):
    done = subprocess.run([TIEFLOW, *words.split(), "--json"], capture_output=True, check=False)
    assert done.returncode in (0, 3), done.stderr
    return json.loads(done.stdout)


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def kept(folder):
    names = os.listdir(folder) if os.path.isdir(folder) else []
    return [name for name in names if name.endswith(".fit")]
