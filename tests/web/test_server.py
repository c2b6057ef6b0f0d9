import json
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection

import pytest

from symreg.web.server import LARGEST_REQUEST
from symreg.web.workers import Workers
from tests.command import run

QUICK = {"action": "solve", "command": "gof", "options": {"observed": "35 50 30"}}
# Thousands of critical values, each to a thousand digits: minutes of work.
AREAS = " ".join(f"{share}%" for share in range(1, 21))
SLOW = {
    "action": "solve",
    "command": "table",
    "options": {"distribution": "F", "digits": "1000", "alpha": AREAS},
}


def send(address, body=None, path="/api", **headers):
    connection = HTTPConnection(address.removeprefix("http://"), timeout=60)
    content = body if isinstance(body, bytes | None) else json.dumps(body)
    headers = {"Content-Type": "application/json", **headers}
    connection.request("GET" if body is None else "POST", path, content, headers)
    response = connection.getresponse()
    return response.status, response.read()


def test_only_its_own_address_is_answered(address):
    assert send(address, QUICK, Origin=address)[0] == 200
    assert send(address, QUICK, Origin="http://elsewhere.example")[0] == 403
    assert send(address, QUICK, Origin="null")[0] == 403
    assert send(address, QUICK, Host="elsewhere.example")[0] == 400
    assert send(address, path="/", Host="elsewhere.example")[0] == 400


@pytest.mark.parametrize("path", ["/static/../server.py", "/static/%2e%2e/server.py", "/server.py"])
def test_only_the_page_is_served(address, path):
    assert send(address, path=path)[0] == 404


def test_bad_requests_get_a_message(address):
    for body in (b"{", b"[" * 100_000, b"\xff"):
        status, reply = send(address, body)
        assert status == 400
        assert json.loads(reply)["error"]["message"]
    assert send(address, b"", **{"Content-Length": str(LARGEST_REQUEST + 1)})[0] == 413


def test_precisions_do_not_disturb_each_other(address):
    def critical(digits):
        options = {"distribution": "chi2", "df": "2", "digits": str(digits)}
        return send(address, {"action": "solve", "command": "critical", "options": options})[1].decode()

    with ThreadPoolExecutor(3) as threads:
        replies = list(threads.map(critical, [4, 40] * 6))
    # With 2 degrees of freedom the critical value is −2 ln α.
    assert all(">5.991<" in reply for reply in replies[::2])
    assert all(">5.991464547107981986870447152285081551353<" in reply for reply in replies[1::2])


def test_a_slow_request_is_stopped_and_holds_up_no_other():
    workers = Workers(seconds=10)
    try:
        with ThreadPoolExecutor(1) as thread:
            slow = thread.submit(workers.respond, SLOW)
            time.sleep(0.2)
            assert "html" in workers.respond(QUICK)
            assert not slow.done()
            assert "was stopped" in slow.result()["error"]["message"]
        assert "html" in workers.respond(QUICK)
    finally:
        workers.close()


def test_a_port_in_use_is_refused(address):
    done = run("serve", "--port", address.rpartition(":")[2], timeout=60)
    assert done.returncode == 2
    assert done.stderr.startswith("Error: Cannot listen")
