import tomllib
from datetime import UTC, date, datetime

import pytest
import yaml
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from backstory.graph.domain.errors import RefusedError, UsageError
from backstory.ingest.notes import edit_header, parse, read_value
from backstory.ingest.settings import Settings

YAML = """---
# about
Review-Status:   "a # b"  # keep
date: 2025-3-1
tags:
  - a
  - b

# last
text: |
  one
---
status: body
"""
TOML = '+++\na = 1 # keep\nb = [\n  1,\n]\nc = """\nd = 1\n"""\n\n[extra]\na = 2\n+++\nbody'


@pytest.mark.parametrize(
    ("text", "set", "unset", "old", "new"),
    [
        (YAML, {"review_status": "done"}, [], '  "a # b"', "done"),
        (YAML, {"tags": ["x", "no"]}, [], "\n  - a\n  - b", ' [x, "no"]'),
        (YAML, {}, ["TAGS", "absent"], "tags:\n  - a\n  - b\n", ""),
        (YAML, {"due": date(2025, 4, 1)}, [], "  one\n", "  one\ndue: 2025-04-01\n"),
        (YAML, {"text": "a\nb"}, [], "|\n  one", '"a\\nb"'),
        (TOML, {"a": "x"}, [], "1 # keep", '"x" # keep'),
        (TOML, {}, ["b"], "b = [\n  1,\n]\n", ""),
        (TOML, {"d": True}, [], "[extra]", "d = true\n[extra]"),
        (TOML, {"extra": {"a": 3}}, [], "[extra]\na = 2", "extra = {a = 3}"),
        ("---\na: 1\nA: 2\n---", {"a": 3}, [], "1\nA: 2", "3"),
        ("---\n  a: 1\n---\n", {"b": 2}, [], "1\n", "1\n  b: 2\n"),
        ("---\n# why\na: 1\n---\n", {}, ["a"], "a: 1\n", ""),
        ("\ufeff---\r\na: 1\r\n---\r\nx\r\n", {"a": 2}, [], "1", "2"),
        ('---\na: "x\u2028y"\nb: 1\nc: 3\n---\n', {"b": 2}, [], "1", "2"),
        ("body", {"a": 1}, [], "body", "---\na: 1\n---\nbody"),
        ("body", {}, ["a"], "", ""),
    ],
)
def test_only_the_lines_named_change(text, set, unset, old, new):
    assert edit_header(text, set, unset) == text.replace(old, new)


@pytest.mark.parametrize("header", ["title: Plan: two\na: 1", "a: &x 1\nb: *x", "{a: 1, b: 2}"])
def test_an_edit_that_could_do_harm_is_refused(header):
    with pytest.raises(RefusedError):
        edit_header(f"---\n{header}\n---\n", {"a": 2}, [])


@pytest.mark.parametrize("fields", [{"?": 1}, {"a": float("nan")}, {"a": b"x"}, {"a": "\udc80"}, {"a": 2**64}])
def test_what_a_header_cannot_hold_is_a_usage_error(fields):
    with pytest.raises(UsageError):
        edit_header("", fields, [])


@pytest.mark.parametrize(
    ("text", "value"),
    [("0.8", 0.8), ("3", 3), ("true", True), ("[a, 1]", ["a", 1]), ("[]", []), ("2025-03-01", date(2025, 3, 1)),
     ("[[[a]], [[b]]]", ["[[a]]", "[[b]]"]),
     *((text, text) for text in ["[[b]]", "[[a]], [[b]]", "007", "no", "", "null", "a: b", "x # y", "[a] b [c]"])],
)  # fmt: skip
def test_read_value(text, value):
    assert repr(read_value(text)) == repr(value)


def test_a_decimal_keeps_its_digits():
    text = edit_header("", {"causal_chain_id": read_value("1.10"), "price": read_value("1.50")}, [])
    assert parse("n.md", text, Settings()).frontmatter == {"causal_chain_id": "1.10", "price": 1.5}


@pytest.mark.parametrize("text", [YAML, TOML])
def test_dates_read_back_typed(text):
    fields = {"x": date(2025, 3, 1), "y": datetime(2025, 3, 1, 9, tzinfo=UTC), "z": "2025-03-01"}
    assert fields.items() <= parse("n.md", edit_header(text, fields, []), Settings()).attrs.items()


texts = (
    st.text(max_size=8) | st.text("[]{}#:,-'\"\n 01.eano", max_size=8) | st.sampled_from(["no", "1:30", "null", "<<"])
)
values = st.recursive(
    texts | st.booleans() | st.integers(-(2**63), 2**63 - 1) | st.floats(allow_nan=False, allow_infinity=False),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=6,
)


@seed(1)
@settings(max_examples=400, deadline=None)
@given(st.sampled_from([YAML, TOML, "body"]), st.sampled_from(["a", "text", "New key", "on"]), values)
def test_any_value_reads_back_here_and_in_other_tools(text, key, value):
    before = parse("n.md", text, Settings())
    after = parse("n.md", edit_header(text, {key: value}, []), Settings())
    assert (after.frontmatter, after.body) == (before.frontmatter | {key: value}, before.body)
    load = tomllib.loads if text is TOML else yaml.safe_load
    assert load(after.header[4:-4])[key] == value
