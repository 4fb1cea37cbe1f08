"""Running a command in this process."""

from __future__ import annotations

import atexit
import inspect
import json
import os
import re
import signal
import threading
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypedDict, TypeVar

from tieflow import _native
from tieflow._dask import Cluster
from tieflow._result import Record, Report, Result, attribute
from tieflow.errors import ConvergenceWarning, Error, InputError, Note

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd
    from distributed import Client
    from numpy.typing import NDArray

File: TypeAlias = str | os.PathLike[str]
#: A number, or a date.
Time: TypeAlias = float | str | date
TimeUnit: TypeAlias = Literal[
    "microseconds", "milliseconds", "seconds", "minutes", "hours", "days", "weeks", "years"
]
#: A file, a table, or a graph whose edges have the attribute `time`.
Events: TypeAlias = "File | pd.DataFrame | NDArray[Any] | nx.Graph[Any]"
#: A model file, or its tables as dictionaries, with data in place of the names of files.
Model: TypeAlias = File | Mapping[str, Any]
#: A fit or its JSON, or a table of `variable`, `function`, `effect` and `estimate`.
Values: TypeAlias = "File | Record | Mapping[str, Any] | pd.DataFrame"

R = TypeVar("R", bound=Result)
F = TypeVar("F", bound=Callable[..., Any])

#: What the command calls a model that is a dictionary.
MODEL = "<model>"


class Common(TypedDict, total=False):
    """The keywords of every function."""

    threads: int | None
    out: File | None


class Seeded(Common, total=False):
    """Those of every function that draws random numbers."""

    seed: int | None


class Reading(Seeded, total=False):
    """Those of every function that reads events."""

    columns: str | None
    date_format: str | None
    time_unit: TimeUnit | None
    id_case: Literal["keep", "ignore"] | None
    id_separator: str | None
    unknown_ids: Literal["keep", "drop"] | None
    min_duration: float | None


class Call:
    """One run of a command, with the inputs that it is to find in memory under their names."""

    def __init__(self, command: str, client: Client | None = None) -> None:
        self.command = command.split()
        self.cluster = None if client is None else Cluster(client)
        self.sheets: dict[str, _native.Sheet] = {}
        self.texts: dict[str, str] = {}

    def model(self, model: Model) -> File:
        if not isinstance(model, Mapping):
            return model
        from tieflow._model import ModelWriter

        self.texts[MODEL] = ModelWriter(self.sheets, str(model.get("id_column", "id"))).write(model)
        return MODEL

    def events(self, name: str, events: Events | None, directed: bool = False) -> File | None:
        if events is None or isinstance(events, str | os.PathLike):
            return events
        from tieflow import _sheets

        self.sheets[f"<{name}>"] = _sheets.events(f"<{name}>", events, directed)
        return f"<{name}>"

    def values(self, name: str, values: Values | None) -> File | None:
        if values is None or isinstance(values, str | os.PathLike):
            return values
        if isinstance(values, Record):
            fields = values.to_dict()
        elif isinstance(values, Mapping):
            fields = dict(values)
        else:
            rows = values.astype(object).where(values.notna(), None)
            fields = {"parameters": rows.to_dict("records")}
        self.texts[f"<{name}>"] = json.dumps(fields, default=float)
        return f"<{name}>"

    def run(self, result: type[R], /, *operands: File | None, **options: object) -> R:
        """Runs the command. An exception gets what there is so far as its `partial`."""
        known = [_keyword(flag) for flag, _ in _flags_of(*self.command)]
        if unknown := set(options).difference(known):
            raise TypeError(f"unexpected keyword {min(unknown)!r}; there are {', '.join(known)}")
        flags = [flag for name, value in options.items() for flag in _as_flags(name, value)]
        files = [os.fspath(operand) for operand in operands if operand is not None]
        arguments = ["tieflow", *self.command, *flags, "--", *files]
        reports: list[Report] = []
        failure = "the result has not converged"

        def tell(label: str, message: str) -> None:
            nonlocal failure
            if label == "not converged":
                failure = message
            elif label != "wrote":
                warnings.warn(self._reword(message), Note, stacklevel=_depth())

        def show(*forms: Any) -> None:
            reports.append(Report(*forms))

        try:
            with _leaving_no_drafts():
                converged = _native.run(
                    arguments, self.sheets, self.texts, self.cluster, tell, show
                )
        except BaseException as error:
            vars(error)["partial"] = result(reports[0]) if reports else None
            if isinstance(error, Error):
                error.args = (self._reword(str(error)),)
            if isinstance(error, InputError) and error.path in [*self.texts, *self.sheets]:
                error.path, error.line = None, None
            raise
        if not converged:
            warnings.warn(failure, ConvergenceWarning, stacklevel=_depth())
        return result(reports[0])

    def _reword(self, message: str) -> str:
        """A message with keywords for flags, and without the lines of a model file unseen."""
        for flag, _ in _flags_of(*self.command):
            keyword = _keyword(flag)
            message = re.sub(f"`--{flag} ([^`]+)`", rf'`{keyword}="\1"`', message)
            message = re.sub(rf"--{flag}(?![\w-])( <[^>]+>)?", keyword, message)
        return re.sub(rf"{MODEL}(:\d+)?: ", "", message)


@contextmanager
def _leaving_no_drafts() -> Iterator[None]:
    """Removes a call's unfinished files if the process ends before the call does."""

    def end(number: int, _frame: object) -> None:
        _native.discard_drafts()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    # Only the main thread can set a handler, and one that the program has set stays.
    is_main = threading.current_thread() is threading.main_thread()
    numbers = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]
    fatal = [number for number in numbers if is_main and signal.getsignal(number) == signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, end)
    try:
        yield
    except BaseException as error:
        if not isinstance(error, Error):
            # The work may go on in the background.
            atexit.unregister(_native.discard_drafts)
            atexit.register(_native.discard_drafts)
        raise
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)


@cache
def _flags_of(*command: str) -> list[tuple[str, str]]:
    """Those that have a keyword, each with its help."""
    return [flag for flag in _native.flags(command) if flag[0] not in ("json", "format", "help")]


def _keyword(flag: str) -> str:
    return attribute(flag.replace("-", "_"))


def _as_flags(keyword: str, value: object) -> Iterator[str]:
    flag = "--" + keyword.rstrip("_").replace("_", "-")
    # Its flag takes 0 or 1, so `False` is not the same as leaving it out.
    if keyword == "triadic" and isinstance(value, bool):
        yield f"{flag}={value:d}"
    elif value is True:
        yield flag
    elif isinstance(value, os.PathLike):
        yield f"{flag}={os.fspath(value)}"
    elif isinstance(value, date):
        yield f"{flag}={value.isoformat()}"
    elif isinstance(value, Sequence) and not isinstance(value, str):
        yield from (f"{flag}={item}" for item in value)
    elif value is not None and value is not False:
        yield f"{flag}={value}"


def _depth() -> int:
    """The `stacklevel` of the nearest caller outside this package."""
    depth, frame = 0, inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").startswith("tieflow."):
        depth, frame = depth + 1, frame.f_back
    return depth


def command(words: str) -> Callable[[F], F]:
    """Ends a function's docstring with the command's help on each flag, and its default."""

    def document(function: F) -> F:
        flags = _flags_of(*words.split())
        lines = [f"{_keyword(flag)}\n    {text}" for flag, text in flags]
        heading = f"Keywords, as in `tieflow {words} --help`:"
        function.__doc__ = "\n\n".join([inspect.getdoc(function) or "", heading, "\n".join(lines)])
        return function

    return document


def example(folder: File | None = None) -> Path:
    """Writes out a small synthetic example to try the functions on, and returns its folder."""
    return Path(Call("example").run(Result, folder)["files"][0]).parent
