"""What `index` says of a vault that is new to it."""

import tomllib

from support import note, paths


def test_it_says_what_it_understood_and_left_out(notes):
    files = dict.fromkeys(["guide.mdx", "fit.qmd", "plot.Rmd", "a.txt", "b.txt", "c.org"], "Text.")
    files |= {"logseq/config.edn": "{}", "logseq/bak/pages/anchor/2024.md": "Old."}
    run = notes.index(files | {"d.md": note(date="2024-01-02", follows="guide")})
    assert sorted(paths(notes.graph.list_notes().notes)) == ["d.md", "fit.qmd", "guide.mdx", "plot.Rmd"]
    assert (run.understood.dated, run.understood.linked, run.understood.with_causes) == (1, 2, 1)
    assert any("2 .txt, 1 .org" in notice for notice in run.notices)
    again = notes.index()
    assert (again.understood, again.notices) == (None, [])


def test_the_settings_that_it_offers_work_when_pasted(notes):
    files = {f"p{n}.md": note(needs=f"p{n - 1}", decided=f"2024-01-{n:02}") for n in range(2, 14)}
    [advice] = notes.index(files | {"p1.md": "First."}).notices
    settings = advice.partition("\n")[2]
    assert tomllib.loads(settings)
    notes.index({"backstory.toml": settings})
    assert paths(notes.graph.why("p2").notes) == ["p1.md"]
    assert notes.graph.get_note("p2").date == "2024-01-02"


def test_links_to_pages_not_written_are_counted(notes):
    notes.index({"a.md": " ".join(f"[[idea {n}]]" for n in range(30)) + " [gone](gone.md)"})
    check = notes.graph.check()
    assert [problem.code for problem in check.problems] == ["missing_link"]
    assert any("30" in notice for notice in check.notices)
    assert len(notes.graph.check(unwritten=True).problems) == 31
