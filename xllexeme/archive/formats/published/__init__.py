"""Files that were laid out for readers: EPUB, DOCX and PDF."""
