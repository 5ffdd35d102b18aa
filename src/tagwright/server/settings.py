"""What the server lets in."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    token: str | None = None
    allowed_hosts: list[str] | None = None  # Besides loopback. With None, `Host` and `Origin` are not checked.
    max_body: int = 16_000_000  # In bytes.
    max_text: int = 2_000_000  # In characters of one text or pair. A model holds all of its tokens at once.
    max_queue: int = 256  # Long requests that are waiting or under way.
