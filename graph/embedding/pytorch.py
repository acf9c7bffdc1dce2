"""Models run by sentence-transformers, which the extra `models` installs. They use a GPU if there is one."""

import re
from collections.abc import Sequence
from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..domain.errors import ModelError
from ..domain.progress import Progress

# The E5 models need these prompts, and say so only in prose.
_E5 = re.compile(r"\be5-(?:small|base|large)\b(?!-instruct)", re.IGNORECASE)
_E5_PROMPTS = {"query": "query: ", "document": "passage: "}


class LibraryModel:
    """Any sentence-transformers model, with the prompts it was trained with."""

    def __init__(self, name: str, progress: Progress) -> None:
        self._model = _load(name, progress)
        if not any(self._model.prompts.values()) and _E5.search(f"{name} {self._model.model_card_data.base_model}"):
            self._model.prompts.update(_E5_PROMPTS)
        self.dimensions = len(self.embed_query(""))

    def embed_passages(self, texts: Sequence[str]) -> NDArray[np.float32]:
        rows = self._model.encode_document(list(texts), normalize_embeddings=True, show_progress_bar=False)
        return np.asarray(rows, dtype=np.float32).reshape(-1, self.dimensions)

    def embed_query(self, text: str) -> list[float]:
        vector: list[float] = self._model.encode_query(
            text, normalize_embeddings=True, show_progress_bar=False
        ).tolist()
        return vector


def _load(name: str, progress: Progress) -> Any:
    task = f"Loading {name}"
    try:
        loader = import_module("sentence_transformers").SentenceTransformer
    except ImportError as error:
        raise ModelError(
            f"The model {name} needs the `models` extra: pip install '.[models]' in your clone."
        ) from error
    progress(task, 0, None)
    try:
        try:
            # Left to itself, the library asks the hub for updates on every load.
            model = loader(name, local_files_only=True)
        except OSError:
            model = loader(name)
    except Exception as error:  # a folder can hold anything, and each part of a model fails in its own way
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise ModelError(f"Could not load the model {name}: {cause}. Check its name and the network.") from error
    progress(task, 1, 1)
    return model
