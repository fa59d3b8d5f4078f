"""A base model made ready to train as a Siamese bi-encoder or as a cross-encoder."""

from copy import deepcopy
from typing import Any, NamedTuple

import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from xllexeme.common.errors import UserError, needs_extra
from xllexeme.datasets.examples import Batch
from xllexeme.encoder.checkpoint import Checkpoint
from xllexeme.encoder.loading import keep_layers, load_model
from xllexeme.encoder.model_files import CROSS_ENCODER_HEAD
from xllexeme.encoder.network import most_positions
from xllexeme.encoder.pieces import MARKERS, Pieces
from xllexeme.encoder.tokenizer import auto_tokenizer
from xllexeme.training.cross_encoder import joint_windows
from xllexeme.training.losses import classification_loss, contrastive_loss
from xllexeme.training.packing import pooled_vectors
from xllexeme.training.recipe import CROSS_ENCODER, ONE_PASS, Recipe


class Output(NamedTuple):
    """A batch's loss, and the distance of each of its pairs."""

    loss: Tensor
    distances: Tensor


class Network(nn.Module):
    """The base model with what a recipe adds to it: markers, a LoRA adapter, a cross-encoder's head."""

    def __init__(self, recipe: Recipe, base: Checkpoint) -> None:
        super().__init__()
        self.recipe = recipe
        self.base = base
        torch.manual_seed(recipe.seed)
        model = load_model(base)
        self.tokenizer = auto_tokenizer(base)
        if recipe.layers:
            keep_layers(model, recipe.layers)
        if recipe.kind != ONE_PASS:
            _add_markers(model, self.tokenizer)
        longest = most_positions(model.config.to_dict())
        if longest and max(recipe.input_tokens, recipe.train_tokens or 0) > longest:
            raise UserError(f"{base.name} reads at most {longest} tokens: lower --max-tokens")
        tokenizer = deepcopy(self.tokenizer.backend_tokenizer)
        self._pieces = Pieces(tokenizer, recipe.train_tokens or recipe.input_tokens)
        if recipe.kind == ONE_PASS and self._pieces.marked:
            raise UserError(f"{base.name} is a marked model: train it with --kind marked")
        self.encoder = _with_lora(model, recipe.lora_rank) if recipe.lora_rank else model
        self.head = nn.Linear(model.config.hidden_size, 1) if recipe.kind == CROSS_ENCODER else None
        if self.head and base.is_cross_encoder:
            self.head.load_state_dict(load_file(base.folder / CROSS_ENCODER_HEAD))

    def forward(self, batch: Batch) -> Output:
        """Return the weighted mean loss of the batch's pairs, and their distances."""
        links = torch.tensor(batch.links, dtype=torch.float32, device=self.encoder.device)
        firsts, seconds, sameness, weights = links.unbind(1)
        if self.head:
            pairs = [(batch.usages[link.first], batch.usages[link.second]) for link in batch.links]
            vectors = pooled_vectors(self.encoder, joint_windows(self._pieces, pairs))
            logits = self.head(vectors).float().view(-1, 2)
            losses = classification_loss(logits, sameness)
            distances = 1 - logits.sigmoid().mean(1)
        else:
            vectors = pooled_vectors(self.encoder, self._pieces.windows(batch.usages))
            distances = 1 - torch.cosine_similarity(vectors[firsts.long()], vectors[seconds.long()])
            losses = contrastive_loss(distances, sameness, self.recipe.margin)
        return Output((losses * weights).sum() / weights.sum(), distances)

    def trained_weights(self) -> dict[str, Tensor]:
        """Return the weights that training changes, by name. Under LoRA the base's are not among them."""
        return {name: weight for name, weight in self.named_parameters() if weight.requires_grad}


@torch.no_grad()
def _add_markers(model: Any, tokenizer: Any) -> None:
    added = tokenizer.add_tokens(list(MARKERS))
    if not added:
        return
    if len(tokenizer) > model.get_input_embeddings().num_embeddings:
        model.resize_token_embeddings(len(tokenizer), mean_resizing=False)
    # Under LoRA these rows stay as they begin, so they must be as distinct as the words' own.
    table = model.get_input_embeddings().weight
    spread = float(table[:10_000].std())
    table[len(tokenizer) - added : len(tokenizer)].normal_(std=spread)


def _with_lora(model: Any, rank: int) -> Any:
    with needs_extra("--lora-rank"):
        import peft
    dense = [name for name, layer in model.named_modules() if isinstance(layer, nn.Linear)]
    layers = [name for name in dense if not name.startswith("pooler.")]
    adapted = peft.get_peft_model(model, peft.LoraConfig(r=rank, lora_alpha=rank, target_modules=layers))
    # Under mixed precision, peft's own cast to fp32 would be undone at once.
    for layer in adapted.modules():
        if hasattr(layer, "cast_input_dtype_enabled"):
            layer.cast_input_dtype_enabled = False
    return adapted
