"""Processes that answer requests, so that a slow one can be stopped and holds up no other."""

import multiprocessing
import signal
from multiprocessing.pool import Pool
from queue import Empty, LifoQueue
from typing import Any

from symreg.web.service import refusal, respond

MOST_AT_ONCE = 4


def _prepare() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to handle


def _warm_up() -> None:
    respond({"action": "solve", "command": "regress", "options": {"x": "1 2 4", "y": "1 3 4"}})


def _started() -> Pool:
    return multiprocessing.get_context("spawn").Pool(1, _prepare)


class Workers:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._idle: LifoQueue[Pool | None] = LifoQueue()  # None is a worker not yet needed
        for _ in range(MOST_AT_ONCE - 1):
            self._idle.put(None)
        first = _started()
        first.apply_async(_warm_up)
        self._idle.put(first)

    def respond(self, request: object) -> dict[str, Any]:
        try:
            worker: Pool | None = self._idle.get(timeout=self._seconds)
        except Empty:
            return refusal("Too many problems are being worked at once. Try again in a moment.")
        try:
            worker = worker or _started()
            return worker.apply_async(respond, (request,)).get(self._seconds)
        except multiprocessing.TimeoutError:
            assert worker
            worker.terminate()
            worker = None
            return refusal(
                f"This took over {self._seconds:g} seconds and was stopped. The command line has no time limit."
            )
        finally:
            self._idle.put(worker)

    def close(self) -> None:
        while not self._idle.empty():
            if worker := self._idle.get():
                worker.terminate()
