"""One server worker over loopback: its speed under `wrk`, or its memory on the hardest requests. Linux only."""

import argparse
import json
import os
import re
import subprocess
import sys
import threading
import time
import urllib.request
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from common import WORK, table, write_table

# Each request has two new words.
SCRIPT = """
local count, run = 0, os.time()
request = function()
  count = count + 1
  local name = string.format("%x%x", run, count)
  local text = "Barack Obama will travel to Town" .. name .. " today for the G20 meeting with leaders from Firm" .. name
  return wrk.format("POST", nil, {["Content-Type"] = "application/json"}, '{"inputs": "' .. text .. ' and the UN."}')
end
done = function(summary, latency)
  local e = summary.errors
  print(string.format("[%d, %d, %d, %d]", summary.requests, summary.duration, latency:percentile(99),
    e.connect + e.read + e.write + e.status + e.timeout))
end
"""
REQUESTS = 200_000


def load(url: str, connections: int, seconds: int) -> tuple[int, float, float, int]:
    """Requests, seconds, the 99th percentile in milliseconds, and errors."""
    command = ["wrk", "-t1", f"-c{connections}", f"-d{seconds}s", "-s", WORK / "requests.lua", url]
    requests, duration, slowest, errors = json.loads(subprocess.check_output(command).splitlines()[-1])
    return requests, duration / 1e6, slowest / 1e3, errors


def megabytes(process: int) -> float:
    return int(Path(f"/proc/{process}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def send_long_documents(url: str, stop: threading.Event) -> None:
    body = json.dumps({"inputs": "Barack Obama will travel to Hangzhou today for the meeting. " * 20_000}).encode()
    while not stop.is_set():
        urllib.request.urlopen(url, body).read()


@contextmanager
def serving(model: str) -> Iterator[tuple[str, int]]:
    """The address of /predict, and the process."""
    command = [sys.executable, "-m", "tagwright", "serve", "--port", "0", "-m", model]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield server.stderr.readline().split()[-1] + "predict", server.pid
        finally:
            server.terminate()


def post(url: str, body: bytes) -> tuple[int, int]:
    """The answer's status and size."""
    with closing(HTTPConnection(urlsplit(url).netloc, timeout=300)) as connection:
        connection.request("POST", "/predict", body)
        response = connection.getresponse()
        return response.status, sum(map(len, iter(partial(response.read, 1 << 20), b"")))


def hard_requests(task: str) -> Iterator[tuple[str, int, list[bytes]]]:
    """A name, how many clients send at once, and the bodies."""

    def body(texts: Sequence[str], **parameters: Any) -> bytes:
        inputs = [{"text": text[:-1], "text_pair": text[-1:]} for text in texts] if task == "pair" else texts
        return json.dumps({"inputs": inputs, "parameters": parameters}, ensure_ascii=False).encode()

    new_words = [" ".join(f"w{n}x{at}" for at in range(100)) + "." for n in range(3000)]
    longest = 1_000_000 if task in ("classify", "pair") else 2_000_000
    # One sentence, with a token for each character. The emoji makes Python keep four bytes a character.
    dense = "\U0001f600" + "a,b;" * (longest // 4 - 10)
    count = 16_000_000 // longest
    padded = [dense] + [dense[0].ljust(len(dense))] * (count - 1)  # The memory of dense texts, in less time.
    yield "new words, to fill the short queue's cache", 4, list(map(body, zip(new_words)))
    yield "new words, to fill the long queue's cache", 1, [body(new_words)]
    yield "16 MB of a token a character", 1, [body([dense] * count, offsets="utf-16")]
    yield "16 MB from 12 clients", 12, [body(padded)] * 12
    yield "the longest text, as one word", 1, [body(["\u00e9" * longest])]
    yield "one text of 16 MB", 12, [body([dense * count])] * 12
    yield "a list of 3 million texts", 12, [b'{"inputs": [' + b'"ab",' * 3_100_000 + b'""]}'] * 12
    yield "500 KB from 1,000 clients", 1000, [body([dense[:50_000].ljust(500_000)])] * 1000
    yield "short texts from 1,000 clients", 1000, [body([dense[:1900]], top_k=None)] * 1000
    if task in ("classify", "pair"):
        yield "every label of 10,000 texts", 1, [body(["word7"] * 10_000, top_k=None)]
        yield "explaining 16 MB for 4 clients", 4, [body(padded, explain=True)] * 4


def measure_memory(model: str) -> None:
    """One server takes every request in turn, so each peak includes what the earlier ones left."""
    rows = []
    with serving(model) as (url, process):
        task = json.load(urllib.request.urlopen(url.replace("predict", "health")))["task"]
        for name, clients, bodies in hard_requests(task):
            Path(f"/proc/{process}/clear_refs").write_text("5")  # Resets the peak.
            start = time.perf_counter()
            with ThreadPoolExecutor(clients) as pool:
                statuses, sizes = zip(*pool.map(partial(post, url), bodies), strict=True)
            peak = int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text())[1]) * 1024
            counts = ", ".join(f"{count} x {status}" for status, count in sorted(Counter(statuses).items()))
            seconds = time.perf_counter() - start
            rows.append([name, counts, f"{max(sizes) / 1e6:,.0f} MB", f"{seconds:.0f} s", f"{peak / 1e6:.0f} MB"])
    print(table([model, "Statuses", "Answer", "Time", "Peak memory"], rows), flush=True)


def measure_speed() -> None:
    (WORK / "requests.lua").write_text(SCRIPT)
    with serving("built-in") as (url, process):
        results, sizes = [], []
        while sum(result[0] for result in results) < REQUESTS:
            results.append(load(url, 16, 10))
            sizes.append(megabytes(process))
        requests, seconds, slowest, errors = zip(*results, strict=True)
        cases = {
            "16 connections": (sum(requests), sum(seconds), max(slowest), sum(errors)),
            "1 connection": load(url, 1, 5),
        }
        sender = threading.Thread(target=send_long_documents, args=(url, stop := threading.Event()))
        sender.start()
        cases["16 connections, beside 1.2 MB documents without a pause"] = load(url, 16, 8)
        stop.set()
        sender.join()
    rows = [
        [name, f"{n:,}", f"{n / took:,.0f}", f"{p99:.1f} ms", faults] for name, (n, took, p99, faults) in cases.items()
    ]
    write_table("server", ["Load", "Requests", "A second", "p99", "Errors"], rows)
    print("Memory after each ten seconds, in MB:", *(f"{size:.0f}" for size in sizes))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--memory", metavar="MODEL", help="Measure the memory of a server of this tagger or classifier."
    )
    if model := parser.parse_args().memory:
        measure_memory(model)
    else:
        measure_speed()


if __name__ == "__main__":
    main()
