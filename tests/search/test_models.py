import os
import socket
import subprocess
import sys
from importlib.util import find_spec

import numpy as np
import pytest
from support import paths

from backstory.graph.domain.errors import ModelError
from backstory.graph.domain.progress import silent
from backstory.graph.embedding import DEFAULT_MODEL, load_model, minilm

TEXTS = ["The queue ran out of memory at midnight.", "Shops pay two cents a parcel.", "Müller " * 500, ""]
INSTALLED = find_spec("sentence_transformers") is not None
E5 = "intfloat/e5-small-v2"


def with_extra(test):
    return pytest.mark.slow(pytest.mark.skipif(not INSTALLED, reason="needs the extra `models`")(test))


def test_a_vector_has_unit_length_and_does_not_depend_on_its_batch():
    model = load_model(DEFAULT_MODEL)
    rows = model.embed_passages(TEXTS)
    assert (rows.shape, rows.dtype, model.embed_passages([]).shape) == ((4, 384), np.float32, (0, 384))
    assert np.linalg.norm(rows, axis=1) == pytest.approx(1, abs=1e-5)
    assert rows[1].tolist() == model.embed_query(TEXTS[1])


def test_damaged_files_are_named(tmp_path, monkeypatch):
    monkeypatch.setenv("BACKSTORY_CACHE", str(tmp_path))
    (folder := tmp_path / "models" / minilm.REVISION).mkdir(parents=True)
    for name in ("tokenizer.json", "model_quantized.onnx"):
        (folder / name).write_text("cut short")
    with pytest.raises(ModelError, match="Delete"):
        minilm.MiniLM(silent)


@pytest.mark.slow
def test_with_no_network_and_nothing_cached_there_is_one_message(tmp_path):
    script = """
from backstory.graph.embedding import DEFAULT_MODEL, ModelError, load_model
try: load_model(DEFAULT_MODEL)
except ModelError as error: print(error)
"""
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        hub = {"HF_ENDPOINT": f"http://127.0.0.1:{refusing.getsockname()[1]}", "HF_HUB_CACHE": str(tmp_path)}
        environment = os.environ | hub | {"BACKSTORY_CACHE": str(tmp_path), "no_proxy": "127.0.0.1"}
        done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True)
    assert done.stdout.startswith("Could not download the model")
    assert (done.stdout.count("\n"), done.stderr) == (1, "")


@pytest.mark.skipif(INSTALLED, reason="the extra `models` is installed")
def test_without_the_extra_the_cure_is_named():
    with pytest.raises(ModelError, match=r"\[models\]"):
        load_model(E5)


@with_extra
def test_the_onnx_vectors_agree_with_the_librarys():
    ours, theirs = load_model(DEFAULT_MODEL), load_model(f"sentence-transformers/{DEFAULT_MODEL}")
    assert min((ours.embed_passages(TEXTS) * theirs.embed_passages(TEXTS)).sum(axis=1)) > 0.97


@with_extra
def test_e5_gets_its_prompts_by_name_and_from_a_folder(tmp_path):
    from sentence_transformers import SentenceTransformer

    bare = SentenceTransformer(E5)
    bare.save(str(tmp_path / "e5-small-v2"))
    query, passage = bare.encode(["query: tides", "passage: tides"], normalize_embeddings=True)
    for model in (load_model(E5), load_model(str(tmp_path / "e5-small-v2"))):
        assert model.embed_query("tides") == pytest.approx(query, abs=1e-4)
        assert model.embed_passages(["tides"])[0] == pytest.approx(passage, abs=1e-4)


@with_extra
def test_changing_model_keeps_history_and_never_mixes_vectors(notes):
    notes.index({"a.md": "The dog sleeps.", "b.md": "Taxes are due."}, "2025-01-01")
    notes.index({"a.md": "The cat sleeps."}, "2025-02-01", embed=True)
    multilingual = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    assert notes.index(model=multilingual).pending == 3
    assert notes.cypher("MATCH (c:Chunk) RETURN count(c.embedding)") == [(0,)]
    assert notes.index(embed=True).embedded == 3
    hit = notes.graph.search("Собака спит", mode="semantic", as_of="2025-01").results[0]
    assert (hit.snippet, hit.score > 0.6) == ("The dog sleeps.", True)

    notes.index(model="sentence-transformers/all-mpnet-base-v2", embed=True)
    assert notes.cypher("MATCH (c:Chunk) RETURN DISTINCT size(c.embedding)") == [(768,)]
    assert paths(notes.graph.search("money owed", mode="semantic").results) == ["b.md", "a.md"]
