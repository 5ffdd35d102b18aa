import pyarrow as pa

from tests.support import COLUMN_OF_TEXTS


def test_ray_data(tagger, classifier, monkeypatch):
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    import ray

    from tagwright.integrations.ray import predict

    with ray.init(num_cpus=2, include_dashboard=False, object_store_memory=200_000_000, _node_ip_address="127.0.0.1"):
        dataset = (
            ray.data.from_arrow(pa.table({"id": range(len(COLUMN_OF_TEXTS)), "text": COLUMN_OF_TEXTS}))
            .repartition(4)
            .materialize()
        )
        pool = ray.data.ActorPoolStrategy(size=2)
        tables = [
            predict(dataset, tagger, "text", batch_size=50, compute=pool).to_arrow_refs(),
            predict(dataset, classifier, "text").to_arrow_refs(),  # Ray before 2.51 demands a pool's size.
        ]
        spans, labels = (pa.concat_tables(ray.get(parts)).sort_by("id") for parts in tables)
    assert spans["spans"].to_pylist() == tagger.predict_arrow(COLUMN_OF_TEXTS).to_pylist()
    assert labels["score"].to_pylist() == [None, *(p.score for p in classifier.predict_many(COLUMN_OF_TEXTS[1:]))]
