"""The exceptions of failed calls. Each is also the built-in exception that fits it."""

import concurrent.futures


class Error(Exception):
    """A call failed. `code` is the gRPC status, such as "INVALID_ARGUMENT"."""

    code = "UNKNOWN"


class InvalidArgumentError(Error, ValueError):
    """The input or a parameter is wrong."""

    code = "INVALID_ARGUMENT"


class NotFoundError(Error, LookupError):
    """A resident array is no longer on the worker."""


class ResourceExhaustedError(Error, MemoryError):
    """The call exceeds a limit of the worker, and trying again will not help."""


class UnavailableError(Error, ConnectionError):
    """No worker could take the call, even after retries."""


class DeadlineExceededError(Error, TimeoutError):
    """The call's `timeout` passed."""


class AccessError(Error, PermissionError):
    """The worker refused the credentials."""


class CancelledError(Error, concurrent.futures.CancelledError):
    """The call was cancelled."""


_BY_CODE: dict[str, type[Error]] = {
    "INVALID_ARGUMENT": InvalidArgumentError,
    "OUT_OF_RANGE": InvalidArgumentError,
    "NOT_FOUND": NotFoundError,
    "RESOURCE_EXHAUSTED": ResourceExhaustedError,
    "UNAVAILABLE": UnavailableError,
    "DEADLINE_EXCEEDED": DeadlineExceededError,
    "UNAUTHENTICATED": AccessError,
    "PERMISSION_DENIED": AccessError,
    "CANCELLED": CancelledError,
}


def from_status(code: str, message: bytes) -> Error:
    """Makes the exception for a status of the C++ SDK."""
    error = _BY_CODE.get(code, Error)(message.decode(errors="replace"))
    error.code = code
    return error
