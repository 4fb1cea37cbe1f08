"""Circle Link measures of contact data."""

from __future__ import annotations

from typing import Unpack

from tieflow._call import call, documented
from tieflow._inputs import Events, as_events
from tieflow._native import Call
from tieflow._result import Result
from tieflow._types import circle as types
from tieflow._types.circle import *


class Circle(Result, types.Whole):
    """The measures of one window."""


class Daily(Result, types.Daily):
    """The measures of each day."""

    _rows = "days"


@documented("circle")
def circle(contacts: Events, **keywords: Unpack[types.CircleKeywords]) -> Circle:
    """Analyses the contacts as a whole. `circle_by_day` has the keywords for days."""
    if daily := {"by_day", "predict", "day_start"}.intersection(keywords):
        raise TypeError(f"call circle_by_day() in place of circle({min(daily)}=...)")
    given = as_events("contacts", contacts)
    return call("circle", Circle, keywords, Call.circle, given)


@documented("circle by day")
def circle_by_day(contacts: Events, **keywords: Unpack[types.ByDayKeywords]) -> Daily:
    """Analyses each day apart."""
    given = as_events("contacts", contacts)
    return call("circle by day", Daily, keywords, Call.circle_by_day, given)
