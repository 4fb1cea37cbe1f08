"""Times a Python peer for `cargo xtask bench`, and prints one line of JSON.

peers.py versions
peers.py script FILE [ARGUMENT ...]    a script that prints JSON
peers.py networkx NODES EDGES_A_NODE   its generator of clustered power-law graphs
peers.py call FOLDER FUNCTION [FILE ...] [KEY=VALUE ...]   a function of tieflow's package
"""

import contextlib
import importlib
import importlib.metadata
import io
import json
import keyword
import operator
import os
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
    for package in ("numpy", "scipy", "networkx", "tieflow"):
        name = "tieflow for Python" if package == "tieflow" else package
        with contextlib.suppress(importlib.metadata.PackageNotFoundError):
            found[name] = importlib.metadata.version(package)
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


def value(text: str) -> object:
    try:
        return json.loads(text)
    except ValueError:
        return text


def call(folder: str, function: str, *words: str) -> dict[str, object]:
    # The package imports pandas when it first needs it, which is start-up.
    importlib.import_module("pandas")
    found = operator.attrgetter(function)(importlib.import_module("tieflow"))
    files = [word for word in words if "=" not in word]
    inputs = [files] if function in ("saom.pool", "saom.table") else files
    pairs = (word.split("=", 1) for word in words if "=" in word)
    settings = {key + "_" * keyword.iskeyword(key): value(text) for key, text in pairs}
    os.chdir(folder)
    return measure(lambda: type(found(*inputs, **settings)).__name__)


TASKS: dict[str, Callable[..., object]] = {
    "versions": versions,
    "script": script,
    "networkx": networkx,
    "call": call,
}

if __name__ == "__main__":
    print(json.dumps(TASKS[sys.argv[1]](*sys.argv[2:])))
