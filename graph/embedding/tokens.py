"""A vector for each token of a text, from the default model. Recent texts' are kept in the process."""

import threading
from collections import OrderedDict
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..text.digests import digest
from .minilm import MiniLM, on_all_cores

MOST_BYTES = 32_000_000  # about 80,000 tokens
OVERHEAD = 500  # bytes, of one text's objects
SCALE = 127


class Tokens(NamedTuple):
    """`vectors` has a row for each of `words`, of length `SCALE`. `##` marks a word's later pieces."""

    words: tuple[str, ...]
    vectors: NDArray[np.int8]

    @property
    def size(self) -> int:
        return OVERHEAD + self.vectors.nbytes + 8 * len(self.words)

    def cosines(self, other: Tokens) -> NDArray[np.float32]:
        """For each token, its best cosine with one of `other`."""
        products: NDArray[np.float32] = self.vectors.astype(np.float32) @ other.vectors.astype(np.float32).T
        return np.asarray(products.max(axis=1, initial=0) / SCALE**2, dtype=np.float32)


class TokenCache:
    """Drops what was used longest ago. It may be shared between threads."""

    def __init__(self, most_bytes: int = MOST_BYTES) -> None:
        self.size = 0
        self._most = most_bytes
        self._kept: OrderedDict[str, Tokens] = OrderedDict()
        self._lock = threading.Lock()

    def tokens(self, model: MiniLM, texts: Sequence[str]) -> list[Tokens]:
        keys = {text: digest(text) for text in texts}
        with self._lock:
            found = {text: self._kept[key] for text, key in keys.items() if key in self._kept}
        missing = [text for text in keys if text not in found]
        found.update(zip(missing, on_all_cores(partial(_embedded, model), missing), strict=True))
        with self._lock:
            for text, key in keys.items():
                self.size += 0 if key in self._kept else found[text].size
                self._kept[key] = found[text]
                self._kept.move_to_end(key)
            while self.size > self._most:
                self.size -= self._kept.popitem(last=False)[1].size
        return [found[text] for text in texts]


def _embedded(model: MiniLM, text: str) -> Tokens:
    words, vectors = model.embed_tokens(text)
    return Tokens(words, (vectors * SCALE).round().astype(np.int8))


RECENT = TokenCache()
