"""The engines that these tests share, which listen on loopback only."""

import sys

import pytest
from harness.servers.daemon import HOST


@pytest.fixture(scope="session")
def spark(tmp_path_factory):
    """A session in UTC on two executors, each a JVM of its own. A task that fails is tried again."""
    from pyspark.sql import SparkSession

    folder = tmp_path_factory.mktemp("spark")
    settings = {
        "spark.driver.host": HOST,
        "spark.driver.bindAddress": HOST,
        "spark.executor.memory": "768m",
        "spark.local.dir": str(folder / "local"),
        # Without these, the first job may be over before the second executor has started.
        "spark.cores.max": "2",
        "spark.scheduler.minRegisteredResourcesRatio": "1",
        "spark.sql.session.timeZone": "UTC",
        "spark.sql.shuffle.partitions": "4",
        "spark.sql.warehouse.dir": str(folder / "warehouse"),
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", HOST)
        patch.setenv("SPARK_LOCAL_HOSTNAME", HOST)
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        with SparkSession.builder.master("local-cluster[2,1,768]").config(map=settings).getOrCreate() as session:
            yield session


@pytest.fixture
def dask_client(tmp_path):
    """Dask's distributed scheduler, with two processes of two threads. One that dies is replaced."""
    from distributed import Client, LocalCluster

    options = {"host": HOST, "dashboard_address": f"{HOST}:0", "local_directory": tmp_path / "dask"}
    with LocalCluster(n_workers=2, threads_per_worker=2, **options) as cluster, Client(cluster) as client:
        yield client
