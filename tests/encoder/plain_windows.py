"""Windows made the plain way, a usage at a time from whole texts. Stored vectors depend on exactly these."""

from bisect import bisect_left, bisect_right


def plain_windows(tokenizer, pieces, usages):
    """Each window's ids, and each usage's (window, first, stop). `tokenizer` is set up by a `Pieces`."""
    if pieces.marked:
        inputs = [[*pieces.opening, *_marked(tokenizer, pieces, *usage), *pieces.closing] for usage in usages]
        return inputs, [(number, 0, len(ids)) for number, ids in enumerate(inputs)]
    inputs = []
    pools = [None] * len(usages)
    for text in dict.fromkeys(text for text, _, _ in usages):
        encoding = tokenizer.encode(text, add_special_tokens=False)
        window_at = {}
        for number, (own_text, start, end) in enumerate(usages):
            if own_text != text:
                continue
            first, stop = _touched(encoding.offsets, start, end)
            begin = _window_start(first, stop, len(encoding), pieces.room)
            if begin not in window_at:
                window_at[begin] = len(inputs)
                inputs.append([*pieces.opening, *encoding.ids[begin : begin + pieces.room], *pieces.closing])
            shift = len(pieces.opening) - begin
            pools[number] = (window_at[begin], first + shift, min(stop, begin + pieces.room) + shift)
    return inputs, pools


def _marked(tokenizer, pieces, text, start, end):
    parts = (text[:start], text[start:end], text[end:])
    left, word, right = (tokenizer.encode(part, add_special_tokens=False).ids for part in parts)
    target = [pieces.markers[0], *word[: pieces.room - 2], pieces.markers[1]]
    if len(left) + len(target) + len(right) > pieces.room:
        side = (pieces.room - len(target)) // 2
        left = left[max(len(left) - side, 0) :]
        right = right[:side]
    return left + target + right


def _touched(offsets, start, end):
    first = bisect_right([end for _, end in offsets], start)
    stop = bisect_left([start for start, _ in offsets], end)
    if first >= stop:
        first = min(first, len(offsets) - 1)
        return first, first + 1
    return first, stop


def _window_start(first, stop, length, room):
    stride = max(room * 3 // 4, 1)
    begin = round((first + stop - room) / 2 / stride) * stride
    begin = max(min(begin, length - room), 0)
    return begin if begin <= first and stop <= begin + room else first
