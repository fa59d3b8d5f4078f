"""One trial: the optimiser's steps, a check on the tuning pairs each epoch, and saves to resume from."""

import time
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import torch
from transformers import get_linear_schedule_with_warmup

from xllexeme.common.errors import UserError
from xllexeme.common.progress import log, progress
from xllexeme.datasets.examples import Batch
from xllexeme.encoder.kernels import PRECISIONS, choose_device, choose_precision
from xllexeme.training.batches import Curriculum
from xllexeme.training.metrics import accuracy, best_threshold
from xllexeme.training.network import Network

_LOSS_WINDOW = 0.1


class Trial:
    def __init__(self, network: Network, curriculum: Curriculum, state_file: Path) -> None:
        self._network, self._curriculum, self._state_file = network, curriculum, state_file
        recipe = self._recipe = network.recipe
        self._device = choose_device(recipe.device)
        self._precision = _mixed_precision(recipe.precision, self._device)
        network.to(self._device)
        if self._device.type == "cpu":
            # The fused attention's backward pass takes a third of a step on a CPU.
            network.encoder.set_attn_implementation("eager")
        self._weights = network.trained_weights()
        matrices = [weight for weight in self._weights.values() if weight.ndim > 1]
        others = [weight for weight in self._weights.values() if weight.ndim == 1]
        groups: Any = [{"params": matrices}, {"params": others, "weight_decay": 0.0}]
        decay, steps = recipe.weight_decay or 0.0, curriculum.steps
        self._optimizer = torch.optim.AdamW(groups, recipe.learning_rate, weight_decay=decay, fused=True)
        self._schedule = get_linear_schedule_with_warmup(self._optimizer, int(recipe.warmup * steps), steps)
        self._scaler = torch.amp.GradScaler(self._device.type, enabled=self._precision == "fp16")
        self._parts = {"optimizer": self._optimizer, "schedule": self._schedule, "scaler": self._scaler}
        self._history: dict[str, Any] = {"losses": [], "accuracy": None, "epoch": None, "kept": None}

    def run(self) -> dict[str, Any]:
        """Leaves the kept epoch's weights in the network, and says how the training went."""
        self._resume()
        steps, losses, saved = self._curriculum.steps, self._history["losses"], time.monotonic()
        begin = len(losses)
        with progress("training", steps - begin) as advance:
            for step in range(begin, steps):
                losses.append(self._step(step))
                if (step + 1) % self._curriculum.epoch_steps == 0 or step + 1 == steps:
                    self._end_epoch(step // self._curriculum.epoch_steps + 1, last=step + 1 == steps)
                if time.monotonic() - saved >= self._recipe.save_minutes * 60:
                    self._save()
                    saved = time.monotonic()
                advance(step + 1 - begin)
        self._network.load_state_dict(self._history["kept"] or {}, strict=False)
        window = max(int(steps * _LOSS_WINDOW), 1)
        return {
            "learning_rate": self._recipe.learning_rate,
            "weight_decay": self._recipe.weight_decay,
            "precision": self._precision,
            "steps": steps,
            "first_loss": fmean(losses[:window]),
            "last_loss": fmean(losses[-window:]),
            "epoch": self._history["epoch"],
            "tuning_accuracy": self._history["accuracy"],
        }

    def _step(self, step: int) -> float:
        torch.manual_seed((self._recipe.seed * 1_000_003 + step) % 2**63)
        self._network.train(self._recipe.dropout)
        loss, _ = self._forward(self._curriculum.batch(step))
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

    def _forward(self, batch: Batch) -> tuple[torch.Tensor, torch.Tensor]:
        with torch.autocast(self._device.type, PRECISIONS[self._precision], self._precision != "fp32"):
            return self._network(batch)

    def _end_epoch(self, epoch: int, last: bool) -> None:
        history, score = self._history, self._tuning_accuracy() if self._curriculum.tuning else None
        loss = fmean(history["losses"][(epoch - 1) * self._curriculum.epoch_steps :])
        log.info("epoch %d: loss %.4f%s", epoch, loss, f", tuning accuracy {score:.3f}" if score else "")
        choosing = score is not None and self._recipe.keep == "best"
        if not choosing or (score or 0) > (history["accuracy"] or 0):
            copies = {n: w.detach().cpu().clone() for n, w in self._weights.items() if choosing and not last}
            history.update(accuracy=score, epoch=epoch, kept=copies)

    @torch.no_grad()
    def _tuning_accuracy(self) -> float:
        pairs, size = self._curriculum.tuning, self._recipe.batch_size
        self._network.eval()
        batches = (Batch.of(pairs[begin : begin + size]) for begin in range(0, len(pairs), size))
        distances = torch.cat([self._forward(batch)[1] for batch in batches]).cpu().numpy()
        same = np.array([pair.same for pair in pairs])
        return accuracy(distances, same, best_threshold(distances, same))

    def _save(self) -> None:
        state = {name: part.state_dict() for name, part in self._parts.items()}
        partial = self._state_file.with_suffix(".partial")
        torch.save({**state, "weights": self._weights, "history": self._history}, partial)
        partial.replace(self._state_file)

    def _resume(self) -> None:
        if not self._state_file.is_file():
            return
        state = torch.load(self._state_file, "cpu", weights_only=True)
        self._network.load_state_dict(state["weights"], strict=False)
        # A run saved in another precision has no loss scale, and then starts with the usual one.
        for name, part in self._parts.items():
            part.load_state_dict(state[name] or part.state_dict())
        self._history = state["history"]
        log.info("resuming after step %d of %d", len(self._history["losses"]), self._curriculum.steps)


def _mixed_precision(name: str, device: torch.device) -> str:
    if name == "auto" and device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False):
        return "bf16"
    return choose_precision(name, device)
