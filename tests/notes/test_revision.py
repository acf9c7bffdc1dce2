from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from backstory import NotFoundError, RefusedError, UsageError
from backstory.graph.text.headings import find_section
from backstory.ingest.notes import parse
from backstory.ingest.notes.revision import Edit
from backstory.ingest.settings import Settings

READ = partial(parse, "a.md", settings=Settings())
IMAGE = f"![](data:image/png;base64,{'QUJD' * 100})"
PLAN = f"---\nstatus: draft\n---\n# Plan\n\n{IMAGE}\n\n"
PLAN += "## Risks\n\n- Rain\n\n### Small\nAnts.\n\n## Cost\n```\n# Risks\n```\n"


def applied(old, text, **how):
    return Edit(text=text, **how).apply(old, READ)


@pytest.mark.parametrize(
    ("text", "how", "was", "now"),
    [
        ("- Snow", {"section": "Risks"}, "- Rain\n\n### Small\nAnts.", "- Snow"),
        ("## Risks\n\n- Snow\n", {"section": "## risks"}, "- Rain\n\n### Small\nAnts.", "- Snow"),
        ("- Snow", {"section": "Risks", "append": True}, "- Rain", "- Rain\n- Snow"),
        ("### Big\nFire.", {"section": "Risks", "append": True}, "Ants.", "Ants.\n\n### Big\nFire."),
        ("", {"section": "Plan > Small"}, "Ants.\n", ""),
        ("Free.", {"section": "Cost"}, "```\n# Risks\n```", "Free."),
        ("Dangers", {"section": "Cost", "replace": "Risks"}, "```\n# Risks", "```\n# Dangers"),
        ("final", {"replace": "draft"}, "draft", "final"),
        ("", {"replace": "- Rain\r\n"}, "- Rain\n", ""),
    ],
)
def test_only_what_is_named_changes(text, how, was, now):
    assert applied(PLAN, text, **how) == PLAN.replace(was, now)


@pytest.mark.parametrize(
    ("old", "how", "error", "complaint"),
    [
        (PLAN, {"replace": "Hail"}, NotFoundError, "does not have"),
        (PLAN, {"replace": "-  rain"}, NotFoundError, "other spaces"),
        (PLAN, {"replace": "Risks"}, UsageError, "2 times"),
        ("aaa", {"replace": "aa"}, UsageError, "2 times"),
        (PLAN, {"replace": ""}, UsageError, "empty"),
        (PLAN, {"replace": "Rain", "append": True}, UsageError, "not both"),
        (PLAN, {"section": "Risk"}, NotFoundError, "'Plan', 'Risks', 'Small', 'Cost'"),
        (PLAN, {"section": ""}, NotFoundError, "no section"),
        ("# A\n## Notes\n# B\n## Notes\n", {"section": "Notes"}, UsageError, "'A > Notes' or 'B > Notes'"),
        ("> ## Said\n> So.\n\nMine.\n", {"section": "Said"}, RefusedError, "quotation"),
    ],
)
def test_an_edit_that_names_no_one_place_is_an_error(old, how, error, complaint):
    with pytest.raises(error, match=complaint):
        applied(old, "new", **how)


def test_an_edit_says_what_it_dropped():
    def losses(text, **how):
        edit = Edit(text=text, **how)
        return list(edit.losses(PLAN, edit.apply(PLAN, READ), READ))

    assert losses("---\na: 1\n---\nNew.") == [
        "The header no longer has status; a text with no header keeps the note's."
    ]
    assert losses("New.", section="Risks") == ["The section's subsections were replaced with it: Small."]
    assert losses("---\na: 1\n---\nNew.", unset=["Status"]) == losses("---\nStatus: 1\n---\n") == losses("New.") == []


HEADINGS = st.sampled_from(["## {}\n", "{}\n---\n", "## {} ##\n"])
TEXTS = st.sampled_from(["", "\n", "Café.\n\n", "\n- a\n- b\n\n", "```\n## S0\n```\n", f"{IMAGE}\n\n", "> ## Q\n\n"])


@settings(max_examples=150)
@given(st.lists(st.tuples(HEADINGS, TEXTS), min_size=1, max_size=4), st.data(), st.booleans())
def test_changing_a_section_leaves_the_others_as_they_were(sections, data, append):
    parts = [heading.format(f"S{number}") + text for number, (heading, text) in enumerate(sections)]
    chosen = data.draw(st.integers(0, len(parts) - 1))
    new = applied("".join(parts), "New.", section=f"S{chosen}", append=append)
    for number, part in enumerate(parts):
        found = find_section(new, f"S{number}")
        now = new[found.start : found.end]
        if number == chosen:
            assert new[found.text : found.end].split() == [*sections[number][1].split() * append, "New."]
        else:
            assert now == part
