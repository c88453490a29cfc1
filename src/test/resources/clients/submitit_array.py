"""An array with a throttle, a task that fails, a job of several tasks, and a job that is cancelled."""

import os
import time

import submitit


def square(number):
    if number == 2:
        raise ValueError("no twos")
    return number**2, submitit.JobEnvironment().array_task_id, len(os.environ["CUDA_VISIBLE_DEVICES"].split(","))


def place():
    job = submitit.JobEnvironment()
    return job.global_rank, job.local_rank, job.hostnames[job.node]


def settled(job, *states):
    while not job.get_info(mode="force").get("State", "").startswith(states):
        time.sleep(0.2)
    return job.state.split()[0]


executor = submitit.AutoExecutor(folder="logs")
print(executor.cluster)
executor.update_parameters(
    timeout_min=5, slurm_partition="accel", gpus_per_node=1, cpus_per_task=2, mem_gb=1, slurm_array_parallelism=2
)
for job in executor.map_array(square, range(4)):
    failure = job.exception()
    print("no twos" in str(failure) if failure else job.result(), settled(job, "COMPLETED", "FAILED"))

executor.update_parameters(nodes=2, tasks_per_node=2)
print(executor.submit(place).results())

executor.update_parameters(nodes=1, tasks_per_node=1, slurm_additional_parameters={"hold": True})
held = executor.submit(place)
print(settled(held, "PENDING"))
held.cancel()
print(settled(held, "CANCELLED"))
