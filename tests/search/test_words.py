from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from backstory.graph.search.dates import named_dates
from backstory.graph.search.query import parse
from backstory.graph.search.snippets import LENGTH, snippet
from backstory.graph.text.periods import Calendar
from backstory.graph.text.words import fold


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Müller Mu\u0308ller STRAßE Łódź", "muller muller strasse lodz"),
        ("gas_limit Range.Value cause/fix", "gas limit range value cause fix"),
        ("C++17, C# and C; count++ page#top", "cplusplus 17 csharp and c count page top"),
        ("换数据库。ok", "换 数 据 库 ok"),
        ("ＡＢ ﬁle co\u00adoperate — 🚀", "ab file cooperate 🚀"),
        ("हिन्दी Привет", "हिन्दी привет"),
    ],
)
def test_fold(text, words):
    assert fold(text) == words


@pytest.mark.parametrize(
    ("text", "terms", "phrases"),
    [
        ("What didn't Sam's team ship?", ["sam", "team", "ship"], []),
        ("who funds the WHO", ["who", "funds", "who"], []),
        ("the who", ["who"], []),
        ('“Gas-limit” and "open', ["gas", "limit", "open"], ["gas limit"]),
        ('a 5" or 3" disk', ["5", "3", "disk"], []),
    ],
)
def test_parse(text, terms, phrases):
    query = parse(text)
    assert (query.terms, query.phrases) == (terms, phrases)


@pytest.mark.parametrize(
    ("text", "inside", "outside"),
    [
        ("on 3 March, 2025?", "2025-03-03", "2025-03-20"),
        ("on March 3rd 2025", "2025-03-03", "2025-02-26"),
        ("the 2025-03-03 outage", "2025-03-03", "2024-03-03"),
        ("plans of Sept 2025", "2025-09-30", "2025-08-20"),
        ("Q1 2025 goals", "2025-02-14", "2025-05-01"),
        ("what broke in May", "2019-05-10", "2019-07-01"),
        ("on 29 Feb", "2024-02-29", "2024-04-01"),
    ],
)
def test_dates_in_a_query(text, inside, outside):
    [named] = named_dates(text, Calendar())
    assert (named.nearness(date.fromisoformat(inside)), named.nearness(date.fromisoformat(outside))) == (1, 0)


@pytest.mark.parametrize("text", ["Office 2019", "we may march", "EIP-2025", "06/08/2017", "31 February 2025"])
def test_what_is_no_date(text):
    assert named_dates(text, Calendar()) == []


def test_a_snippet_is_where_most_words_are():
    text = "Kafka. " + "Filler words. " * 60 + "Then Müller replayed the Kafka topics. " + "More filler. " * 60
    assert "Müller replayed the Kafka topics." in snippet(text, parse("muller replaying kafka topic"))


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text(), st.text(), st.integers(0, 900))
def test_a_snippet_is_verbatim_and_short(text, query, padding):
    text = "pad " * padding + text + query
    shown = snippet(text, parse(query))
    assert shown in text
    assert len(shown) <= LENGTH
