"""Serves the page, to this machine only."""

import signal
from collections.abc import Callable
from typing import Any

import waitress
from flask import Flask, Response, abort, jsonify, request
from werkzeug.exceptions import HTTPException

from symreg.core.errors import InputError
from symreg.render.html import stylesheet
from symreg.web.service import refusal
from symreg.web.workers import MOST_AT_ONCE, Workers

HOST = "127.0.0.1"
LARGEST_REQUEST = 16 << 20  # bytes
LONGEST_REQUEST = 30  # seconds

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; font-src 'self' data:; "
    "style-src 'self' 'unsafe-inline'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


def create_app(respond: Callable[[object], dict[str, Any]]) -> Flask:
    app = Flask(__name__)
    app.config.update(TRUSTED_HOSTS=[HOST, "localhost"], MAX_CONTENT_LENGTH=LARGEST_REQUEST)
    app.json.sort_keys = False  # type: ignore[attr-defined]

    @app.before_request
    def refuse_other_sites() -> None:
        if request.origin not in (None, f"http://{request.host}"):
            abort(403, "This page answers only its own address.")

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(HTTPException)
    def explain(error: HTTPException) -> tuple[Response, int]:
        return jsonify(refusal(error.description or error.name)), error.code or 500

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.get("/solution.css")
    def solution_style() -> Response:
        return Response(stylesheet(), mimetype="text/css")

    @app.post("/api")
    def api() -> Response:
        try:
            asked = request.get_json()
        except RecursionError:
            abort(400, "The request is nested too deeply.")
        return jsonify(respond(asked))

    return app


def serve(port: int = 8000) -> None:
    """Serves the page until Ctrl-C. Port 0 takes any that is free."""
    workers = Workers(LONGEST_REQUEST)
    try:
        server = waitress.create_server(
            create_app(workers.respond),
            host=HOST,
            port=port,
            threads=2 * MOST_AT_ONCE,
            max_request_body_size=LARGEST_REQUEST,
            channel_timeout=LONGEST_REQUEST,
            # Past these sizes waitress would buffer on disk, and nothing of the user's is to be stored.
            inbuf_overflow=2 * LARGEST_REQUEST,
            outbuf_overflow=1 << 30,
        )
    except OSError as error:
        workers.close()
        raise InputError(
            f"Cannot listen on port {port}: {error.strerror}. Choose another with --port."
        ) from error
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the workers are stopped too
    print(f"symreg is at http://{HOST}:{server.effective_port}/  (Ctrl-C stops it)", flush=True)
    try:
        server.run()
    finally:
        workers.close()
