import os
import re
import signal
import subprocess

import pytest

from tests.command import SYMREG


@pytest.fixture(scope="session")
def address(tmp_path_factory):
    """A real `symreg serve`, which must end quietly and leave nothing behind."""
    folder = tmp_path_factory.mktemp("serving")
    server = subprocess.Popen(
        [*SYMREG, "serve", "--port", "0"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        cwd=folder,
        env={**os.environ, "TMPDIR": str(folder)},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )
    try:
        yield re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())[0]
        server.send_signal(signal.SIGINT)
        assert "Traceback" not in server.communicate(timeout=30)[1]
        assert list(folder.iterdir()) == []
    finally:
        server.kill()
