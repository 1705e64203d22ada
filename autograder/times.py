"""Times as people and systems write them, with zones that may be unclear."""

import re
from datetime import date, datetime, time, timedelta
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from dateutil import parser

ZONE_NAME = re.compile(r"\b[A-Z][a-z]+(?:/[A-Za-z_+-]+)+$|(?<![A-Za-z])(?![AP]M\b)[A-Z]{3,5}\b(?=(?: \d{4})?$)")


def read_time(text: str) -> tuple[datetime, list[timedelta]]:
    """The time on the clock, and each offset from UTC that its zone may mean: none if it names no zone."""
    text = re.sub(r"\b(?:UTC|GMT)\s*(?=[+-]\d)", "", " ".join(text.strip("\"' \t\r\n\ufeff").split()))
    zone = ZONE_NAME.search(text)
    text = text.replace(zone[0], "") if zone else text
    day_first = not re.match(r"\d{4}", text)
    moment = parser.parse(text, default=datetime(2000, 1, 1), dayfirst=False)
    if moment != parser.parse(text, default=datetime(2004, 3, 2), dayfirst=day_first):
        raise ValueError("The date is incomplete, or its day and month could be swapped.")
    clock = moment.replace(tzinfo=None)
    if (offset := moment.utcoffset()) is not None:
        return clock, [offset]
    if zone is None:
        return clock, []
    return clock, offsets_of(zone[0], clock)


def offsets_of(zone: str, clock: datetime) -> list[timedelta]:
    """A place has two in the hour that repeats in autumn. An abbreviation such as CST may have several."""
    if "/" in zone and zone in _zones():
        return sorted({_zones()[zone].utcoffset(clock.replace(fold=fold)) or timedelta() for fold in (0, 1)})
    if zone in ("UTC", "GMT"):
        return [timedelta()]
    if zone not in _abbreviations(clock.year):
        raise ValueError(f"No time zone is called {zone}.")
    return sorted(_abbreviations(clock.year)[zone])


@cache
def _zones() -> dict[str, ZoneInfo]:
    return {name: ZoneInfo(name) for name in available_timezones()}


@cache
def _abbreviations(year: int) -> dict[str, set[timedelta]]:
    found: dict[str, set[timedelta]] = {}
    for zone in _zones().values():
        for month in (1, 7):
            moment = datetime.combine(date(year, month, 15), time(), zone)
            found.setdefault(moment.tzname() or "", set()).add(moment.utcoffset() or timedelta())
    return found
