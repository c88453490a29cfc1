"""Two jobs are warned of their time limit. One saves its work and is requeued; the other cannot, and fails."""

import os
import time

import submitit


class Training:
    def __call__(self, resumed):
        print("resumed" if resumed else "started", flush=True)
        if not resumed:
            time.sleep(600)
        return os.environ["SLURM_RESTART_COUNT"]

    def checkpoint(self, resumed):
        return submitit.helpers.DelayedSubmission(self, resumed=True)


executor = submitit.AutoExecutor(folder="logs")
# The warning comes 30 seconds after the start, when Python has had time to listen for it.
executor.update_parameters(timeout_min=1, slurm_signal_delay_s=50)
saved = executor.submit(Training(), resumed=False)
lost = executor.submit(time.sleep, 600)

print("restarts:", saved.result())
print(*(line for line in saved.stdout().splitlines() if line in ("started", "resumed")))
print("timed-out and not checkpointable" in str(lost.exception()))
