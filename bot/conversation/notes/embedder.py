"""Sentences as vectors, by all-MiniLM-L6-v2. Everything here blocks: call it in a thread."""

import hashlib
import logging
import os
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import platformdirs
from numpy.typing import NDArray

log = logging.getLogger(__name__)

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
Vectors = NDArray[np.float32]


def folder() -> Path:
    return platformdirs.user_cache_path("mentorbot") / f"all-MiniLM-L6-v2-{REVISION[:8]}"


def is_installed() -> bool:
    """False on the machines that onnxruntime is not built for."""
    return all(map(find_spec, ("onnxruntime", "tokenizers", "huggingface_hub")))


def is_fetched() -> bool:
    return all((folder() / name).is_file() for name in FILES)


def fetch() -> None:
    """Download the model, with a progress bar on standard error.

    huggingface_hub trusts the system's certificates, through truststore where that is needed.
    """
    if not is_installed():
        raise ModuleNotFoundError("it needs onnxruntime, which is not installed")
    from huggingface_hub import hf_hub_download

    log.warning("Fetching %s (24 MB) for !ask, once, into %s", REPOSITORY, folder())
    for name in FILES:
        hf_hub_download(REPOSITORY, name, revision=REVISION, local_dir=folder())


class Embedder:
    def __init__(self) -> None:
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        tokenizer = Tokenizer.from_file(folder() / FILES[0])
        tokenizer.padding = None
        tokenizer.truncation = Truncation(max_length=160)
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_cpu_mem_arena = False
        options.add_session_config_entry("session.disable_prepacking", "1")  # a second copy
        self._session = onnxruntime.InferenceSession(folder() / FILES[1], options)

    def one(self, text: str) -> Vectors:
        """A unit vector: the mean of the text's tokens."""
        ids = np.array([self._tokenizer.encode(text).ids])
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        vector: Vectors = self._session.run(None, inputs)[0][0].mean(axis=0)
        return vector / np.linalg.norm(vector)

    def many(self, texts: Sequence[str], *, keep: bool) -> Vectors:
        """A row for each text. With `keep`, they are saved beside the model for the next start."""
        digest = hashlib.sha256("\n".join(texts).encode()).hexdigest()[:16]
        saved = folder() / f"notes-{digest}.npy"
        if keep and saved.is_file():
            vectors: Vectors = np.load(saved)
            return vectors
        # One at a time: in a batch, the quantised model's answer depends on the other texts.
        vectors = np.array([self.one(text) for text in texts])
        if keep:
            draft = saved.with_name(f"draft-{os.getpid()}.npy")
            np.save(draft, vectors)
            draft.replace(saved)
        return vectors
