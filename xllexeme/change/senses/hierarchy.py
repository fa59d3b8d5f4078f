"""Every group of usages that could be a sense: the nodes of a hierarchy that knows no dates."""

import numpy as np
from scipy.cluster.hierarchy import leaves_list, linkage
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
    # In the order of the leaves, each node is one run of them.
    places = np.argsort(leaves_list(tree))
    starts = places.tolist()
    for left, right in tree[:, :2].astype(int).tolist():
        starts.append(min(starts[left], starts[right]))
    is_large = tree[:, 3] >= FEWEST_USAGES
    firsts = np.array(starts[count:])[is_large, None]
    places = places[np.argsort(order)]
    return (places >= firsts) & (places < firsts + tree[is_large, 3, None].astype(int))
