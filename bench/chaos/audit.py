"""Holds what berth says against what the jobs themselves wrote down, and looks for what they left behind."""

import collections
import fcntl
import os
import re
import time

from . import family

UNFINISHED = ("PENDING", "RUNNING", "COMPLETING", "REQUEUED")

Row = collections.namedtuple("Row", "id state exit_code")


class Violation(Exception):
    def __init__(self, check, detail):
        super().__init__(f"{check}: {detail}")
        self.check = check


def within(seconds, condition):
    """Returns the condition's first true value, or its last."""
    deadline = time.monotonic() + seconds
    while not (value := condition()) and time.monotonic() < deadline:
        time.sleep(0.02)
    return value


class Audit:
    """`patience` is how long files may outlast their job, since they are removed only after its end is durable."""

    def __init__(self, server, patience=30):
        self.server = server
        self.patience = patience
        self.runs = collections.defaultdict(list)
        self.steps = collections.Counter()
        self.shepherds = {}
        self.cgroup_prefix = None
        self.diary = open(server.work / "diary")
        self.diary.seek(0, os.SEEK_END)

    def check(self, tickets):
        """Returns the tickets whose fate is still open."""
        for ticket in tickets:
            if ticket.process and ticket.process.poll() is not None:
                ticket.hear()
        rows = self._accounts(since=min((ticket.made for ticket in tickets), default=time.time()))
        self.read_diary()
        settled = [ticket for ticket in tickets if self._is_settled(ticket, rows[ticket.name])]
        self._check_leftovers(settled, {row.id for ticket in settled for row in rows[ticket.name]})
        return [ticket for ticket in tickets if ticket not in settled]

    def check_that_nothing_is_left(self):
        """For when every job has ended and the service has been stopped."""
        self._await_none("file", lambda: self._files(None))
        self._await_none("cgroup", lambda: self._cgroups(None))
        self._await_none("process", family.members)
        if complaint := re.search("^(SEVERE|ERROR|Exception).*", self.server.log().read_text(), re.MULTILINE):
            raise Violation("log", complaint[0])

    def read_diary(self):
        for line in self.diary.readlines():
            match line.split():
                case ["clash", name, gpu]:
                    raise Violation("gpu", f"{name} was given GPU {gpu} while a process of another job held it")
                case ["step", name]:
                    self.steps[name] += 1
                    if self.steps[name] > 1:
                        raise Violation("twice", f"the step of {name} ran twice")
                case ["ran", name, task, restarts, shepherd, gpus, cgroup]:
                    self._note_run(name, (int(task), int(restarts)), gpus, cgroup)
                    self.shepherds[name] = int(shepherd)

    def _note_run(self, name, run, gpus, cgroup):
        if run in self.runs[name]:
            raise Violation("twice", f"{name} ran twice")
        self.runs[name].append(run)
        if gpus == "-":
            raise Violation("gpu", f"{name} was given no GPU")
        if self.server.is_confined:
            if cgroup == "-":
                raise Violation("cgroup", f"{name} ran in no cgroup of berth's")
            self.cgroup_prefix = cgroup

    def _accounts(self, since):
        rows = collections.defaultdict(list)
        for line in self.server.ask("sacct", "--allusers", "-nXP", "--format=JobName,JobIDRaw,State,ExitCode",
                                    f"--starttime=now-{int(time.time() - since) + 2}seconds").splitlines():
            name, *facts = line.split("|")
            rows[name].append(Row(*facts))
        return rows

    def _is_settled(self, ticket, rows):
        if len(rows) > ticket.tasks:
            raise Violation("queued twice", f"{ticket} is there as {rows}")
        if ticket.is_promised and not rows:
            raise Violation("lost", f"{ticket} was acknowledged, and sacct does not know it")
        if ticket.process or any(row.state in UNFINISHED for row in rows):
            return False
        ran = sorted(self.runs[ticket.name])
        # An srun takes its job along when it is killed.
        if not rows or ticket.was_interrupted and ticket.kind == "direct":
            return True
        if ran != ticket.runs() or self.steps[ticket.name] != (ticket.kind == "stepping"):
            raise Violation("once", f"{ticket} ended as {rows} after the runs {ran}, and not {ticket.runs()}")
        if [row[1:] for row in rows] != [ticket.ending()] * ticket.tasks:
            raise Violation("ending", f"{ticket} ended as {rows}, and not as {ticket.ending()}")
        return True

    def _check_leftovers(self, tickets, ids):
        for ticket in tickets:
            with open(self.server.work / "alive" / ticket.name) as alive:
                try:
                    fcntl.flock(alive, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    raise Violation("process", f"{ticket} has ended, and one of its processes has not") from None
        self._await_none("file", lambda: self._files(ids))
        self._await_none("cgroup", lambda: self._cgroups(ids))

    def _await_none(self, check, leftovers):
        if not within(self.patience, lambda: not leftovers()):
            raise Violation(check, f"left behind: {leftovers()}")

    def _files(self, ids):
        names = [name for name in os.listdir(self.server.spool()) if name != ".seal"]
        return [name for name in names if ids is None or name.split(".")[0] in ids]

    def _cgroups(self, ids):
        if not self.cgroup_prefix:
            return []
        pattern = re.compile(rf"{self.cgroup_prefix}-job-(\d+)-")
        return [os.path.join(folder, name) for folder, names, _ in os.walk("/sys/fs/cgroup") for name in names
                if (job := pattern.match(name)) and (ids is None or job[1] in ids)]
