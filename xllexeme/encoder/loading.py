"""A checkpoint's files as a transformers model and tokenizer."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
import transformers

from xllexeme.common.errors import UserError, first_line
from xllexeme.encoder.adapter import merge_adapter
from xllexeme.encoder.checkpoint import Checkpoint
from xllexeme.encoder.model_files import ADAPTER_SETTINGS, TRAINING_RECORD, cannot_load


def load_model(checkpoint: Checkpoint) -> Any:
    """Return the encoder in fp32, in evaluation mode, with any adapter merged into its weights."""
    if checkpoint.base:
        return _adapted(checkpoint, checkpoint.base)
    with _loading(checkpoint):
        model, report = transformers.AutoModel.from_pretrained(
            checkpoint.folder, dtype=torch.float32, output_loading_info=True
        )
    # transformers fills absent weights with random numbers, which would pass for results.
    if absent := sorted(key for key in report["missing_keys"] if not key.startswith("pooler.")):
        raise cannot_load(checkpoint.name, f"it lacks {len(absent)} of its weights, such as {absent[0]}")
    return (model.get_encoder() if model.config.is_encoder_decoder else model).eval()


def keep_layers(model: Any, count: int) -> None:
    """Drop all but the model's first `count` layers."""
    layers = getattr(getattr(model, "encoder", None), "layer", ())
    if count > len(layers):
        raise UserError(f"cannot keep {count} layers: the model has {len(layers)} that can be dropped")
    model.encoder.layer = layers[:count]
    model.config.num_hidden_layers = count


def _adapted(checkpoint: Checkpoint, base: Checkpoint) -> Any:
    trained_over = checkpoint.settings(TRAINING_RECORD).get("base_weights")
    if trained_over and trained_over != base.weights_digest():
        raise cannot_load(checkpoint.name, f"its base model {base.name} has changed since it was trained")
    model = load_model(base)
    settings = checkpoint.settings(ADAPTER_SETTINGS)
    with _loading(checkpoint):
        if count := checkpoint.recipe.get("layers"):
            keep_layers(model, count)
        merge_adapter(model, checkpoint.weight_files()[0], settings)
    return model


@contextmanager
def _loading(checkpoint: Checkpoint) -> Iterator[None]:
    """Silence transformers, and turn whatever goes wrong into an error that names the model."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        yield
    except Exception as error:  # Each file format's library raises errors of its own.
        raise cannot_load(checkpoint.name, first_line(error)) from error
