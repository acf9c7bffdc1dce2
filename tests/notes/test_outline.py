from hypothesis import given
from hypothesis import strategies as st

from backstory.graph.search.query import parse
from backstory.graph.search.snippets import headed_snippet
from backstory.graph.text.outline import Outline
from backstory.ingest.notes.chunks import split

HEADINGS = ["## {}", "### {} ##", "{}\n---", "{}\n==="]
MARKUP = "# > - 1. | ``` ` $ %% <!-- --> [a] [a]: (b) [[c]] Text. e.g. é 数 。 🟢 *"
pieces = st.sampled_from([*MARKUP.split(), " ", "\n", "\n\n"])


def test_sentences():
    text = (
        "# Plan\n\nWe sail, e.g. on v1.2 of [it. Now](a.md). Why?\nTides turn.\n\n- One\n- Two\n\n```\nCode. More.\n```"
    )
    said = [sentence.text for sentence in Outline(text).sentences()]
    assert said == ["We sail, e.g. on v1.2 of [it. Now](a.md).", "Why?", "Tides turn.", "One", "Two"]


def test_a_sentence_has_the_links_that_it_uses():
    outline = Outline("Café [first][a]. Then [[b]] and [a].\n\n[a]: a.md\n")
    used = [[link.address for link in outline.links_in(sentence)] for sentence in outline.sentences()]
    assert used == [["a.md"], ["b", "a.md"]]


@given(st.lists(pieces, max_size=40).map("".join))
def test_offsets_are_true_of_any_text(text):
    outline = Outline(text)
    sentences = list(outline.sentences())
    assert all(text[sentence.start : sentence.end] == sentence.text for sentence in sentences)
    assert all(outline.sentence_at(sentence.start) == sentence for sentence in sentences)
    assert [section.start for section in outline.sections] == sorted(section.start for section in outline.sections)


@given(st.lists(st.tuples(st.sampled_from(HEADINGS), st.integers(1, 120), st.booleans()), min_size=1, max_size=8))
def test_each_snippet_stands_under_its_own_heading(sections):
    text = "".join(
        f"{form.format(f'Part {n}')}\n\n"
        + "```\n## Not this\n```\n\n" * fenced
        + f"Only word{n}x is here. " * length
        + "\n\n"
        for n, (form, length, fenced) in enumerate(sections)
    )
    chunks = split(Outline(text))
    for n in range(len(sections)):
        holding = [chunk for chunk in chunks if f"word{n}x" in chunk.text]
        assert holding
        for chunk in holding:
            snippet, heading = headed_snippet(chunk.text, chunk.heading, chunk.sections, parse(f"word{n}x"))
            assert (heading, f"word{n}x" in snippet) == (f"Part {n}", True)
            assert snippet.count("word") == snippet.count(f"word{n}x") or snippet.endswith("word")
