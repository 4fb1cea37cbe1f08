"""Stores pass between both HDF5 back ends and h5py.

TIEFLOW_PURE and TIEFLOW_LIBHDF5 name the command as built without and with the `libhdf5` feature.
"""

import csv
import json
import os
import subprocess
from pathlib import Path

import h5py
import pytest

FIXTURES = Path(__file__).resolve().parents[4] / "fixtures"
CONTACTS = FIXTURES / "circle-link/contacts.csv"
CLASS = FIXTURES / "coevolution/class"
BACK_ENDS = ["TIEFLOW_PURE", "TIEFLOW_LIBHDF5"]


def run(back_end, *arguments, status=0):
    command = [os.environ[back_end], *arguments, "--json"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == status, result.stderr
    return result.stderr if status else json.loads(result.stdout)


def rows(path):
    return list(csv.reader(path.read_text().splitlines()))[1:]


@pytest.mark.parametrize("writer", BACK_ENDS)
@pytest.mark.parametrize("reader", BACK_ENDS)
@pytest.mark.parametrize(
    ("text", "command"), [(CONTACTS, ["circle"]), (CLASS / "model.toml", ["saom", "describe"])]
)
def test_each_back_end_reads_both(tmp_path, writer, reader, text, command):
    run(writer, "convert", text, tmp_path / "store.h5")
    assert run(reader, *command, tmp_path / "store.h5") == run(reader, *command, text)


@pytest.mark.parametrize("writer", BACK_ENDS)
def test_h5py_reads_events(tmp_path, writer):
    run(writer, "convert", CONTACTS, tmp_path / "store.h5")
    with h5py.File(tmp_path / "store.h5") as store:
        ids = store["ids"].asstr()[:]
        events = zip(store["time"][:], ids[store["source"][:]], ids[store["target"][:]])
        assert [[f"{time:.0f}", a, b] for time, a, b in events] == rows(CONTACTS)
        assert store.attrs["format_version"] == 1
        assert store["time"].compression == "gzip"


@pytest.mark.parametrize("writer", BACK_ENDS)
def test_h5py_reads_a_panel(tmp_path, writer):
    run(writer, "convert", CLASS / "model.toml", tmp_path / "store.h5")
    with h5py.File(tmp_path / "store.h5") as store:
        ids = store["ids"].asstr()[:]
        second = [[ids[i], ids[j]] for wave, i, j, _ in store["network_0"][:] if wave == 1]
        assert second == rows(CLASS / "friendship2.csv")
        scores = [[float(score) for score in row[2:]] for row in rows(CLASS / "actors.csv")]
        assert store["behavior_0"][:].T.tolist() == scores
        assert store["dyadic_0"].shape == (1, len(ids), len(ids))


def write_events(path, version=1, target=1):
    with h5py.File(path, "w") as store:
        store.attrs["format_version"] = version
        store["kind"] = ["events"]
        store["ids"] = ["ann", "bo", "cy"]
        store["time"] = [60, 0]
        store["source"] = [0, 0]
        store["target"] = [2, target]
    return path


@pytest.mark.parametrize("reader", BACK_ENDS)
def test_a_store_that_h5py_wrote(tmp_path, reader):
    path = tmp_path / "store.h5"
    assert run(reader, "circle", write_events(path))["circle_links"] == 1
    assert "format version 2" in run(reader, "circle", write_events(path, version=2), status=2)
    assert "out of range" in run(reader, "circle", write_events(path, target=3), status=2)
    path.write_bytes(write_events(path).read_bytes()[:-8])
    assert "not a readable tieflow store" in run(reader, "circle", path, status=2)


@pytest.mark.parametrize("store", ["events-v1.h5", "panel-v1.h5"])
def test_both_back_ends_read_version_1_alike(tmp_path, store):
    for reader in BACK_ENDS:
        name = "out.toml" if store.startswith("panel") else "out.csv"
        run(reader, "convert", FIXTURES / "store" / store, tmp_path / reader / name)
    pure, library = (
        {path.name: path.read_bytes() for path in (tmp_path / reader).iterdir()}
        for reader in BACK_ENDS
    )
    assert pure == library
