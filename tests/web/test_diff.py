"""diff.js, on generated trees."""

from hypothesis import given, settings
from hypothesis import strategies as st

from backstory.cli.web.document import ASSETS

WORDS = st.lists(st.sampled_from(["a", "b", "cd", " ", " ", ".", "1,000", "東"]), min_size=1, max_size=8).map("".join)
TREES = st.recursive(
    st.lists(WORDS, max_size=1),
    lambda inner: st.lists(WORDS | st.tuples(st.sampled_from(["p", "li", "td"]), inner).map(list), max_size=4),
    max_leaves=12,
)


def spelled(nodes, without=None):
    """A tree as one string, leaving out what has one mark and keeping what has the other."""
    parts = []
    for node in nodes:
        if isinstance(node, str):
            parts.append(node)
        elif node[0] != without:
            inner = spelled(node[1], without)
            parts.append(inner if node[0] in ("ins", "del") else f"<{node[0]}>{inner}</>")
    return "".join(parts)


def test_the_marks_give_back_both_versions(browser):
    page = browser.new_page()
    page.add_script_tag(content=(ASSETS / "dom.js").read_text() + (ASSETS / "diff.js").read_text())

    @settings(max_examples=25)
    @given(st.lists(st.tuples(TREES, TREES), min_size=8, max_size=8))
    def check(pairs):
        results = page.evaluate("pairs => pairs.map(pair => marked(...pair))", [list(pair) for pair in pairs])
        for (before, after), marked in zip(pairs, results, strict=True):
            assert (spelled(marked, "ins"), spelled(marked, "del")) == (spelled(before), spelled(after))

    check()
    page.close()
