"""The order in which the regions and lines of an ALTO or PAGE file are to be read."""

import re
from collections.abc import Iterable, Iterator

from xllexeme.archive.formats.markup import Element, each

# Transkribus and eScriptorium number regions and lines in the attribute `custom`.
_CUSTOM_INDEX = re.compile(r"readingOrder\s*\{\s*index:\s*(\d{1,9})")


class ReadingOrder:
    """A reading order ranks what a page's <ReadingOrder> names, or else its chains of IDNEXT."""

    def __init__(self, root: Element) -> None:
        group = next(each(root, "ReadingOrder"), None)
        names = _chained(root) if group is None else _listed(group)
        self._ranks = {name: rank for rank, name in enumerate(dict.fromkeys(names))}

    def sort(self, elements: Iterable[Element]) -> list[Element]:
        """Return the elements in order. Those that the order leaves out come last, as the file has them."""
        elements = list(elements)
        if len(elements) > 1 and all(_CUSTOM_INDEX.search(element.get("custom", "")) for element in elements):
            parents = {element.getparent() for element in elements}
            # Each parent numbers its own children.
            if len(parents) == 1:
                elements.sort(key=_custom_index)
        return sorted(elements, key=self._rank) if self._ranks else elements

    def _rank(self, element: Element) -> int:
        """Rank an element as itself, with the region around it, or with the first of its lines or words."""
        for outer in (element, *element.iterancestors()):
            if (name := _id_of(outer)) in self._ranks:
                return self._ranks[name]
        last = len(self._ranks)
        inner = each(element, "TextLine", "String")
        return min((self._ranks.get(_id_of(part), last) for part in inner), default=last)


def index_of(element: Element) -> int:
    """Return the place that an element states among its siblings."""
    return int(element.get("index", 0))


def _custom_index(element: Element) -> int:
    return int(_CUSTOM_INDEX.findall(element.get("custom"))[0])


def _id_of(element: Element) -> str:
    return element.get("ID") or element.get("id", "")


def _listed(group: Element) -> Iterator[str]:
    for child in sorted(group, key=index_of):
        yield from (child.get("regionRef") or child.get("REF", "")).split()
        yield from _listed(child)


def _chained(root: Element) -> Iterator[str]:
    """Yield the ids of ALTO's blocks, each followed by those that its IDNEXT leads to."""
    following = {block.get("ID", ""): block.get("IDNEXT") for block in each(root, "TextBlock")}
    continued = set(following.values())
    if continued <= {None} or "" in following:
        return
    for name in [name for name in following if name not in continued]:
        while name in following:
            yield name
            name = following.pop(name)
