"""Giving a student the scale of its teacher's distances.

A student learns only the part of a word's variation that it can predict, so its usages lie too close
together. Thresholds that were chosen for the teacher would then flag too little.
"""

from collections.abc import Sequence

import torch
from scipy.optimize import brentq
from torch import Tensor
from torch.nn.functional import normalize

from xllexeme.training.distilling.lessons import Lesson
from xllexeme.training.distilling.student import Student

_SAMPLE_SENTENCES = 4000
_SENTENCES_AT_ONCE = 64
_LEAST_FACTOR = 0.25


@torch.no_grad()
def match_spread(student: Student, lessons: Sequence[Lesson]) -> float:
    """Shorten the first component, which all vectors share, until usages lie as far apart as the targets.

    Returns the factor by which it was multiplied.
    """
    sample = sorted(lessons[:_SAMPLE_SENTENCES], key=lambda lesson: len(lesson.ids))
    batches = (
        sample[begin : begin + _SENTENCES_AT_ONCE] for begin in range(0, len(sample), _SENTENCES_AT_ONCE)
    )
    vectors = torch.cat(
        [student([lesson.ids for lesson in batch], [lesson.spans for lesson in batch]) for batch in batches]
    )
    stems = torch.cat([lesson.stems for lesson in sample])
    wanted = spread(torch.cat([lesson.targets for lesson in sample]).float(), stems)

    def excess(factor: float) -> float:
        return spread(torch.cat([vectors[:, :1] * factor, vectors[:, 1:]], 1), stems) - wanted

    if excess(1) >= 0:
        return 1.0
    factor = _LEAST_FACTOR if excess(_LEAST_FACTOR) <= 0 else brentq(excess, _LEAST_FACTOR, 1, xtol=1e-3)
    student.head.weight[0] *= factor
    student.head.bias[0] *= factor
    return factor


def spread(vectors: Tensor, stems: Tensor) -> float:
    """Return the mean squared distance of the unit vectors from the mean of their stem."""
    units = normalize(vectors)
    _, places, counts = stems.unique(return_inverse=True, return_counts=True)
    means = torch.zeros(len(counts), units.shape[1]).index_add_(0, places, units) / counts[:, None]
    return float((units - means[places]).square().sum(1).mean())
