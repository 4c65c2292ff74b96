"""JSON-RPC over one socket, with no thread: input is read only while somebody waits.

It reads whenever it writes, so neither end can block the other. Replies come in the order of their
requests, and each goes to its handler whether or not anybody still waits for it. So a wait can be
given up at any time. Only an interrupt within the few statements that move bytes or a message from
one place to the next could lose something, and that closes the link.
"""

import json
import selectors
import socket
import time
from collections import deque
from collections.abc import Callable
from typing import Any

from .commands import Json, encode
from .errors import Disconnected, Timeout, error_from

_READ_SIZE = 64 * 1024

ReplyHandler = Callable[[Any], object]
NotificationHandler = Callable[[str, Json, int], None]
"""It gets the method, the params, and the message's size in bytes."""


class Link:
    def __init__(self, stream: socket.socket, on_notification: NotificationHandler) -> None:
        stream.setblocking(False)
        self._stream = stream
        self._on_notification = on_notification
        self._selector = selectors.DefaultSelector()
        self._selector.register(stream, selectors.EVENT_READ)
        self._unsent = bytearray()
        self._partial = bytearray()
        self._lines: deque[bytearray] = deque()
        self._awaited: deque[ReplyHandler] = deque()
        self._is_torn = False
        self._last_words: str | None = None
        self._end: str | None = None

    @property
    def is_closed(self) -> bool:
        if self._is_torn:
            self.close("the connection was closed by an interrupt in the middle of a transfer")
        return self._end is not None

    @property
    def unsent_size(self) -> int:
        return len(self._unsent)

    def close(self, reason: str) -> None:
        if self._end is None:
            self._end = reason
            self._selector.close()
            self._stream.close()

    def submit(self, message: Json | list[Json], on_reply: ReplyHandler) -> None:
        """Queues a message that has an id, for the next wait to send."""
        line = encode(message)
        self._require_open()
        self._is_torn = True
        self._unsent += line
        self._awaited.append(on_reply)
        self._is_torn = False

    def submit_in_handler(self, message: Json, on_reply: ReplyHandler) -> None:
        """The same from within a handler, where the link is in mid-step already."""
        self._unsent += encode(message)
        self._awaited.append(on_reply)

    def wait(self, is_done: Callable[[], object], timeout: float | None) -> None:
        """Sends, and hands over what comes, until the condition holds."""
        deadline = None if timeout is None else time.monotonic() + timeout
        is_late = False
        while not is_done():
            self._require_open()
            if self._lines:
                self._deliver()
            elif is_late:
                raise Timeout(f"nothing came from the daemon within {timeout:g} s")
            else:
                left = None if deadline is None else deadline - time.monotonic()
                is_late = left is not None and left <= 0
                self._transfer(left)

    def _require_open(self) -> None:
        if self.is_closed:
            raise Disconnected(self._end)

    def _transfer(self, timeout: float | None) -> None:
        if self._unsent and self._send():
            return
        events = selectors.EVENT_READ | (selectors.EVENT_WRITE if self._unsent else 0)
        self._selector.modify(self._stream, events)
        for _, ready in self._selector.select(timeout):
            if ready & selectors.EVENT_READ:
                self._receive()

    def _send(self) -> bool:
        """Gives whether any went."""
        before = len(self._unsent)
        self._is_torn = True
        try:
            del self._unsent[: self._stream.send(self._unsent)]
        except BlockingIOError:
            pass
        except ConnectionError:
            self._unsent.clear()  # the daemon's reason may still be there to read
        self._is_torn = False
        return len(self._unsent) < before

    def _receive(self) -> None:
        self._is_torn = True
        try:
            chunk = self._stream.recv(_READ_SIZE)
            if not chunk:
                self._lose("the daemon closed it")
            self._partial += chunk
            if b"\n" in chunk:
                *lines, self._partial = self._partial.split(b"\n")
                self._lines.extend(lines)
        except BlockingIOError:
            pass
        except OSError as cause:
            self._lose(cause.strerror)
        self._is_torn = False

    def _lose(self, reason: str) -> None:
        self.close(f"lost the connection: {self._last_words or reason}")

    def _deliver(self) -> None:
        line = self._lines[0]
        try:
            message = json.loads(line.decode())
            first = message[0] if isinstance(message, list) else message
            is_expected = first["jsonrpc"] == "2.0" and ("method" in first or self._awaited)
        except (ValueError, LookupError, TypeError):
            is_expected = False
        if not is_expected:
            self.close(f"what answered is not ecsd: it said {bytes(line[:80])!r}")
            return

        self._is_torn = True
        self._lines.popleft()
        self._last_words = _complaint_in(first)
        if "method" in first:
            self._on_notification(message["method"], message["params"], len(line))
        else:
            self._awaited.popleft()(message)
        self._is_torn = False


def _complaint_in(message: Json) -> str | None:
    """What would be the daemon's reason, if it now closed the connection."""
    if message.get("method") == "warning":
        return str(error_from(message["params"]))
    if "error" in message and message["id"] is None:
        return str(error_from(message["error"]))
    return None
