import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.support import COMMAND, TEXT, entities, serving


def test_workers_token_metrics_and_silence(model_folder, tagger):
    texts = [f"Send {n} mugs to Lima" for n in range(40)]
    with (
        serving("-m", model_folder, "--workers", 2, "--token", "sesame") as (url, process),
        ThreadPoolExecutor(8) as pool,
    ):
        assert url.startswith("http://127.0.0.1:")
        headers = {"Authorization": "Bearer sesame"}
        answers = pool.map(
            lambda text: httpx.post(url + "predict?Lima", json={"inputs": text}, headers=headers, timeout=60).json(),
            texts,
        )
        assert list(answers) == [entities(tagger, text) for text in texts]
        assert httpx.post(url + "predict", headers={"Authorization": "Bearer other"}).status_code == 401
        assert httpx.get(url + "metrics").status_code == 401
        assert 'tagwright_requests_total{status="200"} 40.0' in httpx.get(url + "metrics", headers=headers).text
        process.terminate()
        assert process.stdout.read() == ""


def test_a_request_under_way_is_answered_before_stopping(model_folder, tagger):
    with serving("-m", model_folder) as (url, process):

        def slowly():
            yield b'{"inputs": '
            time.sleep(0.5)
            process.send_signal(signal.SIGTERM)
            time.sleep(0.5)
            yield f'"{TEXT}"}}'.encode()

        assert httpx.post(url + "predict", content=slowly()).json() == entities(tagger, TEXT)
        process.wait(30)
        assert process.stdout.read() == ""


@pytest.mark.parametrize("workers", [1, 2])
def test_serving_is_not_said_by_a_server_that_cannot_start(model_folder, workers, write):
    script = write(
        "from tagwright.cli.app import main\n"
        "from tagwright.server import app\n"
        "app.warm_up = None  # Workers run this line too, and then fail as they start.\n"
        "if __name__ == '__main__':\n"
        "    main()\n",
        "broken.py",
    )
    command = [sys.executable, script, "serve", "-m", model_folder, "--port", "0", "--workers", str(workers)]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    assert result.returncode != 0
    assert "Application startup failed" in result.stderr
    assert "Serving" not in result.stderr


def test_a_port_in_use_is_one_line(model_folder):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        command = [
            *COMMAND,
            "serve",
            "-m",
            model_folder,
            "--port",
            str(taken.getsockname()[1]),
        ]
        result = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert "cannot listen" in result.stderr
