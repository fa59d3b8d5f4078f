"""Local paths and object-store URIs behind one interface."""

import os
from functools import cache

import pyarrow as pa
from pyarrow import fs

from xllexeme.common.checks import check_no_credentials, checked_location
from xllexeme.common.credentials import has_secret_option
from xllexeme.common.errors import UserError, first_line


def is_remote(location: str) -> bool:
    return "://" in location


def absolute(location: str | os.PathLike[str]) -> str:
    """The spelling of a location that means the same in every process, and is safe to store and print."""
    text = checked_location("a location", location).removeprefix("file://")
    return text.rstrip("/") if is_remote(text) else os.path.abspath(os.path.expanduser(text))


def last_name(name: str) -> str:
    """An absolute path or a URI without its folders. Any other name stays whole."""
    return os.path.basename(name.rstrip("/")) if name.startswith("/") or is_remote(name) else name


def located(text: str, base: str) -> str:
    """Return the absolute spelling of a location that may be relative to the folder `base`."""
    return absolute(text if is_remote(text) else os.path.join(base, os.path.expanduser(text)))


def resolve(location: str) -> tuple[fs.FileSystem, str]:
    """The file system of an absolute location, and the path within it."""
    if not is_remote(location):
        return fs.LocalFileSystem(), location
    scheme, path = location.split("://", 1)
    bucket, slash, key = path.partition("/")
    # A file found by listing may have @ or ? in its name, so this asks less than `absolute` does.
    if ":" in bucket or "@" in bucket or has_secret_option(path):
        check_no_credentials(location)
    filesystem, top = _connect(scheme, bucket)
    return filesystem, top.rstrip("/") + slash + key


@cache
def _connect(scheme: str, bucket: str) -> tuple[fs.FileSystem, str]:
    if scheme == "s3" and (endpoint := os.environ.get("AWS_ENDPOINT_URL")):
        return fs.S3FileSystem(endpoint_override=endpoint), bucket
    try:
        return fs.FileSystem.from_uri(f"{scheme}://{bucket}/")
    except (OSError, pa.ArrowException) as error:
        raise UserError(f"cannot open {scheme}://{bucket}: {first_line(error)}") from error
