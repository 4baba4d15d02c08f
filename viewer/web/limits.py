"""How much of the server a client may have. docs/api.md states these."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    connections: int = 1000
    viewers: int = 500
    """Clients of the WebSocket."""
    request_seconds: float = 10
    """For a whole request to arrive, body and all."""
    unread_seconds: float = 20
    """For a client to read any of what is waiting for it."""
    ping_seconds: float = 20
    """Between a WebSocket's pings, and for the answer to each."""
    socket_message_bytes: int = 4096
    socket_burst_bytes: int = 65_536
    """Sent to the WebSocket between two checks of the connections."""
    read_burst_seconds: float = 3
    """Of the server's time, that one address's reads may take at full speed."""
    read_share: float = 0.2
    """Of the server's time, that they may take after that."""
    longest_hold_seconds: float = 5
    """That one slow read can cost the next."""
    waiting_reads: int = 500
    """From one address."""
