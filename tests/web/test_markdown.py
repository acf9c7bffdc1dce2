"""Markdown as the trees that the page draws."""

import pytest
from growth import is_linear
from hypothesis import given
from hypothesis import strategies as st
from msgspec import json

from backstory.cli.web.markdown import DEEPEST, Element, elements, link_names, pieces


def tree(body):
    return [block for piece in pieces(body) for block in elements(piece)]


def walk(nodes, depth=1):
    for node in nodes:
        if isinstance(node, Element):
            yield node, depth
            yield from walk(node.children, depth + 1)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("One\ntwo <!-- no --><b>x</b>", [["p", ["One two ", ["strong", ["x"]]]]]),
        ("A Vec<T> </T>", [["p", ["A Vec<T> </T>"]]]),
        ("<script>a < b</script>", ["<script>a < b</script>"]),
        (
            "3. [x] a\n\n```\n a\n  b\n```",
            [["ol", [["li", ["☑ a"]]], {"start": 3}], ["pre", [["code", [" a\n  b\n"]]]]],
        ),
        ("Use <style> *here*", [["p", ["Use <style> ", ["em", ["here"]]]]]),
        ("![A cat](cat.png)", [["p", [["image", ["A cat"]]]]]),
        ("[x](javascript:window.close())", [["p", [["a", ["x"], {"names": ["javascript:window.close()", "x"]}]]]]),
        ("[x](#Why%20so)", [["p", [["a", ["x"], {"anchor": "Why so"}]]]]),
    ],
)
def test_markdown_becomes_harmless_elements(body, expected):
    assert json.decode(json.encode(tree(body)).replace(b",{}", b"")) == expected


@pytest.mark.parametrize(
    ("link", "name", "label"),
    [
        ("[[Café notes#Top|here]]", "Café notes", "here"),
        ("[[Node.js]]", "Node.js", "Node.js"),
        ("[[The label|dendron.topic]]", "dendron.topic", "The label"),
        ("[[docs|dendron://site/dendron.topic#top]]", "dendron.topic", "docs"),
        ("[here][1]\n\n[1]: ../a%20b.md#top", "../a b.md", "here"),
        ("https://example.org/a.", "https://example.org/a", "https://example.org/a"),
    ],
)
def test_a_link_keeps_its_label_and_the_names_that_it_may_mean(link, name, label):
    [paragraph] = tree(link)
    assert name in link_names([paragraph])
    assert paragraph.children[0].children == [label]


def test_a_list_is_one_piece_and_a_reflowed_paragraph_is_the_same():
    assert len(pieces("# A\n\n- a\n\n  b\n\n  > c\n\nEnd\n")) == 3
    assert tree("One two\nthree") == tree("One\ntwo   three")


@pytest.mark.parametrize("opening", ["<a ", "<!--", "<a x='>"])
def test_markup_left_open_takes_linear_time(opening):
    assert is_linear(lambda text: tree("<div>\n" + text), opening, 150_000)


PARTS = [
    "<a href='",
    "javascript:x",
    "' onclick='x'>",
    "<svg>",
    "<iframe src=x>",
    "<![",
    "<!",
    "<?",
    "<div>" * 30,
    "> " * 30,
]
PARTS += [
    "</p>",
    "<td colspan=9²>",
    "[[",
    "]]",
    "|",
    "\n\n",
    "<style>",
    "<img src=",
    "http://[",
    "&#0;",
    "`",
    "$",
    "<b/>",
]


@given(st.lists(st.sampled_from(PARTS) | st.text(max_size=3), max_size=15).map("".join))
def test_no_text_gives_an_element_that_could_run_or_fetch(body):
    for element, depth in walk(tree(body)):
        assert element.tag not in {"script", "style", "svg", "iframe", "img"} and depth <= DEEPEST + 1
        assert set(element.attributes) <= {"href", "names", "anchor", "place", "start", "colspan", "rowspan"}
        assert element.attributes.get("href", "http").lower().startswith(("http", "mailto:"))
