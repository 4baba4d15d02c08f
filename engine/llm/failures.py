"""A true message for each way that a backend can fail."""

from engine.llm.request import Backend, Failure
from engine.llm.settings import ModelSettings
from engine.text import one_line

_SETTINGS = {
    "azure": ("AZURE_OPENAI_API_KEY", "AZURE_OPENAI_DEPLOYMENT", "AZURE_OPENAI_ENDPOINT"),
}


def setting_names(provider: str) -> tuple[str, str, str]:
    """Those of its key, its model and its address."""
    prefix = provider.upper()
    return _SETTINGS.get(provider, (f"{prefix}_API_KEY", f"{prefix}_MODEL", f"{prefix}_BASE_URL"))


def unreachable(backend: Backend) -> Failure:
    address = " or ".join(map(without_password, backend.addresses))
    mend = "Start it with: ollama serve" if backend.provider == "ollama" else "Check the network"
    message = (
        f"Cannot connect to {backend.provider} at {address}. {mend}, or correct {setting_names(backend.provider)[2]}."
    )
    return Failure("connection", message)


def passed_over(backend: Backend, address: str) -> str:
    return (
        f"The server at {without_password(address)} failed a call, so the others take its residents until it "
        f'answers again. Check that it is running, and that it has the model "{backend.model}".'
    )


def without_password(address: str) -> str:
    return address.split("@")[-1]


def timed_out(backend: Backend, seconds: float) -> Failure:
    return Failure(
        "timeout", f"{backend} timed out after {seconds:g} s. Raise LLM_TIMEOUT_SECONDS, or use a faster model."
    )


def from_status(
    backend: Backend, status: int, said: str, settings: ModelSettings, retry_after: float | None = None
) -> Failure:
    key, model, address = setting_names(backend.provider)
    said = one_line(settings.without_keys(said))
    # Gemini answers a bad key with 400.
    if status in (401, 403) or "API_KEY_INVALID" in said or "API key not valid" in said:
        mend = f"Check {key}." if backend.hosted else f"Check {address}."
        return Failure("key", f"{backend.provider} refused the API key (HTTP {status}). {mend}")
    if status == 404:
        mend = (
            f"Fetch it with: ollama pull {backend.model}"
            if backend.provider == "ollama"
            else f"Check {model} and {address}."
        )
        return Failure("model", f'{backend.provider} has no model "{backend.model}" (HTTP 404). {mend}')
    if status == 429:
        mend = "Set a lower LLM_CALLS_PER_MINUTE, or check the account's quota."
        return Failure("rate", f"{backend.provider} is rate limiting this account (HTTP 429). {mend}", retry_after)
    if status >= 500:
        return Failure("server", f"{backend.provider} had a server error (HTTP {status}): {said[:200]}")
    return Failure("request", f"{backend.provider} rejected the request (HTTP {status}): {said[:240]}")
