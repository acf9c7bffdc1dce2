import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import note

from backstory import UsageError
from backstory.graph.text.periods import Calendar
from backstory.graph.view.criteria import parse_where

FILES = {
    "projects/Big One/a.md": note(
        date="2025-03-31T23:30:00-05:00", tags="x/y", entity="Born Free", n=10, status="Final"
    ),
    "projects/two/b.md": note(
        "Born free, they say.", date="2025-04-01", tags="x", n=9.5, due="2025-06-01", who="[Al, Bo]"
    ),
    "projects/two2/c.md": note(
        "Born freely.", date="2024-12-31", tags="xy", episode_id="e1", status="draft", ok="true"
    ),
    "d.md": note(causal_chain_id="[k, l]", n='"11"'),
    "s.md": note(date="2025-09-01", summarizes_range="2025-01/2025-02", state_snapshot="yes"),
}
CASES = [
    ({}, "sbac d"),
    ({"project": "big one"}, "a"),
    ({"project": ["two", "Big One"], "tag": "x"}, "ab"),
    ({"tag": "x/y"}, "a"),
    ({"entity": "BORN FREE"}, "a"),
    ({"entity": "born-free", "mentions": True}, "ab"),
    ({"chain": "l"}, "d"),
    ({"episode": "e1"}, "c"),
    ({"folder": "projects/two"}, "b"),
    ({"folder": ["./projects/two/", "projects"]}, "abc"),
    ({"until": "2025-03-31"}, "ac"),
    ({"since": "2025-04", "until": "2025-04"}, "b"),
    ({"since": "2025-04-01T04:00Z", "until": "2025-04-01T05:00Z"}, "a"),
    ({"snapshots": True}, "s"),
    ({"summaries": True, "since": "2025-02-28", "until": "2025-03"}, "s"),
    ({"summaries": True, "since": "2025-03"}, ""),
    ({"changed_since": "2026-02"}, "d"),
    ({"changed_since": "2026-02", "as_of": "2026-01"}, ""),
    ({"where": "status"}, "ac"),
    ({"where": "Status = final"}, "a"),
    ({"where": "status!=Final"}, "c"),
    ({"where": "status~RAF"}, "c"),
    ({"where": "n>=10"}, "ad"),
    ({"where": ["n>9", "n<10"]}, "b"),
    ({"where": "n=11"}, "d"),
    ({"where": "due=2025-06"}, "b"),
    ({"where": "due>2025-06"}, ""),
    ({"where": "who=bo"}, "b"),
    ({"where": "who!=bo"}, ""),
    ({"where": "ok=true"}, "c"),
    ({"where": "ok>=15"}, ""),
]


def test_each_filter_selects_the_same_notes_for_lists_and_for_search(notes):
    notes.index(FILES | {"d.md": "draft"}, "2026-01-01")
    notes.index(FILES, "2026-02-01", embed=True)
    for filters, expected in CASES:
        for found in (notes.graph.list_notes(**filters).notes, notes.graph.search("anything", **filters).results):
            assert sorted(ref.path[-4] for ref in found) == sorted(expected.replace(" ", "")), filters


@pytest.mark.parametrize(
    ("when", "expected"),
    [
        ({}, "cd"),
        ({"as_of": "2026-01"}, "abe"),
        ({"all_time": True}, "abcde"),
        ({"all_time": True, "as_of": "2026-01"}, "abe"),
    ],
)
def test_a_text_filter_tests_each_layer_by_its_own_header(notes, when, expected):
    draft, final = note("Word", status="Draft"), note("Word", status="Final")
    notes.index(
        {"a.md": draft, "b.md": note("Word b", status="draft"), "c.md": final, "e.md": f"{draft}e"}, "2026-01-01"
    )
    later = {"a.md": final, "b.md": None, "c.md": f"{draft}c", "d.md": note("Word other", status="[New, Draft]")}
    notes.index(later | {"e.md": "Word"}, "2026-02-01")
    for where in ("status=draft", "status~RAF"):
        found = notes.graph.search("word", mode="keyword", where=where, **when).results
        assert sorted(hit.path[0] for hit in found) == list(expected)


def test_order_paging_and_groups(notes):
    notes.index(FILES)

    def listed(**options):
        return "".join(ref.path[-4] for ref in notes.graph.list_notes(**options).notes)

    assert (listed(), listed(order="date-asc"), listed(order="path", offset=1, limit=2)) == ("sabcd", "cbasd", "ab")
    for order in ("date", "date-asc", "path"):
        assert listed(order=order, offset=1, limit=3, changed_since="2000") == listed(order=order)[1:4]
    projects = notes.graph.list_projects(since="2025").groups
    assert [(p.slug, p.name, p.notes, str(p.first)) for p in projects] == [
        ("big-one", "Big One", 1, "2025-03-31"),
        ("two", "two", 1, "2025-04-01"),
    ]
    assert [period.label for period in notes.graph.timeline().periods] == [
        "2024-12",
        "2025-03",
        "2025-04",
        "2025-09",
        "undated",
    ]
    assert notes.graph.timeline(by="week").periods[0].label == "2025-W01"
    assert [period.label for period in notes.graph.timeline(by="episode").periods] == ["e1", "no episode"]


@pytest.mark.parametrize(
    "filters",
    [
        {"since": "yesterdy"},
        {"since": "2025", "until": "2024"},
        {"as_of": "soon"},
        {"where": "=1"},
        {"projct": "x"},
        {"limit": 0},
    ],
)
def test_a_bad_filter_is_a_usage_error(demo, filters):
    with pytest.raises(UsageError):
        demo.graph.list_notes(**filters)


@pytest.mark.parametrize(
    ("filters", "said"),
    [
        ({"project": "trackin"}, "There is no project 'trackin'. Nearest: tracking, billing."),
        ({"folder": "idea/x"}, "There is no folder 'idea/x/'. Nearest: projects/"),
        ({"where": "stauts=x"}, "No note has a field 'stauts'"),
        ({"where": "confidence>1"}, "The commonest values of confidence are '0.8'"),
        ({"offset": 99}, "`offset=99` is past the last of "),
    ],
)
def test_an_empty_list_says_why(demo, filters, said):
    assert said in demo.graph.list_notes(**filters).notices[-1]


@given(st.text(st.sampled_from("ab1 =<>!~'\"-.e9") | st.characters(), max_size=30))
def test_where_is_understood_or_refused(text):
    try:
        test = parse_where(text, Calendar())
    except UsageError as error:
        assert "`where`" in str(error)
    else:
        assert test["key"] != "attr_"
        assert test["op"] in ("", "=", "!=", "<", "<=", ">", ">=", "~")


def test_mentions_finds_any_script_and_names_that_are_common_words(notes):
    notes.index({"hindi.md": "यह भारत है", "longer.md": "भारतीय", "it.md": "Ask IT first.", "other.md": "Leave it."})
    for entity, found in {"भारत": ["hindi.md"], "IT": ["it.md"]}.items():
        assert [ref.path for ref in notes.graph.list_notes(entity=entity, mentions=True).notes] == found
