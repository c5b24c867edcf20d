"""A back end for scipy.fft."""

import os
import threading
from collections.abc import Callable
from typing import Any

import numpy as np

from phasor._client import Client
from phasor._errors import ResourceExhaustedError

_ALONG_ONE_AXIS = ("x", "n", "axis", "norm", "overwrite_x", "workers")
_OVER_AXES = ("x", "s", "axes", "norm", "overwrite_x", "workers")
# The positional parameters of the functions that the worker serves.
_PARAMETERS = {
    name + suffix: _OVER_AXES if suffix else _ALONG_ONE_AXIS
    for name in ("fft", "ifft", "rfft", "irfft")
    for suffix in ("", "2", "n")
}


def _is_valid_workers(workers: int | None) -> bool:
    return workers is None or (workers != 0 and workers >= -(os.cpu_count() or 1))


class ScipyBackend:
    """See `scipy_backend`. `served` and `declined` count SciPy's calls."""

    __ua_domain__ = "numpy.scipy.fft"

    def __init__(self, client: Client) -> None:
        self._client = client
        self._process = os.getpid()
        self._lock = threading.Lock()
        self.served = 0
        self.declined = 0

    def __ua_function__(
        self, function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> Any:
        if os.getpid() != self._process:
            return NotImplemented  # Neither the client nor the lock survives fork().
        result = self._serve(function.__name__, args, kwargs)
        with self._lock:
            self.served += result is not NotImplemented
            self.declined += result is NotImplemented
        return result

    def _serve(self, name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        if name not in _PARAMETERS:
            return NotImplemented
        keywords = dict(zip(_PARAMETERS[name], args, strict=False), **kwargs)
        x = keywords.pop("x")
        keywords.pop("overwrite_x", None)
        if keywords.pop("plan", None) is not None or not _is_valid_workers(
            keywords.pop("workers", None)
        ):
            return NotImplemented
        if hasattr(x, "__dlpack__") and not isinstance(x, np.ndarray):
            return NotImplemented  # SciPy may answer in that library's own arrays.
        try:
            return getattr(self._client, name)(x, **keywords)
        except (TypeError, ValueError, ResourceExhaustedError):
            # SciPy either manages what the worker cannot, or raises the error its callers expect.
            return NotImplemented


def scipy_backend(client: Client) -> ScipyBackend:
    """Returns a back end that sends SciPy's FFTs to a worker:

        with scipy.fft.set_backend(phasor.scipy_backend(client)):
            spectrum = scipy.fft.fft2(image)

    It serves fft, ifft, rfft and irfft with their 2-D and n-D forms, and leaves the rest to SciPy,
    as it does long doubles, arrays beyond the worker's limits and calls in a forked child. A lost
    worker raises an error.
    """
    return ScipyBackend(client)
