"""A model behind HTTP. Needs the `serve` extra."""

from tagwright.errors import require_extra

require_extra("serve", "fastapi", "uvicorn", "prometheus_client")
