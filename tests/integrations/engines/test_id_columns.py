"""The code of docs/spark-and-dask.md, on real clusters. ENGINE_ROWS sets a smaller size for a quick run."""

import json
import os
import re
import signal

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from harness import children
from harness.fleet import command_line
from harness.places import REPO
from harness.servers import running
from snowmint import IdGenerator

ROWS = int(os.environ.get("ENGINE_ROWS", 5_000_000))
PARTITIONS = 20
PAGE = (REPO / "docs" / "spark-and-dask.md").read_text()
BLOCKS = dict(re.findall(r"^```\w+ cluster=(\S+)\n(.*?)^```$", PAGE, re.MULTILINE | re.DOTALL))
# No worker comes free during a test, so a killed process's is not taken again and the store's list is the whole story.
TTL_MS = 3_600_000


def run_block(name, **variables):
    exec(BLOCKS[name], variables)
    return variables


@pytest.fixture
def store(monkeypatch):
    with running("redis") as server:
        monkeypatch.setenv("SNOWMINT_STORE_URL", server.url)
        options = ["--namespace", "orders", "--ttl-ms", TTL_MS, "--assume-new"]
        children.run(command_line("lease", "init", server.url, *options))
        yield server


@pytest.fixture
def ids(store):
    variables = {}
    exec(BLOCKS["generator"].replace("namespace=", f"ttl_ms={TTL_MS}, namespace="), variables)
    with variables["ids"] as generator:
        yield generator


def watched(ids, folder):
    """Stands in for `ids`. It notes each process that takes IDs, and the first to take more dies holding them."""
    folder.mkdir()

    # A local class is pickled by value, so executors need not import this file.
    class Watched:
        def batch_array(self, count):
            batch, note = ids.batch_array(count), folder / f"{os.getpid()}.pid"
            if note.exists():
                try:
                    (folder / "killed").touch(exist_ok=False)
                    os.kill(os.getpid(), signal.SIGKILL)
                except FileExistsError:
                    pass
            note.touch()
            return batch

    return Watched()


def check(table, ids, store, notes):
    assert (notes / "killed").exists()
    assert np.array_equal(np.sort(table["number"]), np.arange(ROWS))
    assert (table["id"].dtype, table["id"].nunique()) == (np.int64, ROWS)

    listed = children.run(command_line("lease", "list", store.url, "--namespace", "orders", "--json"))
    holders = {row["worker"]: row["holder"].split("/")[1] for row in map(json.loads, listed.splitlines())}
    processes = [note.stem for note in notes.glob("*.pid")]
    assert sorted(holders.values()) == sorted(processes) and len(processes) >= 2
    workers = set(np.unique(ids.layout.decode_many(table["id"].to_numpy())["worker"]).tolist())
    assert workers <= set(holders)


def test_spark_adds_distinct_ids_on_one_worker_for_each_process(spark, ids, store, tmp_path):
    path, notes = str(tmp_path / "orders"), tmp_path / "notes"
    orders = spark.range(ROWS, numPartitions=PARTITIONS).toDF("number")
    orders = run_block("spark", spark=spark, orders=orders, path=path, ids=watched(ids, notes))["orders"]
    table = pd.read_parquet(path)
    check(table, ids, store, notes)

    decoded = run_block("spark-sql", orders=orders, ids=ids)["decoded"]
    decoded.selectExpr("id", "unix_millis(created_at) AS unix_ms", "worker").write.parquet(str(tmp_path / "decoded"))
    by_spark = pd.read_parquet(tmp_path / "decoded")
    # Reading again gave the same IDs.
    assert np.array_equal(np.sort(by_spark["id"]), np.sort(table["id"]))
    by_library = ids.layout.decode_many(by_spark["id"].to_numpy())
    for column in ["unix_ms", "worker"]:
        assert np.array_equal(by_spark[column], by_library[column])


def test_dask_adds_distinct_ids_on_one_worker_for_each_process(dask_client, ids, store, tmp_path):
    path, notes = str(tmp_path / "orders"), tmp_path / "notes"
    parts = np.array_split(np.arange(ROWS), PARTITIONS)
    bounds = [(part[0], part[-1] + 1) for part in parts]
    orders = dd.from_map(lambda ends: pd.DataFrame({"number": np.arange(*ends)}), bounds)
    orders = run_block("dask", orders=orders, path=path, ids=watched(ids, notes))["orders"]
    table = orders.compute()
    check(table, ids, store, notes)
    assert orders.compute().equals(table)


def test_dask_never_takes_two_tasks_that_are_given_a_generator_for_one(dask_client, ids, tmp_path):
    def take(count, ids):
        return ids.batch(count)

    futures = [dask_client.submit(take, 5, ids) for _ in range(2)]
    futures += [dask_client.submit(ids.batch, 5) for _ in range(2)]
    futures += dask_client.map(take, [5, 5], [ids, ids]) + dask_client.map(ids.batch, [5, 5], pure=False)
    futures += [dask_client.submit(lambda: ids.batch(5), pure=False) for _ in range(2)]
    futures += dask_client.compute([dask.delayed(take, pure=True)(5, ids) for _ in range(2)])
    assert len(np.unique(dask_client.gather(futures))) == 5 * 12

    same = pd.DataFrame({"number": [0] * 5})
    orders = dd.concat([dd.from_pandas(same, npartitions=1)] * 4)
    variables = run_block("dask", orders=orders, path=str(tmp_path / "orders"), ids=ids)
    assert variables["orders"]["id"].nunique().compute() == 20

    # The optimiser must still see one step as one, or the two columns would differ.
    with_ids = orders.map_partitions(variables["with_ids"], ids, meta=variables["meta"])
    table = with_ids.assign(again=with_ids["id"] + 0).compute()
    assert table["again"].equals(table["id"])


def test_a_fixed_worker_is_refused_with_the_reason_by_both(spark):
    fixed = IdGenerator("standard", {"worker": 1})
    with pytest.raises(Exception, match="its worker is fixed"):
        spark.sparkContext.range(1).map(lambda _: fixed.next()).collect()
    orders = dd.from_pandas(pd.DataFrame({"number": [0]}), npartitions=1)
    with pytest.raises(Exception, match="its worker is fixed"):
        run_block("dask", orders=orders, path="unused", ids=fixed)
