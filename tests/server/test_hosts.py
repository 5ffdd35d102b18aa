import httpx
import pytest
from fastapi.testclient import TestClient

from tagwright.server.app import create_app
from tagwright.server.settings import ServerSettings

from tests.support import TEXT, run, serving


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:8000", "Origin": "http://localhost:8000"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Host": "Tags.Example:443", "Origin": "https://tags.example"}, 200),
        ({"Host": "other.example"}, 403),
        ({"Host": "localhost.other.example"}, 403),
        ({"Host": "127.0.0.1.other.example:8000"}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "http://localhost@other.example"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_foreign_hosts_and_origins_are_refused_on_every_route(small_tagger, headers, status):
    with TestClient(
        create_app(small_tagger, ServerSettings(allowed_hosts=["tags.example"])), "http://127.0.0.1:8000"
    ) as client:
        responses = [client.get(route, headers=headers) for route in ("/", "/health", "/metrics", "/openapi.json")]
        responses.append(client.post("/predict", json={"inputs": TEXT}, headers=headers))
    assert {response.status_code for response in responses} == {status}


def test_loopback_is_guarded_and_the_advice_works(model_folder):
    headers = {"Host": "tags.example", "Origin": "https://tags.example"}
    with serving("-m", model_folder) as (url, _):
        refusal = httpx.get(url + "health", headers=headers)
    assert refusal.status_code == 403
    assert "--allow-host" in refusal.text
    with serving("-m", model_folder, "--allow-host", "tags.example", "--workers", 2) as (url, _):
        assert httpx.get(url + "health", headers=headers).status_code == 200
        assert httpx.get(url + "health", headers={"Host": "other.example"}).status_code == 403


@pytest.mark.slow
def test_a_pattern_is_no_host():
    result = run("serve", "--allow-host", "*.example")
    assert result.returncode == 2
    assert "one whole name" in result.stderr
