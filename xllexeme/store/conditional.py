"""Creating an object unless it exists, in one request. pyarrow, which does all other traffic, cannot."""

from xllexeme.common.errors import UserError, first_line

_TAKEN = ("PreconditionFailed", "ConditionalRequestConflict")
_UNSUPPORTED = ("NotImplemented", "501")


def put_if_absent(uri: str, content: bytes) -> bool:
    """Write an object, or return False if there is one of that name."""
    if uri.startswith("s3://"):
        return _put_on_s3(uri, content)
    return _put_elsewhere(uri, content)


def unsupported(location: str, cause: str) -> UserError:
    """Return the error for a server on which two runs could overwrite each other's snapshot."""
    return UserError(
        f"cannot write {location}: a store needs conditional writes (If-None-Match), and {cause}. "
        "Upgrade the server, or give --store a shared folder"
    )


def _put_on_s3(uri: str, content: bytes) -> bool:
    """Use Amazon's client, which finds keys in the same places as pyarrow. obstore reads no profiles."""
    from botocore.config import Config
    from botocore.exceptions import BotoCoreError, ClientError
    from botocore.session import Session

    bucket, key = uri.removeprefix("s3://").split("/", 1)
    # Many other providers reject the checksums that the client adds by default.
    config = Config(request_checksum_calculation="when_required", retries={"mode": "standard"})
    try:
        client = Session().create_client("s3", config=config)
        client.put_object(Bucket=bucket, Key=key, Body=content, IfNoneMatch="*")
    except ClientError as error:
        code = error.response.get("Error", {}).get("Code")
        if code in _TAKEN:
            return False
        if code in _UNSUPPORTED:
            raise unsupported(uri, "the server answers that it has none") from error
        raise _failure(uri, error) from error
    except BotoCoreError as error:
        raise _failure(uri, error) from error
    return True


def _put_elsewhere(uri: str, content: bytes) -> bool:
    from obstore.exceptions import AlreadyExistsError, BaseError
    from obstore.store import from_url

    scheme, path = uri.split("://", 1)
    bucket, key = path.split("/", 1)
    try:
        store = from_url(f"{scheme}://{bucket}")
    except (BaseError, ValueError) as error:
        raise unsupported(uri, f"there is no client for them here ({first_line(error)})") from error
    try:
        store.put(key, content, mode="create")
    except AlreadyExistsError:
        return False
    except BaseError as error:
        raise _failure(uri, error) from error
    return True


def _failure(uri: str, error: Exception) -> OSError:
    return OSError(f"cannot write {uri}: {first_line(error)}")
