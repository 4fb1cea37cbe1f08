"""Calling a command of the library."""

from __future__ import annotations

import atexit
import inspect
import signal
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar, TypeVarTuple

from tieflow import _native
from tieflow._dask import Cluster
from tieflow._result import Report, Result, attribute
from tieflow.errors import ConvergenceWarning, Error, InputError, Note

if TYPE_CHECKING:
    from distributed import Client

R = TypeVar("R", bound=Result)
Inputs = TypeVarTuple("Inputs")
F = TypeVar("F", bound=Callable[..., Any])

_OUT = "Also write into this folder: the JSON, an HTML report, its tables and its plots"


def call(
    command: str,
    result: type[R],
    keywords: Mapping[str, Any],
    method: Callable[[_native.Call, *Inputs], _native._Ending],
    *inputs: *Inputs,
    client: Client | None = None,
) -> R:
    """Runs a command on its inputs. An exception gets what there is so far as its `partial`."""
    known = _help(command)
    if unknown := set(keywords).difference(known):
        raise TypeError(f"unexpected keyword {min(unknown)!r}; there are {', '.join(known)}")
    settings = {name.rstrip("_"): _plain(value) for name, value in keywords.items()}
    cluster = None if client is None else Cluster(client)
    native = _native.Call(settings, keywords.get("out"), cluster, _warn)
    with _leaving_no_drafts():
        forms, failure, error = method(native, *inputs)
        found = None if forms is None else result(Report(**forms))
        if error:
            vars(error)["partial"] = found
            if isinstance(error, InputError) and error.path in {*_names(inputs)}:
                error.path, error.line = None, None
            raise error
    assert found is not None
    if failure:
        warnings.warn(failure, ConvergenceWarning, stacklevel=_depth())
    return found


def _names(inputs: Sequence[object]) -> Iterator[str]:
    """What messages call the data in memory among a command's inputs."""
    for given in inputs:
        match given:
            case list():
                yield from _names(given)
            case (dict(), dict() as sheets):
                yield from sheets
            case (str() as name, _):
                yield name


def _warn(message: str) -> None:
    warnings.warn(message, Note, stacklevel=_depth())


def _plain(value: object) -> object:
    """The library reads a number from its text, which serves for NumPy's numbers too."""
    is_list = isinstance(value, Sequence) or getattr(value, "ndim", 0) == 1
    if is_list and isinstance(value, Iterable) and not isinstance(value, str):
        return [str(item) for item in value]
    if isinstance(value, date):
        return value.isoformat()
    return None if value is None else str(value)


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


def _depth() -> int:
    """The `stacklevel` of the nearest caller outside this package."""
    depth, frame = 0, inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").startswith("tieflow."):
        depth, frame = depth + 1, frame.f_back
    return depth


@cache
def _help(command: str) -> dict[str, str]:
    """What each keyword of a command is for."""
    return {
        attribute(name): text + (f" [default: {default}]" if default else "")
        for name, text, default in _native.keywords(command)
    } | {"out": _OUT}


def documented(command: str) -> Callable[[F], F]:
    """Ends a function's docstring with the help on each keyword of its command."""

    def document(function: F) -> F:
        lines = [f"{keyword}\n    {text}" for keyword, text in _help(command).items()]
        function.__doc__ = "\n\n".join([inspect.getdoc(function) or "", "Keywords:", *lines])
        return function

    return document
