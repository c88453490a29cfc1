"""Rounds of load, each with one fault in its midst and an audit after it."""

import collections
import concurrent.futures
import contextlib
import fcntl
import random
import signal
import threading
import time

from . import family
from .audit import Audit, Violation, within
from .tickets import Ticket

FAULTS = {
    "service": "kills of the service",
    "shepherd": "kills of a shepherd, whose job must fail",
    "shutdown": "TERMs to a shepherd, whose job must be requeued",
    "relay": "kills of sbatch or srun in mid-submit",
}
SUBMITTERS = 3
MOST_PER_SUBMITTER = 4
LONGEST_BACKLOG = 10


class Campaign:
    def __init__(self, server, seed):
        self.server = server
        self.dice = random.Random(seed)
        self.audit = Audit(server)
        self.tickets = []
        self.open = []
        self.left = collections.Counter()
        self.kills_while_starting = 0
        self.submit_seconds = 0.01

    def run(self, counts):
        began = time.monotonic()
        self.left.update(counts)
        self.server.ask("squeue")
        while self.left.total():
            fault = self.dice.choice(list(self.left.elements()))
            self.left[fault] -= 1
            self._round(fault)
            self._drain_to(LONGEST_BACKLOG)
        self._drain_to(0)
        # Once more from the start, since a submit that was cut short may have been queued after its audit.
        self.open = self.audit.check(self.tickets)
        self._drain_to(0)
        self.server.ask("berth", "service", "stop")
        self.audit.check_that_nothing_is_left()
        print("faults:", ", ".join(f"{count} {fault}" for fault, count in counts.items()),
              f"({self.kills_while_starting} of the service as it started)")
        print(f"jobs: {sum(ticket.tasks for ticket in self.tickets if ticket.is_promised)} acknowledged,",
              f"{sum(ticket.was_interrupted and not ticket.is_promised for ticket in self.tickets)} submits cut short,",
              f"{sum(map(len, self.audit.runs.values()))} runs")
        print(f"every check held, in {time.monotonic() - began:.0f} s")

    def _round(self, fault):
        strike = getattr(self, f"_aim_at_{fault}")()
        # Lasting jobs wait for the gate, so the next service finds them running.
        gate = len(self.tickets)
        with open(self.server.work / "gates" / str(gate), "w") as closed:
            fcntl.flock(closed, fcntl.LOCK_EX)
            with self._load(gate):
                strike()
            self.open = self.audit.check(self.open)

    @contextlib.contextmanager
    def _load(self, gate):
        """Gives way at a random moment, counted in submits so that it falls among them on a machine of any speed."""
        sent, enough = threading.Semaphore(0), threading.Event()

        def submit(tickets):
            for ticket in tickets:
                if not enough.is_set():
                    began = time.monotonic()
                    self._send(ticket)
                    sent.release()
                    if not ticket.is_followed:
                        ticket.hear()
                        self.submit_seconds = min(time.monotonic() - began, 1.2 * self.submit_seconds)

        plans = [[Ticket(self.server, self.dice, gate=gate) for _ in range(MOST_PER_SUBMITTER)] for _ in range(SUBMITTERS)]
        with concurrent.futures.ThreadPoolExecutor(SUBMITTERS) as pool:
            submitters = [pool.submit(submit, plan) for plan in plans]
            for _ in range(self.dice.randint(1, SUBMITTERS * (MOST_PER_SUBMITTER - 1))):
                sent.acquire(timeout=10)
            self._pause(1)
            yield
            enough.set()
        for submitter in submitters:
            submitter.result()

    def _aim_at_service(self):
        pid = self._service()

        def strike():
            self._kill_service(pid)
            if self.left["service"] and self.dice.random() < 0.15:
                self.left["service"] -= 1
                self.kills_while_starting += 1
                self._kill_starting_service()

        return strike

    def _service(self, patience=0):
        if pid := within(patience, self.server.service_pid):
            return pid
        raise Violation("answers", "the service has gone, though the harness did not kill it")

    def _kill_service(self, pid, meanwhile=lambda: None):
        family.send(pid)
        meanwhile()
        within(60, lambda: family.is_gone(pid))
        self.server.revive()

    def _kill_starting_service(self):
        self._send(Ticket(self.server, self.dice, "waited"))
        pid = self._service(patience=60)
        time.sleep(self.dice.uniform(0, 0.6))
        self._kill_service(pid)

    def _aim_at_shepherd(self, kind="doomed", number=signal.SIGKILL):
        victim = self._send(Ticket(self.server, self.dice, kind)).hear()
        if not within(120, lambda: self.audit.read_diary() or victim.name in self.audit.shepherds):
            raise Violation("stuck", f"{victim} does not start")
        shepherd, service = self.audit.shepherds[victim.name], self._service()
        if shepherd not in (process.pid for process in family.members()):
            raise Violation("process", f"the parent of {victim} is not one of berth's")
        if self.left["service"] and self.dice.random() < 0.5:
            self.left["service"] -= 1
            return lambda: self._kill_service(service, lambda: family.send(shepherd, number))
        return lambda: family.send(shepherd, number)

    def _aim_at_shutdown(self):
        return self._aim_at_shepherd("requeued", signal.SIGTERM)

    def _aim_at_relay(self):
        def strike():
            victim = self._send(Ticket(self.server, self.dice, self.dice.choice(["plain", "array", "direct"])))
            self._pause(2)
            victim.interrupt()
            victim.hear()

        return strike

    def _pause(self, most_submits):
        time.sleep(self.dice.uniform(0, most_submits) * self.submit_seconds)

    def _send(self, ticket):
        self.tickets.append(ticket)
        self.open.append(ticket)
        return ticket.send()

    def _drain_to(self, most):
        def is_short():
            if len(self.open) > most:
                time.sleep(0.1)
                self.open = self.audit.check(self.open)
            return len(self.open) <= most

        if not within(120, is_short):
            raise Violation("stuck", f"these do not end: {', '.join(map(str, self.open))}")
