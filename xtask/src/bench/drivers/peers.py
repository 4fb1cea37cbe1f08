"""Times a Python peer for `cargo xtask bench`, and prints one line of JSON.

peers.py versions
peers.py script FILE [ARGUMENT ...]    a script that prints JSON
peers.py networkx NODES EDGES_A_NODE   its generator of clustered power-law graphs
"""

import contextlib
import importlib.metadata
import io
import json
import platform
import py_compile
import runpy
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path


def versions() -> dict[str, str]:
    found = {"Python": platform.python_version()}
    for package in ("numpy", "scipy", "networkx"):
        with contextlib.suppress(importlib.metadata.PackageNotFoundError):
            found[package] = importlib.metadata.version(package)
    return found


def measure(work: Callable[[], object]) -> dict[str, object]:
    cpu, wall = time.process_time(), time.perf_counter()
    result = work()
    return {"cpu": time.process_time() - cpu, "wall": time.perf_counter() - wall, "result": result}


def script(path: str, *arguments: str) -> dict[str, object]:
    def work() -> object:
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            runpy.run_path(compiled, run_name="__main__")
        return json.loads(printed.getvalue())

    with tempfile.TemporaryDirectory() as folder:
        compiled = str(Path(folder, "script.pyc"))
        py_compile.compile(path, compiled, doraise=True)
        # Under another name the script only imports its libraries, which is start-up.
        runpy.run_path(compiled)
        sys.argv = [path, *arguments]
        return measure(work)


def networkx(nodes: str, edges_a_node: str) -> dict[str, object]:
    from networkx import powerlaw_cluster_graph

    def work() -> int:
        graph = powerlaw_cluster_graph(int(nodes), int(edges_a_node), p=0.5, seed=1)
        return int(graph.number_of_edges())

    return measure(work)


TASKS: dict[str, Callable[..., object]] = {
    "versions": versions,
    "script": script,
    "networkx": networkx,
}

if __name__ == "__main__":
    print(json.dumps(TASKS[sys.argv[1]](*sys.argv[2:])))
