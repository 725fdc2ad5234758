"""Small samples, and a stand-in for an OpenAI-compatible server on this machine."""

import json
import threading
from contextlib import contextmanager
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from nirboard.config import ConfigFiles
from nirboard.review.sampling.sample import Case, Population, Sample
from nirboard.review.settings import REVIEW_FILE, ReviewSettings
from nirboard.review.turns import ReviewTurn

NOW = datetime(2026, 3, 9, tzinfo=UTC)


def review_settings(**changes):
    return ConfigFiles().load(ReviewSettings, REVIEW_FILE, changes)


SETTINGS = review_settings()


def turn(event, text="Still broken.", *, session="one", reply="Done.", number=0):
    said = {"request": "Fix it.", "reply": reply, "text": text}
    return ReviewTurn(event=event, session=session, number=number, tool_calls=0, **said)


def sample(*cases):
    """Each case is a probability, or None for an uncertain turn, and then its events."""
    return Sample(
        name="s12e4567",
        drawn=NOW,
        population=Population(track="live", start=None, end=None, batch=1, max_turns=9, erased=0),
        labels=tuple(SETTINGS.labels),
        ratings=tuple(SETTINGS.ratings),
        cases=[
            Case(draw="random" if chance else "uncertain", probability=chance, events=events)
            for chance, *events in cases
        ],
    )


def completion(content, tokens=10):
    body = {"choices": [{"message": {"content": content}}], "usage": {"total_tokens": tokens}}
    return 200, body, {}


@contextmanager
def chat_server(answer):
    """`answer` takes a request's body, and gives a status, a body and headers."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.seen.append({"path": self.path, "headers": self.headers, "body": request})
            status, body, headers = answer(request)
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def log_message(self, *_): ...

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.seen, server.url = [], f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
