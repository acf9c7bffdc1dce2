"""Who may use a vault's service. Only a hash of each token is stored."""

import hashlib
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from filelock import FileLock
from msgspec import DecodeError, json

from ...graph.domain.errors import ConflictError, NotFoundError, ServerError, UsageError
from ...graph.homes.home import Home
from ...graph.results import Result
from ...graph.system.folders import replacing


class Token(Result, frozen=True, kw_only=True):
    """Its `name` is the author of its writes."""

    name: str
    write: bool
    created: datetime


class Tokens:
    """The file is read at every use, so a change holds at once."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._for_this_run: dict[str, Token] = {}

    def add(self, name: str, *, write: bool) -> str:
        """Returns the secret, which cannot be had again."""
        if not re.fullmatch(r"\w[\w .@+-]{0,63}", name):
            raise UsageError("A token's name has up to 64 letters, digits, spaces and the marks . @ + - _.")
        with self._changing() as stored:
            if any(token.name == name for token in stored.values()):
                raise ConflictError(f"There is a token called {name} already; remove it, or choose another name.")
            return _mint(stored, name, write)

    def add_for_this_run(self) -> str:
        """A read token that ends with this process."""
        return _mint(self._for_this_run, "this run", write=False)

    def remove(self, name: str) -> Token:
        with self._changing() as stored:
            for digest, token in stored.items():
                if token.name == name:
                    return stored.pop(digest)
            raise NotFoundError(f"There is no token called {name}; `backstory token list` names them.")

    def listed(self) -> list[Token]:
        return list(self._read().values())

    def find(self, secret: str) -> Token | None:
        return (self._read() | self._for_this_run).get(_hash(secret))

    def _read(self) -> dict[str, Token]:
        try:
            return json.decode(self._home.tokens.read_bytes(), type=dict[str, Token])
        except FileNotFoundError:
            return {}
        except DecodeError:
            raise ServerError("The vault's tokens.json is damaged; delete it, and add the tokens again.") from None

    @contextmanager
    def _changing(self) -> Iterator[dict[str, Token]]:
        self._home.require_indexed()
        with FileLock(self._home.tokens.with_suffix(".lock")):
            yield (stored := self._read())
            with replacing(self._home.tokens) as file:
                file.write(json.encode(stored))


def _mint(tokens: dict[str, Token], name: str, write: bool) -> str:
    secret = f"bs_{secrets.token_urlsafe(32)}"
    tokens[_hash(secret)] = Token(name=name, write=write, created=datetime.now(UTC).replace(microsecond=0))
    return secret


def _hash(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
