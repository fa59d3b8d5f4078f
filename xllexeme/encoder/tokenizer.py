"""A checkpoint's files as a tokenizer."""

from typing import Any

from tokenizers import Tokenizer

from xllexeme.common.errors import first_line
from xllexeme.encoder.checkpoint import Checkpoint
from xllexeme.encoder.model_files import cannot_load


def load_tokenizer(checkpoint: Checkpoint) -> Tokenizer:
    """Return the tokenizer that `Pieces` takes."""
    return auto_tokenizer(checkpoint).backend_tokenizer


def auto_tokenizer(checkpoint: Checkpoint) -> Any:
    """Return transformers' tokenizer, which can also be saved. An adapter without one uses its base's."""
    import transformers

    if checkpoint.base and not any(checkpoint.folder.glob("tokenizer*")):
        return auto_tokenizer(checkpoint.base)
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
