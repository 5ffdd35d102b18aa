"""Spark and Ray on this machine's cores, beside one process. Each job also runs with a worker killed. Linux only."""

import argparse
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet
from common import ONE_THREAD, write_table
from timed import paragraphs

import tagwright
from tagwright.integrations import ray as on_ray
from tagwright.integrations.spark import udf

CORES = len(os.sched_getaffinity(0))
Job = Callable[[], pa.Table]


def own_processes() -> list[int]:
    found = [os.getpid()]
    for parent in found:
        for children in Path(f"/proc/{parent}/task").glob("*/children"):
            found += map(int, children.read_text().split())
    return found[1:]


def kill_a_worker(mark: str, killed: list[int]) -> None:
    """The first of this benchmark's own processes that has the mark in its command line and has loaded a model."""
    for process in own_processes():
        folder = Path(f"/proc/{process}")
        if mark in (folder / "cmdline").read_text() and "onnxruntime" in (folder / "maps").read_text():
            os.kill(process, signal.SIGKILL)
            killed.append(process)
            return


def measured(name: str, job: Job, mark: str, expected: pa.Table, words: int, alone: float) -> list[str]:
    def is_right(table: pa.Table) -> bool:
        table = table.sort_by("id")
        spans = [pc.list_flatten(each["spans"]).cast(expected["spans"].type.value_type) for each in (table, expected)]
        lengths = [pc.list_value_length(each["spans"]).cast(pa.int64()) for each in (table, expected)]
        return table["id"].equals(expected["id"]) and lengths[0].equals(lengths[1]) and spans[0].equals(spans[1])

    start = time.perf_counter()
    table = job()
    seconds, killed = time.perf_counter() - start, []
    threading.Timer(0.6 * seconds, kill_a_worker, [mark, killed]).start()
    disturbed = job()
    verdict = "no worker was found" if not killed else "yes" if is_right(disturbed) else "NO"
    per_core = words / seconds / CORES
    return [
        name,
        f"{seconds:.0f} s",
        f"{round(per_core, -3):,.0f}",
        f"{per_core / alone:.0%}",
        "yes" if is_right(table) else "NO",
        verdict,
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("--copies", type=int, default=4, help="of the Wikipedia text")
    options = parser.parse_args()
    os.environ |= ONE_THREAD | {
        "PYSPARK_PYTHON": sys.executable,
        "SPARK_LOCAL_IP": "127.0.0.1",
        "RAY_USAGE_STATS_ENABLED": "0",
    }
    import pyspark
    import ray

    tagger, (texts, words) = tagwright.load(), paragraphs(str(options.data / "text/enwiki.txt.gz"), 10**9)
    column = pa.array(texts)
    tagger.predict_arrow(column[:100])
    start = time.perf_counter()
    spans = tagger.predict_arrow(column)
    alone = words / (time.perf_counter() - start)
    ids = pa.array(range(options.copies * len(texts)))
    expected = pa.table({"id": ids, "spans": pa.chunked_array([spans] * options.copies)})
    known = (expected, options.copies * words, alone)

    with TemporaryDirectory() as name:
        source, target = Path(name) / "in", Path(name) / "out"
        source.mkdir()
        table, size = pa.table({"id": ids, "text": pa.chunked_array([column] * options.copies)}), -(-len(ids) // 16)
        for part in range(16):
            pyarrow.parquet.write_table(table.slice(part * size, size), source / f"{part}.parquet")

        # The second number is how often a task may fail. On a cluster that is the default.
        with (
            pyspark.sql.SparkSession.builder.master(f"local[{CORES},4]")
            .config("spark.ui.enabled", False)
            .getOrCreate() as spark
        ):

            def spark_job() -> pa.Table:
                frame = spark.read.parquet(str(source))
                frame.select("id", udf(tagger)("text").alias("spans")).write.mode("overwrite").parquet(str(target))
                return pyarrow.parquet.read_table(target)

            rows = [measured("Spark", spark_job, "pyspark", *known)]

        with ray.init(num_cpus=CORES + 1, include_dashboard=False, _node_ip_address="127.0.0.1"):

            def ray_job() -> pa.Table:
                dataset = on_ray.predict(
                    ray.data.read_parquet(str(source)), tagger, compute=ray.data.ActorPoolStrategy(size=CORES)
                )
                return pa.concat_tables(ray.get(dataset.to_arrow_refs())).select(["id", "spans"])

            rows.append(measured("Ray Data", ray_job, "MapWorker", *known))
    header = [
        "CachedEngine",
        "Job",
        "Words/s for each core",
        "Of one process",
        "Same results",
        "Same with a worker killed",
    ]
    write_table("clusters", header, rows)


if __name__ == "__main__":
    main()
