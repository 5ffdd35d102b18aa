"""What the server lets in."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ServerSettings:
    token: str | None = None
    allowed_hosts: list[str] | None = None  # Besides loopback. With None, `Host` and `Origin` are not checked.
    max_body: int = 16_000_000  # In bytes.
    max_text: int | None = None  # In characters of one text or pair. The default suits the model.
    max_queue: int = 256  # Long requests that are waiting or under way.
