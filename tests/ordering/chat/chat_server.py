"""A stand-in for a chat model's server, on this machine."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def reply(order, non_answers=(), is_scale=True, is_sure=True):
    return {
        "is_scale": is_scale,
        "order": list(order),
        "non_answers": list(non_answers),
        "is_sure": is_sure,
    }


class ChatServer(ThreadingHTTPServer):
    """`answer` makes a reply of the values sent. Each of `failures` is served first, once."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer = lambda values: reply(sorted(values, reverse=True))
        self.failures = []  # a status, headers and a body
        self.requests = []
        self.settings = {
            "chat_url": f"http://127.0.0.1:{self.server_port}/v1",
            "chat_model": "mock",
        }
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    @property
    def questions(self):
        return [json.loads(request["messages"][-1]["content"]) for request in self.requests]

    @property
    def sets(self):
        return sorted(sorted(question["values"]) for question in self.questions)

    def __exit__(self, *error):
        self.shutdown()
        super().__exit__(*error)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, request = (
            self.server,
            json.loads(self.rfile.read(int(self.headers["content-length"]))),
        )
        headers = {name.lower(): value for name, value in self.headers.items()}
        server.requests.append(request | {"path": self.path, "headers": headers})
        if server.failures:
            return self._send(*server.failures.pop(0))
        answer = server.answer(json.loads(request["messages"][-1]["content"])["values"])
        content = json.dumps(answer) if isinstance(answer, dict) else answer
        return self._send(200, {}, json.dumps({"choices": [{"message": {"content": content}}]}))

    def _send(self, status, headers, body):
        self.send_response(status)
        usual = {"content-type": "application/json", "retry-after-ms": "1"}
        for name, value in (usual | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass
