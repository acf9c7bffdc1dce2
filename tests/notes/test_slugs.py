import unicodedata

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from backstory.graph.text.slugs import field_key, slug, tag_slug


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Born Free", "born-free"),
        (" --a__b!! ", "a-b"),
        ("東京", "東京"),
        ("हिन्दी भाषा", "हिन्दी-भाषा"),
        ("Müller", "müller"),
        ("C++", "c++"),
        ("C#", "c#"),
        ("C# guild", "c#-guild"),
        ("a+b", "a-b"),
        ("#a", "a"),
        ("❤️ love", "love"),
        ("1.10", "1-10"),
        ("?!", ""),
    ],
)
def test_slug(name, expected):
    assert slug(name) == expected


def test_tags_keep_their_slashes():
    assert tag_slug("#Area//Deep Work/") == "area/deep-work"


def test_field_keys():
    assert [*map(field_key, ["Causal-Chain-ID", "ms.date", "episode id"])] == [
        "causal_chain_id",
        "ms_date",
        "episode_id",
    ]


def test_long_names_are_cut_but_stay_distinct():
    first, second = slug("x" * 300 + "a"), slug("x" * 300 + "b")
    assert len(first) == 200
    assert first != second


@seed(1)
@given(st.text(max_size=20), st.integers(1, 40), st.sampled_from([slug, tag_slug, field_key]))
def test_a_slug_is_short_its_own_slug_and_blind_to_composition(piece, times, make):
    name = piece * times
    made = make(name)
    assert len(made) <= 200
    assert make(made) == made == make(unicodedata.normalize("NFD", name))
