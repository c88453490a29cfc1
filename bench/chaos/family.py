"""The harness's processes. One subreaper heads them all, so none can leak unseen and no stranger is ever signalled."""

import collections
import contextlib
import ctypes
import os
import pathlib
import signal

PR_SET_CHILD_SUBREAPER = 36

Process = collections.namedtuple("Process", "pid parent command")


def run_as_one(main):
    """Runs main in a child, and returns its status. This process only reaps the orphans."""
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    child = os.fork()
    if child == 0:
        return main()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: os.kill(child, signal.SIGINT))
    while True:
        pid, status = os.wait()
        if pid == child:
            return os.waitstatus_to_exitcode(status)


def members():
    """Every living process that the harness has started, however remotely."""
    children = collections.defaultdict(list)
    for pid in filter(str.isdigit, os.listdir("/proc")):
        state, _, rest = _read(pid, "stat").rpartition(") ")[2].partition(" ")
        if state not in ("", "Z"):
            children[int(rest.split()[0])].append(int(pid))
    found, parents = [], [os.getppid()]
    for parent in parents:
        parents.extend(children[parent])
        found.extend(Process(pid, parent, _read(pid, "cmdline").replace("\0", " ")) for pid in children[parent])
    return [process for process in found if process.pid != os.getpid()]


def send(pid, number=signal.SIGKILL):
    with contextlib.suppress(ProcessLookupError):
        os.kill(pid, number)


def is_gone(pid):
    status = _read(pid, "status")
    return not status or ("\nState:\tZ" in status and "\nThreads:\t1\n" in status)


def _read(pid, name):
    try:
        return pathlib.Path(f"/proc/{pid}/{name}").read_text(errors="replace")
    except OSError:
        return ""
