"""Reads servers' addresses, as people type them."""

import re
from base64 import b64encode
from ipaddress import ip_address
from urllib.parse import unquote

from engine.llm.request import Failure

MOST_SERVERS = 16
OLLAMAS_PORT = 11434
_ADDRESS = re.compile(
    r"(?P<scheme>https?://)(?:(?P<login>[^/]*)@)?(?P<rest>(?P<host>\[[^]]+\]|[^/:@]+)(?::\d{1,5})?(?:/[^@]*)?)",
    re.IGNORECASE,
)
_NAME_ON_A_LAN = re.compile(r"[^.]+|.*\.(?:localhost|local|lan|internal|home\.arpa)", re.IGNORECASE)


def listed_in(typed: str, setting: str) -> tuple[str, ...]:
    listed = [address.rstrip("/").removesuffix("/chat/completions") for address in re.findall(r"[^\s,;]+", typed)]
    if not 1 <= len(listed) <= MOST_SERVERS:
        raise Failure("setup", f"{setting} lists {len(listed)} servers. Give from 1 to {MOST_SERVERS}, with commas.")
    addresses = tuple(dict.fromkeys(address if "://" in address else f"http://{address}" for address in listed))
    if wrong := next((address for address in addresses if not _ADDRESS.fullmatch(address)), None):
        if "@" in typed:
            fix = "In a password, write / as %2F, a comma as %2C and a semicolon as %3B."
            raise Failure("setup", f"{setting}: it is not an address. {fix}")
        raise Failure("setup", f'{setting}: "{wrong}" is not an address. Write it like http://192.168.1.20:11434')
    return addresses


def from_ollama_host(typed: str) -> str:
    """Reads OLLAMA_HOST as Ollama does: any part may be left out, and "every interface" means this machine."""
    scheme, separator, rest = ("https://ollama.com" if typed == "ollama.com" else typed).rpartition("://")
    place, slash, path = rest.partition("/")
    place = f"[{place}]" if place.count(":") > 1 and "[" not in place and "@" not in place else place
    place = re.sub(r"^(?:0\.0\.0\.0|\[::\])?(?=:|$)", "127.0.0.1", place)
    port = "" if separator or re.search(r":\d+$", place) else f":{OLLAMAS_PORT}"
    return f"{scheme or 'http'}://{place}{port}{slash}{path}"


def host_of(address: str) -> str:
    return _parts(address)["host"].strip("[]").casefold()


def is_on_this_network(address: str) -> bool:
    try:
        return not ip_address(host_of(address)).is_global
    except ValueError:
        return bool(_NAME_ON_A_LAN.fullmatch(host_of(address)))


def without_login(address: str) -> str:
    parts = _ADDRESS.fullmatch(address)
    return parts["scheme"] + parts["rest"] if parts else address


def login_header(address: str) -> dict[str, str]:
    """Turns the "user:password@" of an address into a header, because the HTTP client under litellm refuses it."""
    login = _parts(address)["login"]
    return {"Authorization": f"Basic {b64encode(unquote(login).encode()).decode()}"} if login else {}


def _parts(address: str) -> re.Match[str]:
    parts = _ADDRESS.fullmatch(address)
    assert parts, "`listed_in` has passed it"
    return parts
