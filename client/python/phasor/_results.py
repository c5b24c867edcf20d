"""What calls return besides plain arrays."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from phasor import _core
from phasor._arrays import seconds

T = TypeVar("T")

# How long a wait may keep Ctrl-C and progress reports waiting.
_POLL_SECONDS = 0.02


class Outputs(Generic[T]):
    """Arrays to unpack like a tuple, or to ask for by name: `top.indices`, `top["values"]`."""

    def __init__(self, outputs: Sequence[tuple[str, T]]) -> None:
        self.names = tuple(name for name, _ in outputs)
        self._arrays = tuple(array for _, array in outputs)

    def __len__(self) -> int:
        return len(self._arrays)

    def __iter__(self) -> Iterator[T]:
        return iter(self._arrays)

    def __getitem__(self, key: int | str) -> T:
        if not isinstance(key, str):
            return self._arrays[key]
        if key not in self.names:
            raise KeyError(f"there is no output {key!r}, only {', '.join(self.names)}")
        return self._arrays[self.names.index(key)]

    def __getattr__(self, name: str) -> T:
        names = vars(self).get("names", ())  # Absent while unpickling.
        if name not in names:
            raise AttributeError(f"there is no output {name!r}, only {', '.join(names)}")
        return self[name]

    def __repr__(self) -> str:
        return f"Outputs({list(zip(self.names, self, strict=True))})"


@dataclass(frozen=True)
class Timing:
    """Where a call's time went on the worker, in seconds, and how many calls shared its launch."""

    queue: float
    copy_in: float
    compute: float
    copy_out: float
    batch_size: int


class Future(Generic[T]):
    """A call under way. Dropping it cancels the call."""

    def __init__(
        self,
        call: _core.Call,
        finish: Callable[[list[tuple[str, _core.Array]]], T],
        on_progress: Callable[[float], object] | None,
    ) -> None:
        self._call = call
        self._finish = finish
        self._on_progress = on_progress
        self._reported = 0.0

    def result(self, timeout: float | None = None) -> T:
        """Waits for the result, or raises the call's error.

        Raises TimeoutError after `timeout` seconds, and leaves the call running. Ctrl-C cancels it.
        """
        self._wait(timeout)
        return self._finish(self._call.outputs())

    def timing(self, timeout: float | None = None) -> Timing:
        """Waits as `result` does, and says where the time went."""
        self._wait(timeout)
        return Timing(**self._call.timing())

    def done(self) -> bool:
        """Whether the call has ended, in any way."""
        return self._call.wait_for(0)

    def cancel(self) -> None:
        """Ends the call with CancelledError, unless it ends otherwise first. Does not wait."""
        self._call.cancel()

    @property
    def progress(self) -> float:
        """How far a multislice has come, from 0 to 1. Other calls jump to 1 when they end."""
        return 1.0 if self.done() else self._call.progress()

    def _wait(self, timeout: float | None) -> None:
        deadline = time.monotonic() + seconds(timeout)
        try:
            while not (ended := self._poll(deadline)) and time.monotonic() < deadline:
                pass
        except BaseException:
            self.cancel()
            raise
        if not ended:
            raise TimeoutError(f"the call is still running after {timeout} s")

    def _poll(self, deadline: float) -> bool:
        ended = self._call.wait_for(min(_POLL_SECONDS, deadline - time.monotonic()))
        if self._on_progress and (progress := self._call.progress()) > self._reported:
            self._reported = progress
            self._on_progress(progress)
        return ended
