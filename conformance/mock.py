"""A model that answers "ok" in four vendors' protocols, keeps each request, and calls tools when told to."""

import json
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]


@dataclass(frozen=True)
class Call:
    """A tool that the model calls."""

    tool: str
    arguments: Json | str
    """Text is for a free-form tool of Codex, such as `apply_patch`."""


Script = Callable[[Json], Sequence[Call]]
"""From a request's body to the calls in the answer. With none, the answer is "ok"."""


def strings(value: object) -> Iterator[str]:
    """Every string in a JSON value."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from strings(member)


class Mock(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests: list[Json] = []
        self.script: Script = lambda _: ()
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def close(self) -> None:
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    server: Mock

    def log_message(self, format: str, *arguments: object) -> None:
        pass

    def do_GET(self) -> None:
        self._send({"data": [], "models": []})

    do_HEAD = do_GET

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers.get("content-length", 0))) or "{}")
        if "count" in self.path.lower():
            return self._send({"input_tokens": 1, "totalTokens": 1})
        self.server.requests.append(body)
        turn, calls = len(self.server.requests), self.server.script(body)
        protocols = {"/messages": _anthropic, "/responses": _responses, "/chat/completions": _chat}
        protocol = next((protocol for end, protocol in protocols.items() if end in self.path), _gemini)
        whole, events = protocol(turn, str(body.get("model")), calls)
        if not body.get("stream") and "stream" not in self.path:
            return self._send(whole)
        lines = [(f"event: {it['type']}\n" if "type" in it else "") + f"data: {json.dumps(it)}\n\n" for it in events]
        self._write("text/event-stream", "".join(lines) + ("data: [DONE]\n\n" if protocol is _chat else ""))

    def _send(self, value: Json) -> None:
        self._write("application/json", json.dumps(value))

    def _write(self, kind: str, text: str) -> None:
        data = text.encode()
        try:
            self.send_response(200)
            self.send_header("content-type", kind)
            self.send_header("content-length", str(len(data)))
            self.end_headers()
            self.wfile.write(data)
        except ConnectionError:
            pass  # The host has exited without waiting for a side request, such as one for a title.


# Each protocol gives the answer in one piece, and as a stream of events.
Answer = tuple[Json, list[Json]]


def _anthropic(turn: int, model: str, calls: Sequence[Call]) -> Answer:
    message = {"id": f"msg_{turn}", "type": "message", "role": "assistant", "model": model}
    usage = {"input_tokens": 1, "output_tokens": 1}
    blocks: list[Json] = [
        {"type": "tool_use", "id": f"toolu_{turn}_{index}", "name": call.tool, "input": call.arguments}
        for index, call in enumerate(calls)
    ] or [{"type": "text", "text": "ok"}]
    stop = {"stop_reason": "tool_use" if calls else "end_turn"}
    events: list[Json] = [{"type": "message_start", "message": {**message, "content": [], "usage": usage}}]
    for index, block in enumerate(blocks):
        if calls:
            start = {**block, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
        else:
            start, delta = {**block, "text": ""}, {**block, "type": "text_delta"}
        events.append({"type": "content_block_start", "index": index, "content_block": start})
        events.append({"type": "content_block_delta", "index": index, "delta": delta})
        events.append({"type": "content_block_stop", "index": index})
    events += [{"type": "message_delta", "delta": stop, "usage": usage}, {"type": "message_stop"}]
    return {**message, **stop, "content": blocks, "usage": usage}, events


def _responses(turn: int, model: str, calls: Sequence[Call]) -> Answer:
    items: list[Json] = [
        {"call_id": f"call_{turn}_{index}", **_response_call(call)} for index, call in enumerate(calls)
    ] or [{"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "ok"}]}]
    response = {"id": f"response_{turn}", "model": model}
    events: list[Json] = [{"type": "response.created", "response": response}]
    events += [{"type": "response.output_item.done", "item": item} for item in items]
    return {**response, "output": items}, [*events, {"type": "response.completed", "response": response}]


def _chat(turn: int, model: str, calls: Sequence[Call]) -> Answer:
    tool_calls = [
        {"index": index, "id": f"call_{turn}_{index}", "type": "function", "function": _function(call)}
        for index, call in enumerate(calls)
    ]
    message = {"role": "assistant", **({"content": None, "tool_calls": tool_calls} if calls else {"content": "ok"})}
    usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
    answer = {"id": f"chat_{turn}", "created": 1, "model": model, "usage": usage}
    choice = {"index": 0, "finish_reason": "tool_calls" if calls else "stop"}
    whole = {**answer, "object": "chat.completion", "choices": [{**choice, "message": message}]}
    return whole, [{**answer, "object": "chat.completion.chunk", "choices": [{**choice, "delta": message}]}]


def _gemini(turn: int, model: str, calls: Sequence[Call]) -> Answer:
    parts: list[Json] = [{"functionCall": {"name": call.tool, "args": call.arguments}} for call in calls]
    candidate = {"content": {"role": "model", "parts": parts or [{"text": "ok"}]}, "finishReason": "STOP"}
    usage = {"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2}
    answer = {"candidates": [candidate], "usageMetadata": usage}
    return answer, [answer]


def _response_call(call: Call) -> Json:
    if isinstance(call.arguments, str):
        return {"type": "custom_tool_call", "name": call.tool, "input": call.arguments}
    return {"type": "function_call", **_function(call)}


def _function(call: Call) -> Json:
    return {"name": call.tool, "arguments": json.dumps(call.arguments)}
