from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from backstory.graph.text.periods import parse_bound, parse_period

AUCKLAND = ZoneInfo("Pacific/Auckland")
TICK = timedelta(microseconds=1)


@pytest.mark.parametrize(
    "text",
    [
        *("2025-3-1", "2025/03/01", "2025.03.01", "20250301", "[[2025-03-01]]"),
        *("1740821880", "1740821880000", "202503010938"),
        *("1 March 2025", "Mar 1, 2025", "Saturday, March 1st, 2025", "1st of March 2025", "01-Mar-2025"),
        *("2025-03-01 09:38", "2025-03-01T23:30:00-05:00", "Sat, 01 Mar 2025 09:38:00 GMT", "20250301T093800Z"),
        *("March 1, 2025 at 9:38 PM", "2025-03-01 09:38:00 +0100", "[[2025-03-01]] 09:38", "2025年3月1日"),
        *("Sat Mar 01 2025 00:38:00 GMT+0100 (CET)", "2025-03-01 Sat", "2025\u201103\u201101", "２０２５-０３-０１"),
    ],
)
def test_spellings_of_one_day(text):
    period = parse_period(text, UTC)
    assert period.first_day == period.last_day == date(2025, 3, 1)


@pytest.mark.parametrize(
    ("text", "start", "after"),
    [
        ("2024", "2024-01-01", "2025-01-01"),
        ("2024-02", "2024-02-01", "2024-03-01"),
        ("Sept 2024", "2024-09-01", "2024-10-01"),
        ("2024-Q4", "2024-10-01", "2025-01-01"),
        ("Q1 2024", "2024-01-01", "2024-04-01"),
        ("2025-W01", "2024-12-30", "2025-01-06"),
        ("25/03/2025", "2025-03-25", "2025-03-26"),
        ("03/25/2025", "2025-03-25", "2025-03-26"),
        ("6/6/2025", "2025-06-06", "2025-06-07"),
        ("2025-03-01 12:05 am", "2025-03-01T00:05", "2025-03-01T00:06"),
        ("2025-03-31T23:30:00-05:00", "2025-04-01T04:30", "2025-04-01T04:30:01"),
        ("2025-03-01T09:38:01.000002Z", "2025-03-01T09:38:01.000002", "2025-03-01T09:38:01.000003"),
    ],
)
def test_a_period_covers_all_that_was_typed(text, start, after):
    period = parse_period(text, UTC)
    assert period.start == datetime.fromisoformat(start).replace(tzinfo=UTC)
    assert period.end + TICK == datetime.fromisoformat(after).replace(tzinfo=UTC)
    assert period.timed == ("T" in start)


def test_the_zone_applies_only_where_no_offset_is_written():
    assert parse_period("2025-03-01", AUCKLAND).start == datetime(2025, 2, 28, 11, tzinfo=UTC)
    assert parse_period("2025-03-01 00:00Z", AUCKLAND).start == datetime(2025, 3, 1, tzinfo=UTC)
    assert parse_period("2025-03-01 09:38", AUCKLAND).text == "2025-03-01T09:38:00+13:00"


@pytest.mark.parametrize(
    ("zone", "day"),
    [
        ("America/Sao_Paulo", date(2018, 2, 17)),
        ("America/Sao_Paulo", date(2018, 11, 3)),
        ("America/Nuuk", date(2025, 3, 29)),
        ("America/Havana", date(2024, 11, 2)),
    ],
)
def test_days_meet_where_clocks_change_at_midnight(zone, day):
    first, second = (parse_period(str(day + timedelta(days)), ZoneInfo(zone)) for days in (0, 1))
    assert first.end + TICK == second.start


def test_date_order_settles_an_ambiguous_date():
    assert parse_period("06/08/2017", UTC, "month-first").first_day == date(2017, 6, 8)
    assert parse_period("06/08/2017", UTC, "day-first").first_day == date(2017, 8, 6)
    with pytest.raises(ValueError, match="date_order"):
        parse_period("06/08/2017", UTC)


@pytest.mark.parametrize(
    "text",
    ["", "soon", "yyyy-mm-dd", "2025-02-30", "March", "1 March", "09:38", "1/3/25", "12", "2025-13", "2025-03 09:00",
     "2025-03-01 25:00", "2025-03-01 09:00 CST", "202503011", "0000", "today", "Marx 1, 2025", "2025-03-01 maybe"],
)  # fmt: skip
def test_nothing_is_guessed(text):
    with pytest.raises(ValueError, match="; "):
        parse_period(text, UTC)


def test_bounds_relative_to_now():
    now = datetime(2025, 3, 1, 20, tzinfo=UTC)
    ago = {"now": 0, "30m": 0.5, "24h": 24, "7d": 168, "2w": 336}
    for text, hours in ago.items():
        bound = parse_bound(text, AUCKLAND, None, now)
        assert (bound.start, bound.end, bound.timed) == (now - timedelta(hours=hours),) * 2 + (True,)
    assert parse_bound("Today", AUCKLAND, None, now) == parse_period("2025-03-02", AUCKLAND)
    assert parse_bound("yesterday", UTC, None, now) == parse_period("2025-02-28", UTC)
    for text in ("yesterdy", "999999999w"):
        with pytest.raises(ValueError, match=text):
            parse_bound(text, UTC, None, now)


@seed(1)
@given(st.datetimes(datetime(1980, 1, 1), datetime(2200, 1, 1), timezones=st.just(AUCKLAND)))  # noqa: DTZ001
def test_an_iso_time_reads_back(moment):
    period = parse_period(moment.isoformat(timespec="microseconds"), UTC)
    assert (period.start, period.end, period.first_day) == (moment.astimezone(UTC),) * 2 + (moment.date(),)


SIGNS = [*"-/.:TZ+QW, ٣²", "[[", "]]"]
PIECES = ["0", "1", "03", "12", "31", "99", "0001", "2025", "9999", "pm", "mar", *SIGNS]


@seed(1)
@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_is_a_period_or_an_explained_error(text):
    try:
        period = parse_period(text, AUCKLAND)
    except ValueError as error:
        assert str(error).startswith(repr(text))
    else:
        assert period.start <= period.end
        assert period.start.tzinfo is period.end.tzinfo is UTC
