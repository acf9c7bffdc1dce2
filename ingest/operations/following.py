"""Which branch a vault follows, and how the checkout stands to it."""

from typing import NamedTuple

from ...graph.domain.errors import NotFoundError, UsageError
from ...graph.domain.messages import Command, Message, Option, say
from ...graph.system.git import commit_named
from ..sources.git.checkout import Checkout
from ..store.store import Store

BEHIND = "behind the server"


class Following(NamedTuple):
    """`checkout` is None for a vault outside git."""

    checkout: Checkout | None = None
    branch: str | None = None
    elsewhere: str | None = None
    """What is checked out, if not the followed branch at its last recorded commit or after: "on branch idea"."""


def following(store: Store, checkout: Checkout | None, wanted: str | None, notices: list[str]) -> Following:
    """`wanted` is a branch that the user has chosen to follow from now on."""
    if not checkout:
        if wanted:
            raise UsageError("The vault is not in a git repository; leave out ", Option("branch"), ".")
        return Following()
    if wanted and wanted not in (checkout.branch, *checkout.branches()):
        raise NotFoundError(f"There is no local branch {wanted!r}; choose from {', '.join(checkout.branches())}.")
    branch = wanted or _branch(store, checkout, notices)
    elsewhere = _elsewhere(store, checkout, branch, chosen=bool(wanted))
    if elsewhere:
        did = "only its working tree is recorded" if store.connection.local else "nothing is sent to the outside server"
        cure: Message = ""
        if checkout.branch and checkout.branch != branch:
            cure = " To follow this checkout instead, run ", Command("index", branch=checkout.branch), "."
        elif elsewhere == BEHIND:
            cure = " Pull; or, if the branch was force-pushed, run ", Command("index", branch=branch), "."
        notices.append(say(f"The vault follows {branch or 'HEAD'}, and the folder is {elsewhere}, so {did}.", cure))
    return Following(checkout, branch, elsewhere)


def _branch(store: Store, checkout: Checkout, notices: list[str]) -> str | None:
    branch, last = store.info.branch, store.info.head
    if not last:
        return checkout.branch or branch
    if not branch:  # the vault is from an earlier release, or was first indexed on a detached HEAD
        return next(iter(checkout.branches(holding=last)), checkout.branch)
    is_gone = checkout.branch and checkout.branch != branch and branch not in checkout.branches()
    if is_gone and (checkout.contains(last) or (store.connection.local and not commit_named(checkout.top, last))):
        notices.append(f"The branch {branch} is gone, so the vault now follows {checkout.branch}.")
        return checkout.branch
    return branch


def _elsewhere(store: Store, checkout: Checkout, branch: str | None, *, chosen: bool) -> str | None:
    head, last = checkout.head, store.info.head
    if checkout.branch != branch:
        return f"on branch {checkout.branch}" if checkout.branch else f"at the detached commit {(head or '')[:8]}"
    if not (head and last) or checkout.contains(last):
        return None
    if checkout.is_ancestor(head, last) or store.seen([head]):
        return f"reset to {head[:8]}" if store.connection.local else BEHIND
    if not branch:
        return f"at the detached commit {head[:8]}"
    # A clone that never had the last commit has not rewritten it: it has yet to pull it.
    return None if store.connection.local or chosen or last in checkout.tips() else BEHIND
