"""A running `snowmint serve`, and a client of it."""

import http.client
import json
import socket
import time
from dataclasses import dataclass
from urllib.parse import urlsplit

from harness.children import PATIENCE_S

FIXED = ("--layout", "standard", "--field", "worker=1")


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    text: str

    @property
    def value(self):
        assert self.headers["Content-Type"] == "application/json"
        return json.loads(self.text)

    @property
    def refusal(self):
        assert set(self.value) == {"code", "message"}
        return self.status, self.value["code"]


class Service:
    def __init__(self, process):
        self.process = process
        line = process.stdout.readline()
        assert line.startswith("Listening on http://127.0.0.1:"), line or process.stderr.read()
        self.address = "127.0.0.1", urlsplit(line.split()[-1]).port

    def ask(self, path, body=None, method=None, **headers):
        """Every reply, of any status, is checked for the headers that keep it out of caches and browsers."""
        connection = http.client.HTTPConnection(*self.address, timeout=PATIENCE_S)
        try:
            connection.request(method or ("GET" if body is None else "POST"), path, body, headers)
            response = connection.getresponse()
            reply = Reply(response.status, response.headers, response.read().decode())
        finally:
            connection.close()
        assert reply.headers["Cache-Control"] == "no-store"
        assert reply.headers["X-Content-Type-Options"] == "nosniff"
        return reply

    def one(self, path="/api/snowflake/get/any"):
        reply = self.ask(path)
        assert reply.status == 200, reply.text
        assert reply.headers["Content-Type"].startswith("text/plain")
        assert reply.text.isdigit()
        return int(reply.text)

    def batch(self, count, path="/api/snowflake/batch"):
        reply = self.ask(f"{path}?count={count}")
        assert reply.status == 200, reply.text
        assert [type(text) for text in reply.value["ids"]] == [str] * count
        return [int(text) for text in reply.value["ids"]]

    def metrics(self):
        lines = self.ask("/metrics").text.splitlines()
        return {name: int(value) for name, value in (line.split(" ") for line in lines if not line.startswith("#"))}

    def send(self, raw):
        """A connection on which these bytes were sent."""
        connection = socket.create_connection(self.address, timeout=PATIENCE_S)
        connection.sendall(raw)
        return connection

    def stop(self, number):
        """Its exit status after this signal."""
        self.process.send_signal(number)
        return self.process.wait(PATIENCE_S)


def rest_of(connection):
    with connection, connection.makefile("rb") as stream:
        return stream.read()


def eventually(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)
