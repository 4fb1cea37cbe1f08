"""Written by `cargo xtask python-types` from the types of the Rust library."""

# fmt: off
# ruff: noqa: F401

from __future__ import annotations

from typing import Any, Literal, TypedDict

from tieflow._inputs import File, Time
from tieflow._result import Entries, Fields, Record, Rows

__all__: list[str] = []


class ConvertKeywords(TypedDict, total=False):
    columns: str | None
    date_format: str | None
    time_unit: Literal["microseconds", "milliseconds", "seconds", "minutes", "hours", "days", "weeks", "years"] | None
    id_case: Literal["keep", "ignore"] | None
    id_separator: str | None
    unknown_ids: Literal["keep", "drop"] | None
    min_duration: float | None
    force: bool | None
    threads: int | None
    out: File | None


class Conversion(Record):
    events: int | None
    files: list[str]
    nodes: int
    notes: list[str]
    times: list[float] | None
