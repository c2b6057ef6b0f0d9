"""Processes that answer requests, so that a slow one can be stopped and holds up no other."""

import multiprocessing
import signal
import time
from multiprocessing.pool import Pool
from queue import Empty, LifoQueue
from threading import Semaphore
from typing import Any

from symreg.web.service import refusal, respond

MOST_AT_ONCE = 4

_PATIENCE = 1  # seconds: about what a new worker takes to import all that it needs
_WARM_UPS = (
    {"command": "regress", "options": {"x": "1 2 4", "y": "1 3 4"}},
    {"command": "derive", "options": {"topic": "simple"}},
)


def _prepare() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to handle


def _warm_up() -> None:
    for problem in _WARM_UPS:
        respond({"action": "solve", **problem})


def _started() -> Pool:
    return multiprocessing.get_context("spawn").Pool(1, _prepare)


class Workers:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._idle: LifoQueue[Pool] = LifoQueue()
        self._unstarted = Semaphore(MOST_AT_ONCE - 1)
        self._add_warm()

    def _add_warm(self) -> None:
        worker = _started()
        worker.apply_async(_warm_up)
        self._idle.put(worker)

    def _free(self) -> Pool | None:
        deadline = time.monotonic() + self._seconds
        while time.monotonic() < deadline:
            try:
                return self._idle.get(timeout=min(_PATIENCE, self._seconds / 2))
            except Empty:
                if self._unstarted.acquire(blocking=False):
                    return _started()
        return None

    def respond(self, request: object) -> dict[str, Any]:
        if request == {"action": "catalogue"}:
            return respond(request)  # the page opens without waiting for a worker to start
        if (worker := self._free()) is None:
            return refusal("Too many problems are being worked at once. Try again in a moment.")
        result = worker.apply_async(respond, (request,))
        result.wait(self._seconds)
        if result.ready():
            self._idle.put(worker)
            return result.get()
        worker.terminate()
        self._add_warm()
        return refusal(
            f"This took over {self._seconds:g} seconds and was stopped. The command line has no time limit."
        )

    def close(self) -> None:
        while not self._idle.empty():
            self._idle.get().terminate()
