import pytest
from growth import is_linear
from hypothesis import given, settings
from hypothesis import strategies as st

from backstory.graph.text.outline import Outline
from backstory.ingest.notes.chunks import LONGEST, Piece, passage, split

FRAGMENTS = [
    "\n",
    "\n\n",
    "# Head\n",
    "## Sub\n",
    "```\n",
    "word " * 90,
    "x-" * 350,
    "One. ",
    "東京。" * 120,
    " " * 600,
]


def pieces_of(body):
    return split(Outline(body))


def section(number, sentences=12):
    return f"## Part {number}\n\n" + " ".join(f"Sentence {n} of part {number} is here." for n in range(sentences))


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=30).map("".join))
def test_pieces_are_verbatim_bounded_and_lose_only_space(body):
    pieces = pieces_of(body)
    assert pieces
    assert all(piece.text in body and len(piece.text) <= LONGEST for piece in pieces)
    assert "".join("".join(piece.text for piece in pieces).split()) == "".join(body.split())


def test_a_blank_body_has_one_piece():
    assert pieces_of(" \n") == [Piece(None, "")]


def test_a_piece_has_the_heading_it_starts_under():
    body = f"{'Intro. ' * 90}\n\n## Using C# ##\n\n{'Text. ' * 250}"
    assert [piece.heading for piece in pieces_of(body)] == [None, "Using C#", "Using C#"]


def test_a_comment_in_a_fence_is_no_heading():
    body = "# Real\n\n````sh\n```\n" + "# comment\nls -l\n" * 200 + "````\n"
    assert {piece.heading for piece in pieces_of(body)} == {"Real"}


def test_a_heading_is_never_left_at_the_end_of_a_piece():
    first, second = pieces_of(f"{'Intro. ' * 100}\n\n## Outer\n\n### Inner\n\n{'Text. ' * 100}")
    assert first.text.endswith("Intro.")
    assert second.text.startswith("## Outer")


def test_an_edit_disturbs_few_pieces():
    sections = [section(number, 8 + number * 7 % 50) for number in range(40)]
    before = pieces_of("\n\n".join(sections))
    sections[3] += " A new thought." * 20
    assert len(set(pieces_of("\n\n".join(sections))) - set(before)) <= 3 < len(before) / 10


@pytest.mark.parametrize("unit", ["a", " ", "# h\n", "```\n", "](", "<a ", "-", "f", "\n"])
def test_repetitive_text_takes_linear_time(unit):
    assert is_linear(
        lambda text: [passage("T", piece.heading, piece.text) for piece in pieces_of(text + ".")], unit, 500_000
    )


def test_a_passage_is_plain_text_after_the_title():
    text = f"See **the** [plan](../a/plan.md), <b>`gas_limit`</b> | 0x{'ab' * 20} https://example.org/x"
    assert passage("Fees", "Why", text) == "Fees: Why\nSee the plan , gas limit"


def test_a_passage_says_its_title_once():
    assert passage("Fees", "Fees", "# Fees\n\nThey rose.") == "Fees They rose."
    assert passage("Fees", None, "") == "Fees"
