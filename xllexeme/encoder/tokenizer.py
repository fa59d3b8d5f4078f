"""A checkpoint's files as a tokenizer."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import orjson
from tokenizers import Tokenizer

from xllexeme.common.errors import first_line
from xllexeme.encoder.checkpoint import Checkpoint
from xllexeme.encoder.model_files import cannot_load
from xllexeme.encoder.tokenizer_files import is_as_described
from xllexeme.encoder.word_pieces import WordPieces

# A tokenizer takes some 300 bytes for each piece.
_MOST_PIECES_LOADED = 100_000


def load_tokenizer(checkpoint: Checkpoint) -> Tokenizer | WordPieces:
    """Return the tokenizer that `Pieces` takes. It imports transformers only if that could matter."""
    # transformers reads all files of the folder, and so must this.
    checkpoint = replace(_with_tokenizer(checkpoint), ignored=frozenset())
    file = checkpoint.folder / "tokenizer.json"
    # Files of any other shape are left to transformers, which also says what is wrong with them.
    with suppress(Exception):
        description = orjson.loads(file.read_bytes())
        if is_as_described(description, checkpoint):
            return WordPieces(description) if _is_large_bert(description) else Tokenizer.from_file(str(file))
    return auto_tokenizer(checkpoint).backend_tokenizer


def auto_tokenizer(checkpoint: Checkpoint) -> Any:
    """Return transformers' tokenizer, which can also be saved."""
    import transformers

    checkpoint = _with_tokenizer(checkpoint)
    transformers.logging.set_verbosity_error()
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(checkpoint.folder)
    except Exception as error:  # Each file format's library raises errors of its own.
        raise cannot_load(checkpoint.name, first_line(error)) from error
    if not hasattr(tokenizer, "backend_tokenizer"):
        raise cannot_load(checkpoint.name, "its tokenizer gives no character offsets")
    # Without its files, transformers makes a tokenizer that turns every word into <unk>.
    if tokenizer.vocab_size <= len(tokenizer.all_special_ids):
        raise cannot_load(checkpoint.name, "its tokenizer files are missing")
    return tokenizer


def _with_tokenizer(checkpoint: Checkpoint) -> Checkpoint:
    """Return the checkpoint, or for an adapter without a tokenizer the base that has one."""
    while checkpoint.base and not any(checkpoint.folder.glob("tokenizer*")):
        checkpoint = checkpoint.base
    return checkpoint


def _is_large_bert(description: dict[str, Any]) -> bool:
    model = description["model"]
    return (
        model.get("type") == "WordPiece"
        and len(model["vocab"]) > _MOST_PIECES_LOADED
        and (description["normalizer"] or {}).get("type") == "BertNormalizer"
        and description["pre_tokenizer"] == {"type": "BertPreTokenizer"}
        and all(
            token["special"] and token["content"] in model["vocab"] for token in description["added_tokens"]
        )
    )
