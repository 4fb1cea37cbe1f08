"""The Python examples of the docs run."""

import re
import warnings
from pathlib import Path

import dask
import dask_jobqueue
import distributed
import pytest

import tieflow

ROOT = Path(__file__).parents[3]


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/clusters.md"])
def test_examples(page, monkeypatch, tmp_path):
    warnings.filterwarnings("ignore", "the cluster has no workers", tieflow.Note)
    scripts = []

    class Slurm(distributed.LocalCluster):
        """Has dask-jobqueue write the job's script, and starts local workers in place of jobs."""

        def __init__(self, **options):
            job = dask_jobqueue.slurm.SLURMJob("tcp://127.0.0.1:1", name="job", **options)
            scripts.append(job.job_script())
            super().__init__(
                n_workers=0, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
            )

        def scale(self, jobs):
            return super().scale(min(jobs, 2))

    monkeypatch.setattr(dask_jobqueue, "SLURMCluster", Slurm)
    monkeypatch.chdir(tmp_path)
    tieflow.example()
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    assert blocks
    scope = {"__name__": "__main__"}
    with dask.config.set({"temporary-directory": str(tmp_path)}):
        for block in blocks:
            exec(block, scope)  # noqa: S102
    assert all("#SBATCH" in script and "dask_worker" in script for script in scripts)
    assert bool(scripts) == (page == "docs/clusters.md")
