"""Work that the window must not wait for."""

import threading
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from typing import Generic, TypeVar

import pygame

Value = TypeVar("Value")
WAKE = pygame.event.custom_type()
THREAD_NAME = "background"
_between_frames = threading.Event()
_between_frames.set()


@contextmanager
def one_frame() -> Iterator[None]:
    _between_frames.clear()
    try:
        yield
    finally:
        _between_frames.set()


def wait_for_frame() -> None:
    """Until any frame that is being made is done. Fighting it for the GIL would only make both late."""
    _between_frames.wait()


def wake() -> None:
    """From any thread: have the window draw a frame."""
    with suppress(pygame.error):  # it has closed
        pygame.event.post(pygame.Event(WAKE))


def in_background(work: Callable[[], Value]) -> Future[Value]:
    """On a thread that does not keep the program from ending."""
    future: Future[Value] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)
        wake()

    threading.Thread(target=run, name=THREAD_NAME, daemon=True).start()
    return future


class Latest(Generic[Value]):
    """A value made in the background, one at a time, for whatever was last asked."""

    def __init__(self) -> None:
        self.value: Value | None = None
        self.key: Hashable = None  # that the value was made for
        self._making: tuple[Hashable, Future[Value]] | None = None

    def newest(self, key: Hashable, make: Callable[[], Value], patience: float = 0.0) -> Value | None:
        """The value for `key`, or an earlier one if making that takes more than `patience` seconds."""
        self._take()
        if key != self.key and not self._making:
            self._making = key, in_background(make)
            if patience and wait([self._making[1]], patience).done:
                self._take()
        return self.value

    def _take(self) -> None:
        if self._making and self._making[1].done():
            (self.key, future), self._making = self._making, None
            self.value = future.result()

    def exact(self, key: Hashable, make: Callable[[], Value]) -> Value | None:
        value = self.newest(key, make)
        return value if key == self.key else None
