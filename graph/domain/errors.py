"""The errors Backstory raises on purpose. Each message is one line: the cause, then the cure."""

from .messages import Message, say


class BackstoryError(Exception):
    """The base of every expected failure. `code` names its kind for programs."""

    code = "failed"

    def __init__(self, *message: Message) -> None:
        super().__init__(*message)
        self.message = message

    def __str__(self) -> str:
        return say(self.message)


class UsageError(BackstoryError):
    """An argument that cannot be understood."""

    code = "usage"


class NotFoundError(BackstoryError):
    """No such note, layer, commit or vault."""

    code = "not_found"


class ConflictError(BackstoryError):
    """Someone else changed it first."""

    code = "conflict"


class RefusedError(BackstoryError):
    """Going on would lose data, or reach outside the vault."""

    code = "refused"


class ServerError(BackstoryError):
    """Neo4j could not be fetched, started or reached."""

    code = "server"


class ModelError(BackstoryError):
    """An embedding model could not be fetched or used."""

    code = "model"
