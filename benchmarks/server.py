"""One server worker under load from `wrk`, over loopback. Each request has two new words. Linux only."""

import argparse
import json
import os
import subprocess
import sys
import threading
import time
import urllib.request
from pathlib import Path

from common import WORK, write_table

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


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    (WORK / "requests.lua").write_text(SCRIPT)
    with subprocess.Popen(
        [sys.executable, "-m", "tagwright", "serve", "--port", "0"], stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            url = server.stderr.readline().split()[-1] + "predict"
            urllib.request.urlopen(url, b'{"inputs": "Ready?"}').read()
            time.sleep(1)
            results, sizes = [], []
            while sum(result[0] for result in results) < REQUESTS:
                results.append(load(url, 16, 10))
                sizes.append(megabytes(server.pid))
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
        finally:
            server.terminate()
    rows = [
        [name, f"{n:,}", f"{n / took:,.0f}", f"{p99:.1f} ms", faults] for name, (n, took, p99, faults) in cases.items()
    ]
    write_table("server", ["Load", "Requests", "A second", "p99", "Errors"], rows)
    print("Memory after each ten seconds, in MB:", *(f"{size:.0f}" for size in sizes))


if __name__ == "__main__":
    main()
