"""The JSON of a result as objects."""

from __future__ import annotations

import json
import keyword
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from types import UnionType
from typing import (
    TYPE_CHECKING,
    Any,
    ClassVar,
    TypeVar,
    Union,
    get_args,
    get_origin,
    get_type_hints,
)

if TYPE_CHECKING:
    import pandas as pd


def attribute(key: str) -> str:
    """A name that is a Python keyword gains a `_`."""
    return key + "_" * keyword.iskeyword(key)


class Record:
    """A JSON object whose fields are attributes.

    The annotations of a subclass give its fields their types. If the JSON leaves out a field
    that is annotated, it is `None`, or empty if it is a list. A field gets its type when it is
    first read, as a result may have millions.
    """

    def __init__(self, fields: dict[str, Any]) -> None:
        self._fields = fields

    def __getitem__(self, key: str) -> Any:
        """A field by its name in the JSON."""
        kind: type = type(self)
        name, known = attribute(key), vars(self)
        if name not in known:
            is_keyword = name not in self._fields and attribute(name[:-1]) == name
            key = name[:-1] if is_keyword else name
            convert = _field_converters(kind).get(name)
            if convert is None:
                known[name] = _convert_any(self._fields[key])
            else:
                known[name] = convert(self._fields.get(key))
        return known[name]

    # A type checker would otherwise accept any name.
    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            # Copying asks for attributes before there are any fields.
            if name != "_fields":
                with suppress(KeyError):
                    return self[name]
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")

    def __dir__(self) -> list[str]:
        kind: type = type(self)
        return [*{*super().__dir__(), *_field_types(kind), *map(attribute, self)}]

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Record) and self._fields == other._fields

    def __repr__(self) -> str:
        fields = ", ".join(f"{key}={self[key]!r}" for key in self)
        return f"{type(self).__name__}({fields})"

    def to_dict(self) -> dict[str, Any]:
        """The fields as plain lists and dictionaries."""
        fields: dict[str, Any] = json.loads(json.dumps(self._fields))
        return fields


class Fields(Record):
    """A record that may have fields beside those that are annotated."""

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...


V = TypeVar("V")


class Entries(dict[str, V]):
    """A dictionary whose keys are attributes too."""

    def __getattr__(self, name: str) -> V:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None


R = TypeVar("R", bound=Record)


class Rows(list[R]):
    """A list of records."""

    def to_frame(self) -> pd.DataFrame:
        """A row for each record. Nested fields become columns such as `friendliness.mean`."""
        import pandas as pd

        return pd.json_normalize([record.to_dict() for record in self])

    def _repr_html_(self) -> str:
        return self.to_frame().to_html(notebook=True)


@cache
def _field_types(record: type) -> dict[str, Any]:
    hints = get_type_hints(record)
    return {name: hint for name, hint in hints.items() if not name.startswith("_")}


def _takes(hint: Any, value: dict[str, Any] | list[Any]) -> bool:
    """Whether a value is of this one among the alternatives of a field."""
    if isinstance(value, list):
        return get_origin(hint) in (list, Rows)
    is_record = isinstance(hint, type) and issubclass(hint, Record)
    fields = {*map(attribute, value)}
    if is_record and issubclass(hint, Fields) and len(fields) > 1:
        # It has more fields than it declares, but a part that failed has no others.
        return bool(fields & {*_field_types(hint)} - {"not_estimable"})
    return get_origin(hint) is Entries or (is_record and fields <= {*_field_types(hint)})


@cache
def _field_converters(record: type) -> dict[str, Callable[[Any], Any]]:
    return {name: _converter(hint) for name, hint in _field_types(record).items()}


def _convert_any(value: Any) -> Any:
    return Fields(value) if isinstance(value, dict) else value


@cache
def _converter(hint: Any) -> Callable[[Any], Any]:
    """What gives a value its type. A result may have millions, so the hint is read only once."""
    container, arguments = get_origin(hint), get_args(hint)

    def of_union(value: Any) -> Any:
        if not isinstance(value, (dict, list)):
            return value
        return _converter(next((own for own in arguments if _takes(own, value)), Any))(value)

    if container in (UnionType, Union):
        return of_union
    if container is Entries:
        if arguments[0] in (int, float, str):
            return Entries
        of_entry = _converter(arguments[0])
        return lambda value: Entries({key: of_entry(item) for key, item in value.items()})
    if container in (list, Rows):
        of_item = _converter(arguments[0])
        return lambda value: container(map(of_item, value or ()))
    if hint is Any:
        return _convert_any
    return lambda value: hint(value) if isinstance(value, dict) else value


@dataclass(frozen=True)
class Report:
    """A result in each of its written forms."""

    json: str
    text: str
    html: str
    #: By the extension of a format, each table.
    tables: dict[str, list[str]]


class Result(Record):
    """What a command gives: the fields of its JSON, and its report."""

    #: The field with the main table, if there is one.
    _rows: ClassVar[str | None] = None

    def __init__(self, report: Report) -> None:
        super().__init__(json.loads(report.json))
        self._report = report

    def __repr__(self) -> str:
        return self._report.text or super().__repr__()

    def _repr_html_(self) -> str | None:
        return self._report.html or None

    def to_frame(self) -> pd.DataFrame:
        """The main table, or else the result as one row. Any list of records has this too."""
        rows: Rows[Record] = self[self._rows] if self._rows else Rows([self])
        return rows.to_frame()

    def to_json(self) -> str:
        """The JSON that the command prints."""
        return self._report.json

    def to_latex(self) -> str:
        """The tables of the report, for the package booktabs."""
        return "\n".join(self._report.tables["tex"])

    def to_markdown(self) -> str:
        """The tables of the report."""
        return "\n".join(self._report.tables["md"])
