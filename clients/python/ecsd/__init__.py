"""The client of ecsd, for scripts and notebooks. Start with connect()."""

from .client import Client, connect
from .commands import Command, Json, command
from .errors import Disconnected, Error, ErrorKind, PartlyFailed, Timeout
from .feeds import Delta, Events, Feed, Message, Subscription
from .mirror import Mirror
from .tables import Columns, Rows

__all__ = [
    "Client",
    "Columns",
    "Command",
    "Delta",
    "Disconnected",
    "Error",
    "ErrorKind",
    "Events",
    "Feed",
    "Json",
    "Message",
    "Mirror",
    "PartlyFailed",
    "Rows",
    "Subscription",
    "Timeout",
    "command",
    "connect",
]
