"""Models of how social networks change over time.

Each function calls the same library function as the `tieflow` command of its name, and its
keywords are that command's flags.
"""

from tieflow import dcfm, growth, saom
from tieflow._native import __version__
from tieflow._result import Record, Result, Rows
from tieflow.contacts import circle, circle_by_day
from tieflow.errors import (
    ArgumentError,
    ClusterError,
    ConvergenceWarning,
    DataError,
    Error,
    InputError,
    ModelError,
    Note,
)
from tieflow.files import convert, example

__all__ = [
    "ArgumentError",
    "ClusterError",
    "ConvergenceWarning",
    "DataError",
    "Error",
    "InputError",
    "ModelError",
    "Note",
    "Record",
    "Result",
    "Rows",
    "__version__",
    "circle",
    "circle_by_day",
    "convert",
    "dcfm",
    "example",
    "growth",
    "saom",
]
