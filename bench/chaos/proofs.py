"""Breaks each promise on purpose, and requires the audit to notice."""

import contextlib
import fcntl
import os
import random
import subprocess

from .audit import Audit, Violation
from .tickets import Ticket


class Trial:
    """One job, and an audit of its own. Each sabotage yields once the harm is done, and then undoes it."""

    def __init__(self, server):
        self.server = server
        self.audit = Audit(server)
        self.ticket = Ticket(server, random.Random(1), "waited")

    def run_soundly(self):
        self.ticket.send().hear()
        self.audit.check([self.ticket])

    def twice(self):
        self.run_soundly()
        subprocess.run([self.server.script, *self.ticket.arguments], env={**os.environ, "SLURM_JOB_GPUS": "0"})
        yield

    def once(self):
        self.server.ask("sbatch", "--wait", *self.ticket.options, "--wrap=true")
        yield

    def lost(self):
        self.ticket.is_promised = True
        yield

    def queued_twice(self):
        self.run_soundly()
        yield from self.once()

    def ending(self):
        self.ticket.send().hear()
        self.ticket.exit_code += 1
        yield

    def gpu(self):
        with contextlib.ExitStack() as held:
            for gpu in (self.server.work / "gpus").iterdir():
                fcntl.flock(held.enter_context(open(gpu)), fcntl.LOCK_EX)
            self.ticket.send().hear()
        yield

    def process(self):
        self.run_soundly()
        alive = self.server.work / "alive" / self.ticket.name
        with subprocess.Popen(["flock", alive, "sh", "-c", "echo; cat"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
            holder.stdout.readline()
            yield

    def file(self):
        self.run_soundly()
        record = self.server.spool() / f"{self._id()}.0.batch.record"
        record.touch()
        yield
        record.unlink()

    def cgroup(self):
        self.run_soundly()
        with open("/proc/self/cgroup") as own:
            parents = [f"/sys/fs/cgroup/{names}{path.strip()}" for _, names, path in (line.split(":", 2) for line in own)
                       if names in ("pids", "")]
        cgroup = f"{parents[0]}/{self.audit.cgroup_prefix}-job-{self._id()}-0"
        os.mkdir(cgroup)
        try:
            yield
        finally:
            os.rmdir(cgroup)

    def _id(self):
        return self.server.ask("sacct", "--allusers", "-nXP", "--format=JobIDRaw", f"--name={self.ticket.name}").strip()


def prove(server):
    checks = ["twice", "once", "lost", "queued twice", "ending", "gpu", "process", "file"] + ["cgroup"] * server.is_confined
    for check in checks:
        trial = Trial(server)
        with contextlib.contextmanager(getattr(trial, check.replace(" ", "_")))():
            trial.audit.patience = 0
            try:
                trial.audit.check([trial.ticket])
                noticed = "nothing"
            except Violation as violation:
                noticed = violation.check
        if noticed != check:
            raise Violation("proof", f'the audit noticed "{noticed}" where it should have noticed "{check}"')
    print("each of these checks failed when it should:", ", ".join(checks))
