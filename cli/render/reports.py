"""What indexing, checking and keeping report."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from ...graph.results import Check, Problem, Server, Status
from ...ingest.results import Erased, Indexed, KnownVault, Transferred, Vaults, Written
from .text import bold, cite, clean, count, dim, flow, lines, listing, path, table, tint

COLOURS = {"error": "red", "warning": "yellow"}


@lines.register
def _indexed(run: Indexed) -> Iterator[str]:
    done = [
        f"{number:,} {kind}" for kind in ("added", "changed", "renamed", "deleted") if (number := getattr(run, kind))
    ]
    said = f"{bold(count(run.notes, 'note'))}; " + (
        f"{count(run.layers, 'new layer')} ({', '.join(done)})" if done else "no changes"
    )
    said += f"; {count(run.embedded, 'passage')} embedded" if run.embedded else ""
    yield said + (f"; {count(run.pending, 'passage')} not yet embedded." if run.pending else ".")
    if run.understood and run.notes:
        dated, linked, caused = run.understood.dated, run.understood.linked, run.understood.with_causes
        yield f"Of the notes, {dated:,} have a date, {linked:,} are linked with others, and {caused:,} have a cause."
    errors = [problem for problem in run.problems if problem.severity == "error"][:3]
    yield from (f"{path(_place(problem))} {clean(problem.message)}" for problem in errors)
    if len(run.problems) > len(errors):
        yield dim(f"{_tally(run.problems)}; `backstory check` lists them.")


def check_lines(check: Check, most: int | None) -> Iterator[str]:
    """By kind. A message that recurs is given once, with its first place."""
    for (severity, code), kind in groupby(check.problems, key=lambda problem: (problem.severity, problem.code)):
        problems = list(kind)
        yield f"{tint(severity, COLOURS[severity])} {bold(code)} ({len(problems):,})"
        repeats = Counter(problem.message for problem in problems)
        first = {problem.message: problem for problem in reversed(problems)}
        shown = [first[message] for message, _ in repeats.most_common(most)] if most else problems
        for problem in shown:
            again = repeats[problem.message] - 1 if most else 0
            words = [
                path(_place(problem)),
                *clean(problem.message).split(),
                dim(f"(and {again:,} more)" if again else ""),
            ]
            yield from flow(words, "  ", "      ", " ")
        if most and (hidden := len(problems) - sum(repeats[problem.message] for problem in shown)):
            yield dim(f"  {hidden:,} more; --all shows every one")
    yield f"{_tally(check.problems)}." if check.problems else "No problems."


def _place(problem: Problem) -> str:
    return f"{problem.path}:{problem.line}" if problem.line else problem.path


def _tally(problems: list[Problem]) -> str:
    return ", ".join(count(number, severity) for severity, number in Counter(p.severity for p in problems).items())


@lines.register
def _written(ref: Written) -> Iterator[str]:
    yield (
        f"{path(ref.path)} is deleted; its history stays."
        if ref.deleted
        else f"{path(ref.path)} is at layer {ref.layer}."
    )
    if ref.similar:
        yield bold("It may repeat or contradict")
        for note in ref.similar:
            yield from flow(cite(note), "  ", "      ")
            yield from flow(clean(note.snippet).split(), "    ", "    ", " ")
    if ref.stale:
        yield bold("Now stale")
        yield from listing(ref.stale, "  ")


@lines.register
def _server(server: Server) -> Iterator[str]:
    yield f"Neo4j is {_server_state(server)}."


def _server_state(server: Server) -> str:
    if not server.running:
        return "stopped; any question starts it"
    if not server.bolt:
        return "running"
    return f"running at {clean(server.bolt)}" + (f" (process {server.pid})" if server.pid else "")


@lines.register
def _status(status: Status) -> Iterator[str]:
    facts = {
        "Vault": clean(status.vault),
        "Notes": status.notes is not None and f"{status.notes:,}, in {count(status.layers or 0, 'layer')}",
        "Vectors": status.pending is not None
        and (f"{status.pending:,} to make; run `backstory index`" if status.pending else "complete"),
        "Neo4j": _server_state(status.server),
        "Data": status.data and clean(status.data),
    }
    return table([(dim(name), fact) for name, fact in facts.items() if fact])


@lines.register
def _transferred(done: Transferred) -> Iterator[str]:
    yield f"{path(done.file)}: {count(done.notes, 'note')}, {count(done.layers, 'layer')}."


@lines.register
def _erased(erased: Erased) -> Iterator[str]:
    notes = clean(erased.paths[0]) if erased.notes == 1 else count(erased.notes, "note")
    extent = f"{count(erased.layers, 'layer')} of {notes}"
    yield f"{'Would erase' if erased.dry_run else 'Erased'} {extent}." if erased.layers else "Nothing to erase."


@lines.register
def _vaults(known: Vaults) -> Iterator[str]:
    return table([_vault_row(vault) for vault in known.vaults])


@lines.register
def _vault(vault: KnownVault) -> Iterator[str]:
    return table([_vault_row(vault)])


def _vault_row(vault: KnownVault) -> tuple[str, ...]:
    state = tint("folder missing", "yellow") if not vault.exists else "running" if vault.running else "stopped"
    return path(vault.vault), state, dim(clean(vault.data))
