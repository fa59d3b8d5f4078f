"""One trial: the optimiser's steps, a check on the tuning pairs each epoch, and saves to resume from."""

import time
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import torch
from transformers import get_linear_schedule_with_warmup

from xllexeme.common.columns import batches
from xllexeme.common.errors import UserError
from xllexeme.common.progress import log, progress
from xllexeme.datasets.examples import Batch
from xllexeme.encoder.attention import unplanned_attention
from xllexeme.encoder.kernels import FLOATS, choose_device
from xllexeme.encoder.precisions import choose_precision
from xllexeme.training.curriculum import Curriculum
from xllexeme.training.metrics import accuracy, best_threshold
from xllexeme.training.network import Network, Output
from xllexeme.training.output_folder import Row
from xllexeme.training.recipe import Recipe

# The first and the last loss are means over this share of the steps.
_LOSS_WINDOW = 0.1


@dataclass
class _History:
    """Each step's loss so far, and the epoch to keep. The fields' names are keys of the saved state."""

    losses: list[float] = field(default_factory=list)
    accuracy: float | None = None
    epoch: int | None = None
    # A copy of that epoch's weights, if later steps may change them for the worse.
    kept: dict[str, torch.Tensor] | None = None


class Trial:
    """The training of one network with one learning rate and weight decay."""

    def __init__(self, network: Network, curriculum: Curriculum, state_file: Path) -> None:
        self._network = network
        self._curriculum = curriculum
        self._state_file = state_file
        self._recipe = network.recipe
        self._device = choose_device(self._recipe.device)
        self._precision = _mixed_precision(self._recipe.precision, self._device)
        network.to(self._device)
        if self._device.type == "cpu":
            # The fused attention's backward pass takes a third of a step on a CPU.
            network.encoder.set_attn_implementation("eager")
        self._weights = network.trained_weights()
        self._optimizer = _optimizer(self._weights, self._recipe)
        warmup_steps = int(self._recipe.warmup * curriculum.steps)
        self._schedule = get_linear_schedule_with_warmup(self._optimizer, warmup_steps, curriculum.steps)
        self._scaler = torch.amp.GradScaler(self._device.type, enabled=self._precision == "fp16")
        self._saved_parts = {"optimizer": self._optimizer, "schedule": self._schedule, "scaler": self._scaler}
        self._history = _History()

    def run(self) -> Row:
        """Train, leave the kept epoch's weights in the network, and return how the training went."""
        self._resume()
        steps = self._curriculum.steps
        first_step = len(self._history.losses)
        last_save = time.monotonic()
        with progress("training", steps - first_step) as advance:
            for step in range(first_step, steps):
                self._history.losses.append(self._step(step))
                done = step + 1
                if done % self._curriculum.epoch_steps == 0 or done == steps:
                    self._end_epoch(step // self._curriculum.epoch_steps + 1, is_last=done == steps)
                if time.monotonic() - last_save >= self._recipe.save_minutes * 60:
                    self._save()
                    last_save = time.monotonic()
                advance(done - first_step)
        self._network.load_state_dict(self._history.kept or {}, strict=False)
        return self._row()

    def _row(self) -> Row:
        losses = self._history.losses
        window = max(int(self._curriculum.steps * _LOSS_WINDOW), 1)
        return {
            "learning_rate": self._recipe.learning_rate,
            "weight_decay": self._recipe.weight_decay,
            "precision": self._precision,
            "steps": self._curriculum.steps,
            "first_loss": fmean(losses[:window]),
            "last_loss": fmean(losses[-window:]),
            "epoch": self._history.epoch,
            "tuning_accuracy": self._history.accuracy,
        }

    def _step(self, step: int) -> float:
        # With a seed for each step, a resumed run drops out the same weights.
        torch.manual_seed((self._recipe.seed * 1_000_003 + step) % 2**63)
        self._network.train(self._recipe.dropout)
        loss = self._forward(self._curriculum.batch(step)).loss
        if not loss.isfinite():
            raise UserError(f"the loss is not finite at step {step + 1}: lower --learning-rate")
        self._scaler.scale(loss).backward()
        self._scaler.unscale_(self._optimizer)
        torch.nn.utils.clip_grad_norm_(self._weights.values(), self._recipe.clip)
        self._scaler.step(self._optimizer)
        self._scaler.update()
        self._schedule.step()
        self._optimizer.zero_grad()
        return loss.item()

    def _forward(self, batch: Batch) -> Output:
        is_mixed = self._precision != "fp32"
        with torch.autocast(self._device.type, FLOATS[self._precision], is_mixed), unplanned_attention():
            return self._network(batch)

    def _end_epoch(self, epoch: int, is_last: bool) -> None:
        history = self._history
        score = self._tuning_accuracy() if self._curriculum.tuning else None
        loss = fmean(history.losses[(epoch - 1) * self._curriculum.epoch_steps :])
        log.info("epoch %d: loss %.4f%s", epoch, loss, f", tuning accuracy {score:.3f}" if score else "")
        keeps_best = score is not None and self._recipe.keep == "best"
        if keeps_best and (score or 0) <= (history.accuracy or 0):
            return
        history.accuracy = score
        history.epoch = epoch
        history.kept = {}
        if keeps_best and not is_last:
            history.kept = {name: weight.detach().cpu().clone() for name, weight in self._weights.items()}

    @torch.no_grad()
    def _tuning_accuracy(self) -> float:
        pairs = self._curriculum.tuning
        self._network.eval()
        outputs = [self._forward(Batch.of(some)) for some in batches(pairs, self._recipe.batch_size)]
        distances = torch.cat([output.distances for output in outputs]).cpu().numpy()
        same = np.array([pair.same for pair in pairs])
        return accuracy(distances, same, best_threshold(distances, same))

    def _save(self) -> None:
        state = {name: part.state_dict() for name, part in self._saved_parts.items()}
        partial = self._state_file.with_suffix(".partial")
        torch.save({**state, "weights": self._weights, "history": vars(self._history)}, partial)
        partial.replace(self._state_file)

    def _resume(self) -> None:
        if not self._state_file.is_file():
            return
        state = torch.load(self._state_file, "cpu", weights_only=True)
        self._network.load_state_dict(state["weights"], strict=False)
        # A run saved in another precision has no loss scale, and then starts with the usual one.
        for name, part in self._saved_parts.items():
            part.load_state_dict(state[name] or part.state_dict())
        self._history = _History(**state["history"])
        log.info("resuming after step %d of %d", len(self._history.losses), self._curriculum.steps)


def _optimizer(weights: dict[str, torch.Tensor], recipe: Recipe) -> torch.optim.AdamW:
    """Return AdamW with a decay for the matrices, and none for biases and layer norms."""
    matrices = [weight for weight in weights.values() if weight.ndim > 1]
    others = [weight for weight in weights.values() if weight.ndim == 1]
    groups: Any = [{"params": matrices}, {"params": others, "weight_decay": 0.0}]
    return torch.optim.AdamW(
        groups, recipe.learning_rate, weight_decay=recipe.weight_decay or 0.0, fused=True
    )


def _mixed_precision(name: str, device: torch.device) -> str:
    if name == "auto" and device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False):
        return "bf16"
    if name == "int8":
        raise UserError("a model cannot be trained in int8: use auto, fp32, bf16 or fp16")
    return choose_precision(name, device.type)
