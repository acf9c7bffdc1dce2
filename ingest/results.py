"""What changing a vault returns."""

from msgspec import field

from ..graph.results import Answer, Problem, Ref, Related, Result, StaleNote


class Understood(Result, frozen=True, kw_only=True):
    """How many notes have a date of their own, a link to or from another note, and a cause."""

    dated: int
    linked: int
    with_causes: int


class Indexed(Answer, frozen=True, kw_only=True):
    """`notes` and `pending` are totals; the other counts are this run's. Only `watch` gives a `failed` run."""

    notes: int
    added: int = 0
    changed: int = 0
    renamed: int = 0
    deleted: int = 0
    layers: int = 0
    embedded: int = 0
    pending: int
    failed: bool = False
    understood: Understood | None = None
    """Only a first run, or one with new settings, gives this."""
    problems: list[Problem] = field(default_factory=list)


class Written(Ref, frozen=True, kw_only=True):
    """The layer that a write left current. `notices` include what `check` would say of the note."""

    deleted: bool = False
    similar: list[Related] = field(default_factory=list)
    """Notes that the new text may repeat or contradict, each with the sentence that is nearest to it."""
    stale: list[StaleNote] = field(default_factory=list)
    """Notes that this change has made stale."""
    notices: list[str] = field(default_factory=list)


class Transferred(Answer, frozen=True, kw_only=True):
    """An export or an import."""

    file: str
    notes: int
    layers: int


class Erased(Answer, frozen=True, kw_only=True):
    """What `prune` or `forget` erased, or would erase in a dry run."""

    notes: int
    layers: int
    paths: list[str]
    dry_run: bool


class Summary(Answer, frozen=True, kw_only=True):
    """A summary that was not written to a file."""

    text: str


class KnownVault(Result, frozen=True, kw_only=True):
    """A vault on this machine: its folder, whether that is still there, and where its graph and journal are."""

    vault: str
    exists: bool
    data: str
    running: bool


class Vaults(Answer, frozen=True, kw_only=True):
    vaults: list[KnownVault]
