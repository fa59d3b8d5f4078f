"""What the rules for plain text give: the documents of a file, before they are dated and named."""

from dataclasses import dataclass, field

from xllexeme.archive.metadata.fields import Fields

# A file's layout is told from this many characters at its start, so that ordinary files cost little.
HEAD_LENGTH = 4096


@dataclass
class Part:
    """A part is one document's text, with what the file says about it."""

    text: str
    fields: Fields = field(default_factory=dict)
    id: str = ""
    # The text as it stands in the file, if the file may hold others.
    written: str = ""
    # False in an export, whose path has the day of the download.
    use_path: bool = True


def with_line_feeds(text: str) -> str:
    """Return a text whose lines all end in a line feed."""
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
