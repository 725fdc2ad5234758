"""A mock model on loopback that speaks OpenAI's two APIs and Anthropic's, streamed or not.

It answers a request to run the tests with a call of `bash`, and anything else with text.
"""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from uuid import uuid4

FRESH, CACHED, OUTPUT = 700, 300, 25
COMMAND, REPLY = "pytest -q", "I have looked at the tests."

_ARGUMENTS = json.dumps({"command": COMMAND})


@contextmanager
def serving():
    """Gives the model's address."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        latest = (request.get("messages") or request["input"])[-1]
        answer, stream = _APIS[self.path.rpartition("/")[2]]
        response = answer(request["model"], "run the tests" in json.dumps(latest))
        if request.get("stream"):
            self._send("text/event-stream", "".join(map(_frame, stream(response))))
        else:
            self._send("application/json", json.dumps(response))

    def _send(self, content_type, text):
        self.send_response(200)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


def _frame(event):
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n"


def _id(prefix):
    return prefix + uuid4().hex[:20]


def _completion(model, calls):
    function = {"name": "bash", "arguments": _ARGUMENTS}
    call = {"index": 0, "id": _id("call_"), "type": "function", "function": function}
    said = {"content": None, "tool_calls": [call]} if calls else {"content": REPLY}
    ending = "tool_calls" if calls else "stop"
    return {
        "id": _id("chatcmpl-"),
        "object": "chat.completion",
        "created": 1,
        "model": model,
        "choices": [
            {"index": 0, "message": {"role": "assistant", **said}, "finish_reason": ending}
        ],
        "usage": {
            "prompt_tokens": FRESH + CACHED,
            "completion_tokens": OUTPUT,
            "total_tokens": FRESH + CACHED + OUTPUT,
            "prompt_tokens_details": {"cached_tokens": CACHED},
        },
    }


def _completion_chunks(response):
    chunk, [choice] = response | {"object": "chat.completion.chunk"}, response["choices"]
    for delta, ending in ((choice["message"], None), ({}, choice["finish_reason"])):
        part = {"index": 0, "delta": delta, "finish_reason": ending}
        yield chunk | {"choices": [part], "usage": None}
    yield chunk | {"choices": []}


def _response(model, calls):
    call = {"type": "function_call", "id": _id("fc_"), "call_id": _id("call_"), "name": "bash"}
    text = {"type": "output_text", "text": REPLY, "annotations": []}
    message = {"type": "message", "id": _id("msg_"), "role": "assistant", "content": [text]}
    item = call | {"arguments": _ARGUMENTS} if calls else message
    return {
        "id": _id("resp_"),
        "object": "response",
        "created_at": 1,
        "status": "completed",
        "model": model,
        "output": [item | {"status": "completed"}],
        "usage": {
            "input_tokens": FRESH + CACHED,
            "input_tokens_details": {"cached_tokens": CACHED},
            "output_tokens": OUTPUT,
            "output_tokens_details": {"reasoning_tokens": 0},
            "total_tokens": FRESH + CACHED + OUTPUT,
        },
    }


def _message(model, calls):
    call = {"type": "tool_use", "id": _id("toolu_"), "name": "bash", "input": {"command": COMMAND}}
    return {
        "id": _id("msg_"),
        "type": "message",
        "role": "assistant",
        "model": model,
        "content": [call if calls else {"type": "text", "text": REPLY}],
        "stop_reason": "tool_use" if calls else "end_turn",
        "usage": {
            "input_tokens": FRESH,
            "cache_read_input_tokens": CACHED,
            "cache_creation_input_tokens": 0,
            "output_tokens": OUTPUT,
        },
    }


def _message_events(message):
    [block] = message["content"]
    if block["type"] == "text":
        empty, delta = {"text": ""}, {"type": "text_delta", "text": REPLY}
    else:
        empty, delta = {"input": {}}, {"type": "input_json_delta", "partial_json": _ARGUMENTS}
    begun = {"content": [], "stop_reason": None, "usage": message["usage"] | {"output_tokens": 0}}
    ending = {"stop_reason": message["stop_reason"]}
    yield {"type": "message_start", "message": message | begun}
    yield {"type": "content_block_start", "index": 0, "content_block": block | empty}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": ending, "usage": {"output_tokens": OUTPUT}}
    yield {"type": "message_stop"}


_APIS = {
    "completions": (_completion, _completion_chunks),
    "responses": (_response, None),
    "messages": (_message, _message_events),
}
