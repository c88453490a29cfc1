"""Drives the kernel named "gpu" as a notebook would: runs a cell, interrupts another, and shuts it down."""

from jupyter_client.manager import start_new_kernel

manager, client = start_new_kernel(startup_timeout=120, kernel_name="gpu")
client.execute_interactive("import os; print(os.environ['SLURM_JOB_NAME'], os.environ['CUDA_VISIBLE_DEVICES'])")


def interrupt_once_running(message):
    if message["msg_type"] == "stream":
        manager.interrupt_kernel()


reply = client.execute_interactive(
    "import time\nprint('running', flush=True)\nwhile True: time.sleep(0.1)",
    output_hook=interrupt_once_running,
    stop_on_error=False,
)
print(reply["content"]["ename"])
client.execute_interactive("print('alive')")
client.stop_channels()
manager.shutdown_wait_time = 120
manager.shutdown_kernel()
