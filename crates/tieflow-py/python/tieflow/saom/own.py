"""Statistics of your own, for goodness of fit."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from tieflow._native import _End


class PeriodEnd:
    """The end of one period, in the data or in a simulation.

    Both have been made comparable, as for estimation: a tie that is missing at either end of the
    period is absent, such a score is NaN, and a structural value is that of the data.
    """

    def __init__(self, fields: _End) -> None:
        #: The simulation, from 1, or 0 for the data.
        self.run: int = fields[0]
        #: The period, counted from 1 through all groups.
        self.period: int = fields[1]
        #: The name of the group, which is empty for a single panel.
        self.group: str = fields[2]
        #: The ids of its actors, in the order of all arrays.
        self.actors: list[str] = fields[3]
        self._networks, self._behaviors = fields[4:]

    @cached_property
    def edges(self) -> dict[str, NDArray[np.int64]]:
        """For each network, a row for each tie: its actor and its alter, counted from 0.

        An undirected tie is there in both directions.
        """
        import numpy as np

        return {
            name: np.frombuffer(bytearray(ties), np.int64).reshape(-1, 2)
            for name, _, ties in self._networks
        }

    @cached_property
    def networks(self) -> dict[str, NDArray[np.int64]]:
        """Each network as a matrix of 0 and 1. For a large one, use `edges`."""
        import numpy as np

        matrices = {name: np.zeros(shape, np.int64) for name, shape, _ in self._networks}
        for name, ties in self.edges.items():
            matrices[name][ties[:, 0], ties[:, 1]] = 1
        return matrices

    @cached_property
    def behaviors(self) -> dict[str, NDArray[np.float64]]:
        """Each actor's score on each behaviour."""
        import numpy as np

        return {name: np.frombuffer(bytearray(scores)) for name, scores in self._behaviors}


#: It gives a number, a sequence or array of numbers, or a dictionary or series of them.
Statistic: TypeAlias = Callable[[PeriodEnd], Any]


def as_statistics(
    own: Statistic | Mapping[str, Statistic] | None,
) -> tuple[list[str], Callable[[int, _End], list[tuple[str, float]]]]:
    """The names, and a function that gives the labelled values of any one of them."""
    if callable(own):
        own = {getattr(own, "__name__", "own").strip("<>"): own}
    own = {} if own is None else own
    if not isinstance(own, Mapping) or not all(map(callable, own.values())):
        raise TypeError("own: expected a function, or a dictionary of functions by name")
    named = [(str(name), function) for name, function in own.items()]

    def evaluate(statistic: int, fields: _End) -> list[tuple[str, float]]:
        name, function = named[statistic]
        values = function(PeriodEnd(fields))
        try:
            return [(str(label), float(value)) for label, value in _labelled(name, values)]
        except (TypeError, ValueError) as error:
            raise TypeError(f"the statistic `{name}` must give numbers: {error}") from None

    return [name for name, _ in named], evaluate


def _labelled(name: str, values: Any) -> list[tuple[object, Any]]:
    """A value without a label has its index."""
    import numpy as np

    if hasattr(values, "items"):
        return list(values.items())
    array = np.asarray(values)
    if array.ndim == 0:
        return [(name, array.item())]
    return [(", ".join(map(str, index)), value) for index, value in np.ndenumerate(array)]
