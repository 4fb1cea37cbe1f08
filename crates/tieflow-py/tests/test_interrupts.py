"""Other threads run during a call, and Ctrl-C stops it."""

import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from conftest import TIEFLOW, kept, wait_until

import tieflow
from tieflow import saom


def interrupt_when(condition):
    """Sends SIGINT from a Python thread, which can only run if the call has released the GIL."""

    def watch():
        wait_until(condition)
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=watch, daemon=True).start()


def test_an_interrupted_fit_raises_and_has_its_estimates():
    interrupt_when(Path("out").exists)
    with pytest.raises(KeyboardInterrupt) as caught:
        saom.fit("model.toml", out="out", threads=1)
    partial = caught.value.partial
    assert partial.failure.reason == "interrupted" and not partial.converged
    assert not list(Path().glob("**/*interrupted*")) and not list(Path("out").iterdir())
    assert saom.simulate("model.toml", partial, runs=2).runs == 2


@pytest.mark.parametrize(
    "endless",
    [
        lambda: saom.simulate("model.toml", "truth.json", runs=10**9, out="out"),
        lambda: tieflow.circle("contacts.csv", shuffles=10**6, out="out"),
        lambda: tieflow.dcfm.fit("weights.csv", ess=10**5, max_sweeps=10**5, out="out"),
    ],
)
def test_the_work_stops_too(endless):
    def is_idle():
        before = time.process_time()
        time.sleep(0.2)
        return time.process_time() - before < 0.005

    interrupt_when(Path("out").exists)
    with pytest.raises(KeyboardInterrupt):
        endless()
    wait_until(is_idle, seconds=30)


def test_an_interrupted_study_resumes(quick_fit):
    whole = saom.power("quick.toml", quick_fit, panels=24)
    interrupt_when(lambda: kept("tieflow-unfinished"))
    with pytest.raises(KeyboardInterrupt):
        saom.power("quick.toml", quick_fit, panels=24, threads=1)
    assert len(kept("tieflow-unfinished")) < 24
    with pytest.warns(tieflow.Note, match="of 24 fits are taken from tieflow-unfinished"):
        assert saom.power("quick.toml", quick_fit, panels=24) == whole
    assert not Path("tieflow-unfinished").exists()


def test_calls_may_overlap(quick_fit):
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(saom.fit, ["quick.toml"] * 3)) == [quick_fit] * 3


@pytest.mark.parametrize(
    ("words", "status"),
    [
        ("saom fit model.toml", 3),
        ("saom simulate model.toml --at truth.json --runs 1000000000", -signal.SIGINT),
    ],
)
def test_the_command_takes_ctrl_c_as_the_native_one_does(words, status):
    arguments = [TIEFLOW, *words.split(), "--threads=1", "--out=out"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            wait_until(Path("out").exists)
            process.send_signal(signal.SIGINT)
            _, errors = process.communicate(timeout=60)
        finally:
            process.kill()
    assert process.returncode == status and b"Traceback" not in errors
    assert Path("out/fit.json").exists() == (status == 3)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_stopped_script_leaves_no_file(stop):
    script = "import tieflow; tieflow.circle('contacts.csv', shuffles=10**6, out='out', threads=1)"
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.DEVNULL) as process:
        try:
            wait_until(lambda: list(Path("out").glob(".*.csv")))
            process.send_signal(stop)
            assert process.wait(timeout=60) == -stop
        finally:
            process.kill()
    assert not os.listdir("out")


def test_a_result_that_cannot_be_saved_is_kept(quick_fit):
    Path("out/fit-parameters.csv").mkdir(parents=True)
    with (
        pytest.warns(tieflow.Note, match="fit.rescued.json"),
        pytest.raises(tieflow.InputError, match="fit-parameters.csv") as caught,
    ):
        saom.fit("quick.toml", out="out")
    assert caught.value.partial == quick_fit
    assert Path("fit.rescued.json").read_text() == quick_fit.to_json()
    assert os.listdir("out") == ["fit-parameters.csv"]
