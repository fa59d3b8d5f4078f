"""The training loop, which resumes where it was interrupted."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import normalize

from xllexeme.common.errors import UserError
from xllexeme.common.progress import progress
from xllexeme.training.distilling.lessons import Lesson, save_whole
from xllexeme.training.distilling.recipe import Training
from xllexeme.training.distilling.student import Student

# A step takes several runs, each of sentences of one length, which need no padding.
_RUN_TOKENS = 512
_WARMUP_STEPS = 20
_FALLING_SHARE = 0.6
# A bias for position has several units to travel, and other weights a fraction of one.
_POSITION_RATE = 10
# What is left of a stem's standing error after one more of its usages.
_MEMORY = 0.8
_STEPS_BETWEEN_SAVES = 250


def fit(student: Student, lessons: Sequence[Lesson], training: Training, state_file: Path) -> list[float]:
    """Train the student, and return each step's loss."""
    optimisers = _optimisers(student, training)
    stems = 1 + int(torch.cat([lesson.stems for lesson in lessons]).max())
    standing = torch.zeros(stems, training.dimension)
    losses: list[float] = []
    parts: list[Student | torch.optim.Optimizer] = [student, *optimisers]
    if state_file.exists():
        states, standing, losses = torch.load(state_file)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    else:
        _start_at_mean(student, lessons)
    with progress("training", training.steps) as update:
        for batch in islice(_batches(lessons, training), len(losses), training.steps):
            with torch.autocast("cpu", torch.bfloat16, enabled=training.precision == "bf16"):
                vectors = student([lesson.ids for lesson in batch], [lesson.spans for lesson in batch])
            loss = _loss(vectors, batch, standing, training.forgiven)
            if not loss.isfinite():
                raise UserError("the loss is no longer finite: lower the learning rate")
            loss.backward()
            _step(optimisers, len(losses), training.steps)
            losses.append(loss.item())
            update(len(losses))
            if len(losses) % _STEPS_BETWEEN_SAVES == 0 or len(losses) == training.steps:
                save_whole(([part.state_dict() for part in parts], standing, losses), state_file)
    return losses


def _loss(vectors: Tensor, batch: list[Lesson], standing: Tensor, forgiven: float) -> Tensor:
    """Return the mean squared error of the unit vectors, and bring each stem's standing error up to date.

    An error that all usages of a word share moves no distance between them, so it is partly forgiven.
    """
    stems = torch.cat([lesson.stems for lesson in batch])
    errors = normalize(vectors) - normalize(torch.cat([lesson.targets for lesson in batch]).float())
    loss = (errors - forgiven * standing[stems]).square().sum(1).mean()
    seen, places, counts = stems.unique(return_inverse=True, return_counts=True)
    means = torch.zeros(len(seen), errors.shape[1]).index_add_(0, places, errors.detach()) / counts[:, None]
    standing[seen] = torch.lerp(means, standing[seen], _MEMORY ** counts[:, None])
    return loss


@torch.no_grad()
def _start_at_mean(student: Student, lessons: Sequence[Lesson]) -> None:
    """Point the head at the targets' mean, at the length that a layer norm's output has."""
    mean = torch.cat([lesson.targets for lesson in lessons[:2000]]).float().mean(0)
    student.head.bias.copy_(mean * student.head.in_features**0.5)


def _optimisers(student: Student, training: Training) -> list[torch.optim.Optimizer]:
    """Return Muon for the matrices, and Adam for the rest."""
    matrices = [module.weight for module in student.modules() if isinstance(module, torch.nn.Linear)]
    vectors = [weight for weight in student.parameters() if weight.ndim == 1]
    positions = [layer.relative_bias for layer in student.layers]
    rate = training.learning_rate
    muon = torch.optim.Muon(
        [{"params": matrices, "peak": rate}],
        weight_decay=training.weight_decay,
        momentum=0.9,
        adjust_lr_fn="match_rms_adamw",
    )
    groups = [{"params": vectors, "peak": rate}, {"params": positions, "peak": rate * _POSITION_RATE}]
    return [muon, torch.optim.Adam(groups, betas=(0.9, 0.98), fused=True)]


def _step(optimisers: list[torch.optim.Optimizer], step: int, steps: int) -> None:
    """Take a step at a rate that rises briefly, stays, and falls to zero."""
    share = min((step + 1) / _WARMUP_STEPS, 1, (1 - step / steps) / _FALLING_SHARE)
    for optimiser in optimisers:
        for group in optimiser.param_groups:
            group["lr"] = group["peak"] * share
        optimiser.step()
        optimiser.zero_grad()


def _batches(lessons: Sequence[Lesson], training: Training) -> Iterator[list[Lesson]]:
    """Yield batches without end, each lesson once in an epoch."""
    chance = random.Random(training.seed)
    runs_in_step = max(training.batch_tokens // _RUN_TOKENS, 1)
    while True:
        runs = []
        unfilled: dict[int, list[Lesson]] = defaultdict(list)
        for lesson in chance.sample(lessons, len(lessons)):
            length = len(lesson.ids)
            unfilled[length].append(lesson)
            if (len(unfilled[length]) + 1) * length > _RUN_TOKENS:
                runs.append(unfilled.pop(length))
        runs += unfilled.values()
        chance.shuffle(runs)
        for begin in range(0, len(runs), runs_in_step):
            yield [lesson for run in runs[begin : begin + runs_in_step] for lesson in run]
