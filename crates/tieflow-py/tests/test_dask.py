"""Worker processes on loopback give exactly what this process gives."""

import os
import signal
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from conftest import kept, wait_until
from distributed import Client, LocalCluster, WorkerPlugin
from test_interrupts import interrupt_when

import tieflow
from tieflow import _dask, saom


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    # The workers start in an empty folder, where no relative path of the tests leads anywhere.
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("workers"))
        cluster = LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        )
    with cluster, Client(cluster) as client:
        yield client


@pytest.fixture
def client(running):
    running.wait_for_workers(2, timeout=120)
    yield running
    # However a call ends, it leaves nothing on the cluster.
    wait_until(lambda: not running.cluster.scheduler.tasks, seconds=30)


def tasks_done(client):
    return client.run(lambda dask_worker: dask_worker.state.executed_count)


def test_a_fit_is_identical_and_every_worker_has_a_share(client):
    before = tasks_done(client)
    assert saom.fit("small.toml", client=client).to_json() == saom.fit("small.toml").to_json()
    assert all(done > before[worker] + 5 for worker, done in tasks_done(client).items())


def test_a_likelihood_fit_is_identical(client):
    first = np.random.default_rng(1).random((8, 8)) < 0.3
    second = np.where(np.eye(8, k=1) + np.eye(8, k=-6) > 0, ~first, first)
    waves = [wave & ~np.eye(8, dtype=bool) for wave in (first, second)]
    model = {
        "network": {"x": {"waves": waves, "effects": ["density"]}},
        "estimation": {"method": "likelihood"},
    }
    before = sum(tasks_done(client).values())
    assert saom.fit(model, client=client).to_json() == saom.fit(model).to_json()
    assert sum(tasks_done(client).values()) >= before + 64


def test_a_meta_analysis_is_identical(client, classes):
    before = sum(tasks_done(client).values())
    assert saom.meta(classes, client=client).to_json() == saom.meta(classes).to_json()
    assert sum(tasks_done(client).values()) >= before + 3


def test_a_multilevel_model_is_identical(client, classes):
    before, settings = sum(tasks_done(client).values()), {"chains": 2, "ess": 20}
    there = saom.multilevel(classes, client=client, **settings)
    assert there.to_json() == saom.multilevel(classes, **settings).to_json()
    assert sum(tasks_done(client).values()) >= before + 8


def test_imputations_are_identical(client):
    waves = [np.random.default_rng(seed).random((20, 20)) < 0.15 for seed in (1, 2)]
    first, second = waves[0], np.where(np.tri(20, k=-10) > 0, waves[1], waves[0]).astype(float)
    second[:3] = np.nan
    model = {"network": {"x": {"waves": [first, second], "effects": ["density"]}}}
    before = sum(tasks_done(client).values())
    fit = saom.fit(model, imputations=3, client=client)
    assert fit.imputations == 3 and fit == saom.fit(model, imputations=3)
    assert sum(tasks_done(client).values()) >= before + 3


@pytest.mark.parametrize("study", ["fit", "power"])
def test_killing_a_worker_midway_changes_nothing(client, quick_fit, study, tmp_path):
    mark = str(tmp_path / "killed")

    class Kill(WorkerPlugin):
        """Kills the first worker that starts its second job, with the study in its memory."""

        jobs = 0

        def transition(self, key, start, finish, **_):
            self.jobs += finish == "executing" and key.startswith("perform")
            if self.jobs == 2:
                try:
                    os.mkdir(mark)
                except FileExistsError:
                    return
                os.kill(os.getpid(), signal.SIGKILL)

    def run(**where):
        if study == "fit":
            return saom.fit("quick.toml", **where)
        return saom.power("quick.toml", quick_fit, panels=6, **where)

    client.register_plugin(Kill(), name="kill")
    try:
        assert run(client=client).to_json() == run().to_json()
    finally:
        client.wait_for_workers(2, timeout=120)
        client.unregister_worker_plugin("kill")
    assert Path(mark).exists()


def test_a_study_interrupted_on_workers_resumes_here(client, quick_fit):
    interrupt_when(lambda: kept("kept"))
    with pytest.raises(KeyboardInterrupt):
        saom.power("quick.toml", quick_fit, panels=500, keep="kept", client=client)
    assert len(kept("kept")) < 500
    with pytest.warns(tieflow.Note, match="of 12 fits are taken from kept"):
        resumed = saom.power("quick.toml", quick_fit, panels=12, keep="kept")
    assert resumed == saom.power("quick.toml", quick_fit, panels=12)


def test_workers_refuse_the_work_of_another_build(client, monkeypatch):
    share = _dask.Cluster.share
    other = lambda self, study: share(self, study.replace(b"tieflow 0", b"tieflow 9", 1))
    monkeypatch.setattr(_dask.Cluster, "share", other)
    with pytest.raises(tieflow.ClusterError, match="install the same build"):
        saom.fit("quick.toml", client=client)


def test_losing_the_client_ends_a_study_and_keeps_its_fits(client, quick_fit):
    second = Client(client.scheduler.address, set_as_default=False)
    with ThreadPoolExecutor() as pool:
        study = pool.submit(saom.power, "quick.toml", quick_fit, panels=500, client=second)
        wait_until(lambda: kept("tieflow-unfinished"))
        second.close()
        with pytest.raises(tieflow.ClusterError):
            study.result(timeout=60)
    assert kept("tieflow-unfinished")


@pytest.mark.parametrize("then", ["ctrl_c", "a_new_worker"])
def test_a_run_whose_workers_are_gone_says_so(quick_fit, then, monkeypatch):
    """The only worker goes with a finished product, before that is fetched."""
    cluster = LocalCluster(
        n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    fetch, notes = _dask.Cluster._fetch, []

    def fetch_too_late(self):
        self.finished.put(self.finished.get())
        cluster.scale(0)
        wait_until(lambda: not cluster.scheduler.workers)
        fetch(self)

    def hear(note, *_):
        if "no workers" in str(note):
            notes.append(note)
            if then == "ctrl_c":
                os.kill(os.getpid(), signal.SIGINT)
            else:
                cluster.scale(1)

    monkeypatch.setattr(_dask.Cluster, "_fetch", fetch_too_late)
    monkeypatch.setattr(_dask, "PATIENCE", 0.25)
    monkeypatch.setattr(warnings, "showwarning", hear)
    warnings.simplefilter("always", tieflow.Note)
    with cluster, Client(cluster, set_as_default=False) as client:
        if then == "ctrl_c":
            with pytest.raises(KeyboardInterrupt) as caught:
                saom.fit("quick.toml", client=client)
            assert caught.value.partial.failure.reason == "interrupted"
        else:
            assert saom.fit("quick.toml", client=client).parameters == quick_fit.parameters
        wait_until(lambda: not cluster.scheduler.tasks, seconds=30)
    assert notes


def test_a_client_that_never_answers_does_not_hold_up_the_end(monkeypatch):
    released = threading.Event()
    silent = SimpleNamespace(cancel=lambda futures: released.wait())
    monkeypatch.setattr(_dask, "PATIENCE", 0.05)
    _dask.Cluster(silent).close()
    assert "tieflow-cancel" in [thread.name for thread in threading.enumerate()]
    released.set()
