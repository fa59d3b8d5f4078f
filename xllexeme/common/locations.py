"""Local paths and object-store URIs behind one interface.

The settings import this module and `--help` must not wait for pyarrow, so that is imported on first use.
"""

import os
from functools import cache
from typing import TYPE_CHECKING

from xllexeme.common.checks import check_no_credentials, checked_location
from xllexeme.common.credentials import has_secret_option, holds_credentials
from xllexeme.common.errors import UserError, first_line

if TYPE_CHECKING:
    from pyarrow.fs import FileSystem

Location = str | os.PathLike[str]


def is_remote(location: str) -> bool:
    """Say whether a location is a URI and not a path on this machine."""
    return "://" in location


def absolute(location: str | os.PathLike[str]) -> str:
    """Return a spelling of a location that means the same in every process, and is safe to store or print."""
    text = checked_location("a location", location).removeprefix("file://")
    if is_remote(text):
        return text.rstrip("/")
    return os.path.abspath(os.path.expanduser(text))


def last_name(name: str) -> str:
    """Return an absolute path or a URI without its folders. Any other name stays whole."""
    if name.startswith("/") or is_remote(name):
        return os.path.basename(name.rstrip("/"))
    return name


def located(text: str, base: str) -> str:
    """Return the absolute spelling of a location that may be relative to the folder `base`."""
    return absolute(text if is_remote(text) else os.path.join(base, os.path.expanduser(text)))


def resolve(location: str) -> tuple["FileSystem", str]:
    """Return the file system of an absolute location, and the path within it."""
    if not is_remote(location):
        from pyarrow.fs import LocalFileSystem

        return LocalFileSystem(), location
    scheme, path = location.split("://", 1)
    bucket, slash, key = path.partition("/")
    # A file found by listing may have @ or ? in its name, so this asks less than `absolute` does.
    if ":" in bucket or holds_credentials(f"{scheme}://{bucket}") or has_secret_option(path):
        check_no_credentials(location)
    filesystem, root = _connect(scheme, bucket)
    return filesystem, root.rstrip("/") + slash + key


@cache
def _connect(scheme: str, bucket: str) -> tuple["FileSystem", str]:
    from pyarrow import ArrowException, fs

    endpoint = os.environ.get("AWS_ENDPOINT_URL")
    if scheme == "s3" and endpoint:
        return fs.S3FileSystem(endpoint_override=endpoint), bucket
    try:
        if scheme in ("abfs", "abfss") and "@" in bucket:
            container, host = bucket.split("@")
            return _azure(host), container
        return fs.FileSystem.from_uri(f"{scheme}://{bucket}/")
    except (OSError, ArrowException) as error:
        raise UserError(f"cannot open {scheme}://{bucket}: {first_line(error)}") from error


def _azure(host: str) -> "FileSystem":
    """Connect to an account. pyarrow's own reading of the URI would take no key from the environment."""
    from pyarrow.fs import AzureFileSystem

    account, _, domain = host.split(".", 2)
    scheme = "https"
    blob_authority = f".blob.{domain}"
    dfs_authority = f".dfs.{domain}"
    if endpoint := os.environ.get("AZURE_STORAGE_ENDPOINT"):
        scheme, _, address = endpoint.rstrip("/").removesuffix(f"/{account}").partition("://")
        blob_authority = dfs_authority = address.removeprefix(account)
    return AzureFileSystem(
        account,
        account_key=os.environ.get("AZURE_STORAGE_ACCOUNT_KEY"),
        sas_token=os.environ.get("AZURE_STORAGE_SAS_TOKEN"),
        blob_storage_scheme=scheme,
        blob_storage_authority=blob_authority,
        dfs_storage_scheme=scheme,
        dfs_storage_authority=dfs_authority,
    )
