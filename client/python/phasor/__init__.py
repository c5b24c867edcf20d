"""The NumPy client of Phasor, a service that lends a GPU for complex-valued work.

>>> client = phasor.connect("127.0.0.1:50051")
>>> client.fft([0, 1, 0, 0])
array([ 1.+0.j,  0.-1.j, -1.+0.j,  0.+1.j])
"""

from phasor import _core
from phasor._arrays import ResidentArray
from phasor._client import Client, Info, connect
from phasor._core import Value
from phasor._errors import (
    AccessError,
    CancelledError,
    DeadlineExceededError,
    Error,
    InvalidArgumentError,
    NotFoundError,
    ResourceExhaustedError,
    UnavailableError,
)
from phasor._program import Program
from phasor._results import Future, Outputs, Timing
from phasor._scipy import ScipyBackend, scipy_backend

__version__ = _core.version

__all__ = [
    "AccessError",
    "CancelledError",
    "Client",
    "DeadlineExceededError",
    "Error",
    "Future",
    "Info",
    "InvalidArgumentError",
    "NotFoundError",
    "Outputs",
    "Program",
    "ResidentArray",
    "ResourceExhaustedError",
    "ScipyBackend",
    "Timing",
    "UnavailableError",
    "Value",
    "connect",
    "scipy_backend",
]
