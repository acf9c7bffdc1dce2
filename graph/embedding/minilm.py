"""The default model, all-MiniLM-L6-v2, run as int8 ONNX."""

import os
import sys
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
import onnxruntime  # type: ignore[import-untyped]
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from ..domain.errors import ModelError
from ..domain.messages import Command
from ..domain.progress import Progress
from ..system.folders import cache_folder, replacing

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
# Pinned, because vectors made next year must compare with those stored today.
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
RECENT_SENTENCES, LONGEST_SENTENCE = 2048, 500
MAX_TOKENS = 256
# The tokenizer reads the whole text before it truncates, and no 256 tokens of prose are this long.
MAX_CHARACTERS = 8_000


class MiniLM:
    """Runs one unpadded text a call and one call a core, which is faster than batches."""

    dimensions = 384

    def __init__(self, progress: Progress) -> None:
        folder = cache_folder() / "models" / REVISION
        tokenizer, weights = (_fetch(name, folder, progress) for name in FILES)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        onnxruntime.disable_telemetry_events()
        try:
            self._tokenizer = Tokenizer.from_file(str(tokenizer))
            self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # neither library has a narrower base class
            raise ModelError(f"The model's files are damaged. Delete {folder} and try again.") from error
        self._embed_sentence = lru_cache(RECENT_SENTENCES)(self._embed)  # a topic is often asked about again
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_TOKENS)

    def embed_passages(self, texts: Sequence[str]) -> NDArray[np.float32]:
        def embed(text: str) -> NDArray[np.float32]:
            return (self._embed_sentence if len(text) <= LONGEST_SENTENCE else self._embed)(text)

        return np.array(on_all_cores(embed, texts), dtype=np.float32).reshape(-1, self.dimensions)

    def embed_query(self, text: str) -> list[float]:
        vector: list[float] = self._embed(text).tolist()
        return vector

    def embed_tokens(self, text: str) -> tuple[tuple[str, ...], NDArray[np.float32]]:
        """A text's tokens, without the marks of its start and end, and a vector of unit length for each."""
        encoding, rows = self._run(text)
        rows = rows[1:-1]
        return tuple(map(sys.intern, encoding.tokens[1:-1])), rows / np.linalg.norm(rows, axis=1, keepdims=True)

    def _embed(self, text: str) -> NDArray[np.float32]:
        mean: NDArray[np.float32] = self._run(text)[1].mean(axis=0)
        mean /= np.linalg.norm(mean)
        return mean

    def _run(self, text: str) -> tuple[Encoding, NDArray[np.float32]]:
        encoding = self._tokenizer.encode(text[:MAX_CHARACTERS])
        ids = np.array([encoding.ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return encoding, self._session.run(None, inputs)[0][0]


def on_all_cores[T](embed: Callable[[str], T], texts: Sequence[str]) -> list[T]:
    from concurrent.futures import ThreadPoolExecutor

    if len(texts) < 2:
        return list(map(embed, texts))
    with ThreadPoolExecutor(os.process_cpu_count()) as pool:
        return list(pool.map(embed, texts))


def _fetch(name: str, folder: Path, progress: Progress) -> Path:
    """One of the model's files, downloaded if need be."""
    path = folder / Path(name).name
    if path.exists():
        return path
    import httpx2
    from huggingface_hub import constants, get_session, hf_hub_url

    task = f"Downloading the model ({path.name})"
    timeout = httpx2.Timeout(max(constants.HF_HUB_DOWNLOAD_TIMEOUT, 30), connect=5)
    progress(task, 0, None)
    try:
        # The hub's own download would keep a second copy, and with no network go on trying for half a minute.
        response = get_session().get(hf_hub_url(REPOSITORY, name, revision=REVISION), timeout=timeout)
        content = response.raise_for_status().content
    except Exception as error:  # the hub passes on the errors of whichever HTTP client it uses
        raise ModelError(
            f"Could not download the model {REPOSITORY} ({type(error).__name__}). Connect to the network once, "
            "or do without it: ",
            Command("index", embed=False),
            " and ",
            Command("search", mode="keyword"),
            ".",
        ) from error
    folder.mkdir(parents=True, exist_ok=True)
    with replacing(path, 0o644) as file:
        file.write(content)
    progress(task, 1, 1)
    return path
