"""int8 for the architectures that only transformers can run: each linear layer is rounded where it stands."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from xllexeme.encoder.cpu.products import product_step
from xllexeme.encoder.network import Affine, Rounded
from xllexeme.encoder.rounding import rounded
from xllexeme.encoder.rounding_sample import Sample


@torch.no_grad()
def round_modules(model: Any, sample: Sample, as_integers: bool) -> np.ndarray:
    """Change a model in place, and return what it gave before for each token that is checked."""

    def run(windows: np.ndarray) -> np.ndarray:
        ids = torch.from_numpy(windows)
        return (
            model(input_ids=ids, attention_mask=torch.ones_like(ids)).last_hidden_state.flatten(0, 1).numpy()
        )

    products: dict[nn.Linear, Rounded] = {}

    def fit(linear: nn.Linear, inputs: tuple[Tensor]) -> None:
        bias = torch.zeros(linear.out_features) if linear.bias is None else linear.bias
        layer = Affine(linear.weight.detach().numpy(), bias.detach().numpy())
        products.setdefault(linear, rounded(layer, inputs[0].reshape(-1, linear.in_features).numpy()))

    exact = run(sample.checking)
    hooks = [module.register_forward_pre_hook(fit) for module in model.modules() if type(module) is nn.Linear]
    run(sample.fitting)
    for hook in hooks:
        hook.remove()
    for linear, product in products.items():
        if as_integers:
            linear.forward = _IntegerProduct(product)  # type: ignore[method-assign, assignment]
        else:
            linear.weight, linear.bias = (nn.Parameter(torch.tensor(part)) for part in product.as_floats())
    return exact


class _IntegerProduct:
    def __init__(self, product: Rounded) -> None:
        self._step = product_step(product)

    def __call__(self, tokens: Tensor) -> Tensor:
        [rows] = self._step(tokens.reshape(-1, tokens.shape[-1]).numpy())
        return torch.from_numpy(rows).reshape(*tokens.shape[:-1], -1)
