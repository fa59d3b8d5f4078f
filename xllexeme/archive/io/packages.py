"""Zip files that are one document, as EPUB and DOCX are, unpacked within the limits."""

import io
import zipfile

from xllexeme.archive.io.streams import Meter, read_whole
from xllexeme.archive.problems import Unreadable, too_large

# A tag counts for at least this much of the document limit, since it takes far more memory than its name.
_TAG_BYTES = 16


class Package:
    """A package's parts count towards one document limit together."""

    def __init__(self, data: bytes, limit: int, meter: Meter) -> None:
        self._zip = zipfile.ZipFile(io.BytesIO(data))
        self.names = self._zip.namelist()
        self._limit = limit
        self._left = limit
        self._meter = meter

    def read(self, name: str) -> bytes:
        """Return a part's bytes, and refuse the file once all that were read are over the limit."""
        try:
            part = self._zip.getinfo(name)
        except KeyError:
            raise Unreadable("unreadable", f"lacks its part {name[:80]}") from None
        if part.flag_bits & 1:
            raise Unreadable("encrypted", "is locked with a password")
        # Both formats allow only these two, and zipfile unpacks the others without a bound.
        if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Unreadable("unreadable", f"its part {name[:80]} is packed by another method than deflate")
        with self._zip.open(part) as stream:
            data = read_whole(self._meter.watch(stream), self._limit)
        self._left -= max(len(data), data.count(b"<") * _TAG_BYTES)
        if self._left < 0:
            raise too_large(self._limit)
        return data
