"""A checkpoint's files as a transformers model."""

from typing import Any

import torch
import transformers

from xllexeme.common.errors import UserError
from xllexeme.encoder.adapter import read_adapter
from xllexeme.encoder.checkpoint import Checkpoint
from xllexeme.encoder.model_files import cannot_load


def load_model(checkpoint: Checkpoint) -> Any:
    """Return the encoder in fp32, in evaluation mode, with any adapter merged into its weights."""
    if checkpoint.is_student:
        raise UserError(f"{checkpoint.name} is a student, which cannot be tuned: start from its teacher")
    if checkpoint.base:
        return _adapted(checkpoint, checkpoint.base)
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    with checkpoint.loading():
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
    checkpoint.check_base()
    model = load_model(base)
    with checkpoint.loading():
        if count := checkpoint.recipe.get("layers"):
            keep_layers(model, count)
        parameters = dict(model.named_parameters())
        adapter = read_adapter(checkpoint, parameters.keys(), model.base_model_prefix)
        for name, parameter in parameters.items():
            parameter.data = torch.from_numpy(adapter.adapted(name, parameter.detach().numpy()))
    return model
