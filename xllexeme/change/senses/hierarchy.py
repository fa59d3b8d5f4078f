"""Every group of usages that could be a sense: the nodes of a hierarchy that knows no dates."""

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

# A smaller group could not be told from chance.
FEWEST_USAGES = 4


def groups_of(cosines: np.ndarray) -> np.ndarray:
    """Return a row of marks for each large enough node of Ward's hierarchy, given all pairs' cosines."""
    count = len(cosines)
    if count < FEWEST_USAGES:
        return np.zeros((0, count), bool)
    # Equal distances are decided by the usages' order, which would give their dates away.
    order = np.random.default_rng(0).permutation(count)
    distances = np.sqrt(np.maximum(1 - squareform(cosines[order].take(order, axis=1), checks=False), 0))
    tree = linkage(distances, "ward")
    # The leaves are laid out so that each node is one run of them.
    sizes = np.append(np.ones(count), tree[:, 3]).astype(int).tolist()
    starts = [0] * len(sizes)
    for node, (left, right) in reversed(list(enumerate(tree[:, :2].astype(int).tolist(), count))):
        starts[left] = starts[node]
        starts[right] = starts[node] + sizes[left]
    firsts, lengths = np.array([starts, sizes], np.int32)
    places = firsts[np.argsort(order)]
    is_large = lengths >= FEWEST_USAGES
    return (places >= firsts[is_large, None]) & (places < (firsts + lengths)[is_large, None])
