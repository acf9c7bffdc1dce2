"""What is too much to be a note."""

MAX_NOTE_BYTES = 10_000_000
MAX_HEADER_BYTES = 100_000
MAX_EXPANDED = 200_000
"""Characters in a header once its YAML aliases are written out."""
MAX_DEPTH = 50


class Unreadable(Exception):
    """A file that cannot be taken as a note. `code` names the cause for programs."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


def too_deep() -> Unreadable:
    return Unreadable("too_deep", f"the header nests more than {MAX_DEPTH} levels deep; flatten it")


def check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise too_deep()


def check_expansion(size: int) -> None:
    if size > MAX_EXPANDED:
        raise Unreadable(
            "alias_expansion", f"the header's YAML aliases expand past {MAX_EXPANDED:,} characters; use fewer"
        )
