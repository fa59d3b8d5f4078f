"""How much memory a model takes, told from its files alone."""

from xllexeme.encoder.checkpoint import Checkpoint
from xllexeme.encoder.network import is_bert


def layer_bytes(checkpoint: Checkpoint) -> int:
    """Return about how many bytes of weights in fp32 each worker holds. Mapped embeddings are shared."""
    config = checkpoint.root.settings("config.json")
    if checkpoint.is_student:
        return 2 * _file_bytes(checkpoint)
    if not is_bert(config):
        return _file_bytes(checkpoint.root)
    width = config.get("hidden_size", 768)
    depth = checkpoint.recipe.get("layers") or config.get("num_hidden_layers", 12)
    return 4 * depth * width * (4 * width + 2 * config.get("intermediate_size", 3072))


def _file_bytes(checkpoint: Checkpoint) -> int:
    return sum(file.stat().st_size for file in checkpoint.weight_files())
