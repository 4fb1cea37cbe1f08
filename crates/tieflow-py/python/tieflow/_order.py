"""Rows without ids are matched by position. These checks refuse them where that is in doubt."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import Any

import pandas as pd

from tieflow._sheets import has_labels
from tieflow.errors import DataError


def _is_counted(index: pd.Index[Any]) -> bool:
    return index.equals(pd.RangeIndex(len(index)))


def _texts(labels: Iterable[object]) -> set[str]:
    return set(map(str, labels))


def _is_reordered(ids: pd.Index[Any], index: pd.Index[Any]) -> bool:
    return _texts(ids) == _texts(index) and list(map(str, ids)) != list(map(str, index))


class Order:
    """What the data of one group say of the order of its actors, or of its second modes."""

    def __init__(self, key: str, id_column: str) -> None:
        #: The headers of ids, in order of preference.
        self.id_headers = (id_column.lower(), "id")
        #: That of the table which settles the order, and whether the model has it.
        self.key, self.is_given = key, False
        #: The ids in that table and its row numbers, if it is in memory and has them.
        self.ids: pd.Index[Any] | None = None
        self.row_numbers: pd.Index[Any] | None = None
        #: The ids of each graph and labelled matrix.
        self.labelled: dict[str, pd.Index[Any]] = {}
        #: Arrays, which have no ids, and files on disk, which may have none.
        self.unlabelled: list[str] = []
        #: The indexes of matrices without ids.
        self.matrices: dict[str, pd.Index[Any]] = {}
        #: Tables of variables without a labelled index, and their columns that could be ids.
        self.tables: dict[str, pd.DataFrame] = {}

    def settle(self, name: str, frame: pd.DataFrame, was_array: bool) -> None:
        """Takes the table of `actors` or `nodes`."""
        self.row_numbers = None if was_array or has_labels(frame.index) else frame.index
        if headed := self._id_columns(frame):
            self.ids = pd.Index(frame.iloc[:, headed[0]])
        elif has_labels(frame.index):
            self.ids = frame.index.get_level_values(0)
        elif not frame.empty:
            self.ids = pd.Index(frame.iloc[:, 0])
            if _is_reordered(self.ids, frame.index) and not _is_counted(frame.index):
                raise DataError(
                    f"{name}: the index or the first column may be the ids; call one of them `id`"
                )

    def _id_columns(self, frame: pd.DataFrame) -> list[int]:
        names = [str(column).lower() for column in frame]
        return [names.index(header) for header in self.id_headers if header in names]

    def add_table(self, name: str, frame: pd.DataFrame, variables: Collection[object]) -> None:
        if not has_labels(frame.index) and not self._id_columns(frame):
            others = [frame.shape[1] > 1 and column not in variables for column in frame]
            self.tables[name] = frame.loc[:, others]

    def check(self) -> None:
        ids = self.ids if self.is_given else next(iter(self.labelled.values()), None)
        known = set() if ids is None else _texts(ids)
        tables = {
            name: frame.index
            for name, frame in self.tables.items()
            if not (known and any(known <= _texts(column) for _, column in frame.items()))
        }
        for name, index in (tables | self.matrices).items():
            self._check_index(name, index, is_table=name in tables)
        if not self.is_given:
            for name in [*tables, *self.matrices, *self.unlabelled][:1]:
                self._check_labels(name)

    def _check_index(self, name: str, index: pd.Index[Any], is_table: bool) -> None:
        """pandas would match rows by their index, so that and their position must agree."""
        rows, ids = self.row_numbers, self.ids
        is_aligned = rows is not None and index.equals(rows)
        if is_aligned and is_table:
            return
        may_be_ids = ids is not None and _is_reordered(ids, index)
        if may_be_ids or not (is_aligned or _is_counted(index)):
            raise DataError(
                f"{name}: the index may be ids or old row numbers; if it is the ids, name it, as"
                f' with `.rename_axis("id")`; if the rows are in the order of `{self.key}`, give'
                " an array"
            )
        if rows is not None and not is_aligned and not rows.is_monotonic_increasing:
            raise DataError(
                f"{name}: these rows have no ids, and the index of `{self.key}` shows that it is in"
                " another order; give the rows their ids"
            )

    def _check_labels(self, name: str) -> None:
        """A graph's order is that in which its nodes were met, and a cross table's is sorted."""
        for source, ids in self.labelled.items():
            if ids.dtype.kind not in "iuf" or not ids.is_monotonic_increasing:
                raise DataError(
                    f"{name}: rows with no ids may not be in the order of the nodes of {source};"
                    f" give `{self.key}`, in the order of any such rows"
                )
