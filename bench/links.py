"""The least of a client for each of ecsd's transports, in the room "bench" and as its admin."""

import base64
import json
import os
import socket
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any

from harness import BenchmarkError
from servers import LOOPBACK, PATIENCE_SECONDS, Ecsd

PATH = "/rooms/bench"


def request(method: str, **params: object) -> bytes:
    return json.dumps({"id": 0, "method": method, "params": params}, separators=(",", ":")).encode()


def result_of(message: bytes) -> Any:
    reply = json.loads(message)
    if "result" not in reply:
        raise BenchmarkError(f"ecsd refused a request: {reply}")
    return reply["result"]


class Link(ABC):
    def __init__(self, server: Ecsd) -> None:
        self.token = server.token
        self.socket = socket.create_connection((LOOPBACK, server.port), PATIENCE_SECONDS)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.input = self.socket.makefile("rb")
        self.greet()

    @abstractmethod
    def greet(self) -> None:
        """Says all that must come before the first request."""

    @abstractmethod
    def frame(self, message: bytes) -> bytes:
        """What goes on the wire for it."""

    @abstractmethod
    def receive(self) -> bytes:
        """Waits for the next message."""

    def send(self, messages: Iterable[bytes]) -> None:
        self.socket.sendall(b"".join(map(self.frame, messages)))

    def call(self, method: str, **params: object) -> Any:
        self.send([request(method, **params)])
        return result_of(self.receive())

    def close(self) -> None:
        self.input.close()
        self.socket.close()

    def head(self, method: str, headers: dict[str, object]) -> bytes:
        lines = [f"{method} {PATH} HTTP/1.1", f"Host: {LOOPBACK}",
                 *(f"{name}: {value}" for name, value in headers.items()), "", ""]
        return "\r\n".join(lines).encode()

    def receive_head(self, status: bytes) -> dict[bytes, bytes]:
        if (line := self.input.readline()).split()[1:2] != [status]:
            raise BenchmarkError(f"ecsd answered with {line!r}")
        headers = {}
        while line := self.input.readline().strip():
            name, _, value = line.partition(b":")
            headers[name.lower()] = value
        return headers


class Tcp(Link):
    def greet(self) -> None:
        self.call("auth", token=self.token)
        self.call("join", room="bench")

    def frame(self, message: bytes) -> bytes:
        return message + b"\n"

    def receive(self) -> bytes:
        if not (line := self.input.readline()):
            raise BenchmarkError("ecsd hung up")
        return line


class WebSocket(Link):
    WHOLE_TEXT = 0x81
    MASKED = 0x80
    LENGTH_SIZES = {126: 2, 127: 8}

    def greet(self) -> None:
        self.socket.sendall(self.head("GET", {
            "Upgrade": "websocket", "Connection": "Upgrade", "Sec-WebSocket-Version": 13,
            "Sec-WebSocket-Key": base64.b64encode(os.urandom(16)).decode()}))
        self.receive_head(b"101")
        self.call("auth", token=self.token)

    def frame(self, message: bytes) -> bytes:
        size, mask = len(message), os.urandom(4)
        length = (bytes([self.MASKED | size]) if size < 126
                  else bytes([self.MASKED | 126]) + size.to_bytes(2) if size < 1 << 16
                  else bytes([self.MASKED | 127]) + size.to_bytes(8))
        masked = int.from_bytes(message) ^ int.from_bytes((mask * size)[:size])
        return bytes([self.WHOLE_TEXT]) + length + mask + masked.to_bytes(size)

    def receive(self) -> bytes:
        """No run is idle for long enough to be pinged."""
        start = self.input.read(2)
        if len(start) < 2 or start[0] != self.WHOLE_TEXT:
            raise BenchmarkError(f"ecsd began a frame with {start!r}")
        size = start[1]
        if size in self.LENGTH_SIZES:
            size = int.from_bytes(self.input.read(self.LENGTH_SIZES[size]))
        return self.input.read(size)


class Http(Link):
    def greet(self) -> None:
        """Each request carries the token and the room."""

    def frame(self, message: bytes) -> bytes:
        return self.head("POST", {"Authorization": f"Bearer {self.token}",
                                  "Content-Type": "application/json",
                                  "Content-Length": len(message)}) + message

    def receive(self) -> bytes:
        return self.input.read(int(self.receive_head(b"200")[b"content-length"]))
