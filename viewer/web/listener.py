"""The page's socket, and the addresses by which it is reached."""

import errno
import ipaddress
import secrets
import socket
from typing import Self

import ifaddr

from engine.errors import TownError


class Listener:
    """The page's socket. It is bound before the town opens, so that a busy port stops the program before any change."""

    def __init__(self, host: str, port: int) -> None:
        self.token = secrets.token_urlsafe(12)
        try:
            self.socket = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                raise TownError(f"Port {port} is already in use. Choose another, as in: --port {port + 1}") from error
            raise TownError(
                f"Cannot listen on {host}, port {port} ({error.strerror}). Check --host and --port."
            ) from error
        bound, self.port = self.socket.getsockname()[:2]
        address = ipaddress.ip_address(bound)
        self.local_url = self._url(
            "127.0.0.1"
            if address.is_unspecified and address.version == 4
            else "::1"
            if address.is_unspecified
            else bound
        )
        on_lan = _lan_address() if address.is_unspecified else None if address.is_loopback else bound
        self.lan_url = self._url(on_lan) if on_lan else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.socket.close()

    def _url(self, address: str) -> str:
        return f"http://[{address}]:{self.port}/" if ":" in address else f"http://{address}:{self.port}/"


def _lan_address() -> str | None:
    """This machine's LAN address, if it has one. A home network's range is preferred to a VPN's or a container's."""
    found = [
        ipaddress.ip_address(ip.ip) for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)
    ]
    usable = [str(address) for address in found if not (address.is_loopback or address.is_link_local)]
    return min(
        usable, key=lambda address: (not address.startswith("192.168."), not address.startswith("10.")), default=None
    )
