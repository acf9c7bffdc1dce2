"""Models that turn text into vectors. Importing this package loads none of them."""

import os
import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

from ..domain.errors import ModelError
from ..domain.messages import Command
from ..domain.progress import Progress, silent

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

DEFAULT_MODEL = "all-MiniLM-L6-v2"
NO_MODEL = "none"

# onnxruntime and huggingface_hub report usage unless told not to, and read these once, on import.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
os.environ.setdefault("HF_HUB_VERBOSITY", "error")


class Model(Protocol):
    """Gives vectors of unit length, so that their dot product is their cosine."""

    dimensions: int

    def embed_passages(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One row for each text to be searched."""

    def embed_query(self, text: str) -> list[float]:
        """The vector to search with."""


_loaded: dict[str, Model] = {}
_loading = threading.Lock()


def load_model(name: str, progress: Progress = silent) -> Model:
    """The default model, or any that sentence-transformers can load by name or from a folder."""
    if name == NO_MODEL:
        raise ModelError(
            "This vault has no model. Pass a vector, or choose one with ", Command("index", model="NAME"), "."
        )
    with _loading:
        if name not in _loaded:
            if name == DEFAULT_MODEL:
                from .minilm import MiniLM

                _loaded[name] = MiniLM(progress)
            else:
                from .pytorch import LibraryModel

                _loaded[name] = LibraryModel(name, progress)
    return _loaded[name]
