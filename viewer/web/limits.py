"""How much of the server a client may have. docs/reference/api.md states these."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    connections: int = 1000
    viewers: int = 500
    """The most clients that the WebSocket may have."""
    request_seconds: float = 10
    """The time allowed for a whole request to arrive, including its body."""
    unread_seconds: float = 20
    """How long a client may go without reading any of what is waiting for it."""
    ping_seconds: float = 20
    """The time between a WebSocket's pings, and the time allowed to answer each."""
    socket_message_bytes: int = 4096
    socket_burst_bytes: int = 65_536
    """The most that a client may send to the WebSocket between two checks of the connections."""
    read_burst_seconds: float = 3
    """The server time that one address's reads may use before they are slowed."""
    read_share: float = 0.2
    """The fraction of the server's time that an address's reads may use once they are slowed."""
    longest_hold_seconds: float = 5
    """The longest that one slow read can delay the next."""
    waiting_reads: int = 500
    """The most reads that one address may have waiting."""
