"""Converting data, and writing the example."""

from __future__ import annotations

from pathlib import Path
from typing import Unpack

from tieflow import _native
from tieflow._call import call, documented
from tieflow._inputs import Events, File, as_events
from tieflow._native import Call
from tieflow._result import Result
from tieflow._types import convert as types


class Conversion(Result, types.Conversion):
    """What a conversion wrote."""


@documented("convert")
def convert(source: Events, output: File, **keywords: Unpack[types.ConvertKeywords]) -> Conversion:
    """Converts events or a model file to a store (`.h5`), or a store to CSV or a model file."""
    given = as_events("source", source)
    return call("convert", Conversion, keywords, Call.convert, given, output)


def example(folder: File | None = None) -> Path:
    """Writes out a small synthetic example to try the functions on, and returns its folder."""
    path = Path(folder or "tieflow-example")
    _native.example(path)
    return path
