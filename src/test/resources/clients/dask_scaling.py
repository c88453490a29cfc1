"""Scales up, computes on the workers, and scales down."""

import os
import subprocess
import time

from dask_jobqueue import SLURMCluster
from distributed import Client


def await_jobs(count):
    while len(states := subprocess.check_output(["squeue", "-h", "-o", "%j %T"], text=True).splitlines()) != count:
        time.sleep(0.2)
    return states


cluster = SLURMCluster(
    queue="accel",
    account="nn9999k",
    cores=2,
    processes=1,
    memory="1GB",
    nanny=False,
    worker_extra_args=["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"],
    scheduler_options={"host": "127.0.0.1", "dashboard": False, "dashboard_address": "127.0.0.1:0"},
)
with cluster, Client(cluster) as client:
    cluster.scale(jobs=2)
    client.wait_for_workers(2)
    print(await_jobs(2))
    print(len(set(client.run(lambda: os.environ["SLURM_JOB_ID"]).values())), "jobs")
    print(client.submit(sum, client.map(lambda number: number**2, range(100))).result())
    cluster.scale(jobs=1)
    print(await_jobs(1))
    print(client.submit(lambda: os.environ["SLURM_CPUS_PER_TASK"]).result(), "CPUs")
    cluster.scale(0)
    print(await_jobs(0))
