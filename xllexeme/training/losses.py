"""The two training objectives."""

from torch import Tensor
from torch.nn import functional


def contrastive_loss(distances: Tensor, sameness: Tensor, margin: float) -> Tensor:
    """Return each pair's loss, which pulls usages of one meaning together and pushes others to the margin.

    A graded pair is at rest at the distance (1 - sameness) * margin.
    """
    pull = sameness * distances**2
    push = (1 - sameness) * functional.relu(margin - distances) ** 2
    return 0.5 * (pull + push)


def classification_loss(logits: Tensor, sameness: Tensor) -> Tensor:
    """Return each pair's binary cross-entropy, averaged over the two orders in the columns of `logits`."""
    labels = sameness[:, None].expand_as(logits)
    return functional.binary_cross_entropy_with_logits(logits, labels, reduction="none").mean(1)
