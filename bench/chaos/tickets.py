"""The jobs that the harness submits, and what must become of each."""

import itertools
import time

from .audit import Violation
from .server import finish, gave_up

# How often each kind is drawn. The commands of the last two stay until the job has ended.
KINDS = {"plain": 8, "straggling": 2, "lasting": 2, "stepping": 2, "array": 1, "waited": 1, "direct": 1}

_numbers = itertools.count(1)


class Ticket:
    """`is_promised` once berth has acknowledged it. Without that it may run, but not twice."""

    def __init__(self, server, dice, kind=None, gate=0):
        self.server = server
        self.name = f"t{next(_numbers)}"
        self.kind = kind or dice.choices(list(KINDS), KINDS.values())[0]
        self.tasks = 3 if self.kind == "array" else 1
        self.exit_code = dice.choice([0, 0, 0, 7])
        self.user = dice.choice(server.users)
        self.options = [f"--job-name={self.name}", f"--gpus={dice.choice([1, 1, 2])}", "--mem=64M", "--output=/dev/null"]
        self.arguments = [server.work, self.name, self.kind, str(self.exit_code), dice.choice(["0", "0.01", "0.04"]), str(gate)]
        self.is_promised = False
        self.was_interrupted = False
        self.process = None
        self.made = time.time()
        (server.work / "alive" / self.name).touch()

    @property
    def is_followed(self):
        return self.kind in ("waited", "direct")

    def send(self):
        command = {
            "direct": ["srun", "--quiet"],
            "waited": ["sbatch", "--parsable", "--wait"],
            "array": ["sbatch", "--parsable", f"--array=0-{self.tasks - 1}"],
        }.get(self.kind, ["sbatch", "--parsable"])
        self.process = self.server.start(*command, *self.options, self.server.script, *self.arguments, user=self.user)
        return self

    def interrupt(self):
        self.was_interrupted = True
        self.process.kill()

    def hear(self):
        """Waits for its command to exit."""
        out, err = finish(self.process)
        status, self.process = self.process.returncode, None
        self.was_interrupted |= gave_up(err)
        if self.was_interrupted:
            self.is_promised = out.strip().isdigit()
        elif status == (self.exit_code if self.is_followed else 0):
            self.is_promised = True
        else:
            raise Violation("answers", f"the command of {self} exited with {status}: {err}")
        return self

    def runs(self):
        """Each task with each restart count."""
        return [(task, restarts) for task in range(self.tasks) for restarts in range(1 + (self.kind == "requeued"))]

    def ending(self):
        """Its state and exit code in sacct."""
        if self.kind == "doomed":
            return "NODE_FAIL", "0:0"
        return "FAILED" if self.exit_code else "COMPLETED", f"{self.exit_code}:0"

    def __str__(self):
        return f"{self.kind} job {self.name}"
