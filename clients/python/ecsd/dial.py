"""Finding the daemon and its token, by the same rules as ecsctl."""

import os
import socket
from pathlib import Path

from .errors import Disconnected

_SOCKET_FILE = "ecsd.sock"
_LONGEST_SOCKET_PATH = 107


def variable(name: str) -> str | None:
    """An empty variable counts as unset."""
    return os.environ.get(name) or None


def default_data() -> Path:
    if data := variable("ECSD_DATA"):
        return Path(data)
    shared = Path(variable("XDG_DATA_HOME") or "")
    return (shared if shared.is_absolute() else Path.home() / ".local/share") / "ecsd"


def default_token() -> str:
    text, path = variable("ECSD_TOKEN"), variable("ECSD_TOKEN_FILE")
    if text and path:
        raise ValueError("ECSD_TOKEN and ECSD_TOKEN_FILE are both set: keep one")
    if path:
        return Path(path).read_text(encoding="utf-8-sig").strip()
    if text:
        return text
    raise ValueError("a token is needed: give token=, or set ECSD_TOKEN or ECSD_TOKEN_FILE")


def _connect_in(stream: socket.socket, data: Path) -> None:
    path = os.fsencode(data / _SOCKET_FILE)
    if len(path) <= _LONGEST_SOCKET_PATH:
        stream.connect(path)
        return
    directory = os.open(data, os.O_RDONLY | os.O_DIRECTORY)  # which has a short name in /proc
    try:
        stream.connect(f"/proc/self/fd/{directory}/{_SOCKET_FILE}")
    finally:
        os.close(directory)


def dial_local(data: Path, timeout: float | None) -> socket.socket:
    stream = socket.socket(socket.AF_UNIX)
    try:
        stream.settimeout(timeout)
        _connect_in(stream, data)
    except OSError as cause:
        stream.close()
        advice = (
            "run as the daemon's user, or give an address and a token"
            if isinstance(cause, PermissionError)
            else f'start one with "ecsd --data {data}", or give data= or an address'
        )
        raise Disconnected(
            f"cannot reach a daemon at {data / _SOCKET_FILE}: {cause.strerror or cause}; {advice}"
        ) from None
    return stream


def dial_tcp(address: str, timeout: float | None) -> socket.socket:
    host, _, port = address.rpartition(":")
    if not host or "/" in host or not port.isdecimal() or int(port) > 65535:
        raise ValueError(f"the address must be HOST:PORT, not {address!r}; a directory is data=")
    try:
        stream = socket.create_connection((host.strip("[]"), int(port)), timeout)
    except OSError as cause:
        reason = cause.strerror or cause
        raise Disconnected(f"cannot reach a daemon at {address}: {reason}") from None
    stream.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return stream
