"""What tieflow raises, and what it warns of."""

from typing import Any


class Error(Exception):
    """The base of tieflow's exceptions."""

    #: The result, if it was computed and could not be saved.
    partial: Any = None


class InputError(Error, ValueError):
    """Input was refused. `path` and `line` say where, if that is known."""

    def __init__(self, message: str, path: str | None = None, line: int | None = None) -> None:
        super().__init__(message)
        self.path = path
        self.line = line


class DataError(InputError):
    """A file cannot be read or written, or the data are at fault."""


class ModelError(InputError):
    """A model, or the values of its parameters, are at fault."""


class ArgumentError(InputError):
    """An argument is out of range, or does not go with another."""


class ClusterError(Error, RuntimeError):
    """Dask's workers could not do their part."""


class Note(UserWarning):
    """Something to know about how the input was taken."""


class ConvergenceWarning(UserWarning):
    """The result is returned, but it has not converged."""
