"""Marks regions for Rankgauge in Python.

Copy this file beside your program, or install it with pip. Without `rankgauge run`
the marks do nothing.

    with rankgauge.region("solve"):
        solve()

SPDX-License-Identifier: Apache-2.0
"""

import contextlib
import ctypes
from collections.abc import Callable

__all__ = ["moved", "region"]


def _find(symbol: str, *more: type) -> Callable[..., None]:
    # PyDLL keeps the interpreter's lock, which costs more to give up than a mark does.
    function = getattr(ctypes.PyDLL(None), symbol, None)
    if function is None:
        return lambda *arguments: None
    function.argtypes = [ctypes.c_char_p, ctypes.c_size_t, *more]
    function.restype = None
    return function


_start = _find("rankgauge_start_region")
_stop = _find("rankgauge_stop_region")
_moved = _find("rankgauge_region_moved", ctypes.c_double)


def _encoded(name: str) -> bytes:
    return name.encode(errors="backslashreplace")


class region(contextlib.ContextDecorator):
    """A visit to the region of that name on this thread, in `with` or as a decorator."""

    def __init__(self, name: str) -> None:
        self._name = _encoded(name)

    def __enter__(self) -> "region":
        _start(self._name, len(self._name))
        return self

    def __exit__(self, *error: object) -> None:
        _stop(self._name, len(self._name))


def moved(name: str, count: float) -> None:
    """Adds to the bytes that the region has read from memory and written to it."""
    encoded = _encoded(name)
    _moved(encoded, len(encoded), count)
