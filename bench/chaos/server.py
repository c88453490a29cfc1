"""The berth under test, in a folder of its own."""

import contextlib
import os
import pathlib
import shutil
import subprocess
import tempfile
import time

from . import family
from .audit import Violation, within

HERE = pathlib.Path(__file__).resolve().parent


class Server:
    """`work` is where the jobs bear witness; job.sh says how."""

    gpus: int
    users = [None]
    is_confined = False

    def __init__(self, release):
        self.folder = pathlib.Path(tempfile.mkdtemp(prefix="berth-faults.", dir="/tmp"))
        self.keep_folder = True
        self.release = release
        self.work = self.folder / "work"
        self.script = self.work / "job.sh"
        self.variables = {"HOME": str(self.work), "BERTH_SHARED_ROOT": str(self.folder / "server")}

    def __enter__(self):
        os.umask(0o022)
        self.folder.chmod(0o755)
        for name in ("alive", "gates", "gpus"):
            (self.work / name).mkdir(parents=True)
        for name in ["diary", *(f"gpus/{gpu}" for gpu in range(self.gpus))]:
            (self.work / name).touch()
        self.work.chmod(0o1777)
        (self.work / "diary").chmod(0o666)
        shutil.copy(HERE / "job.sh", self.script)
        self.prepare()
        self.variables["PATH"] = f"{self.release}/libexec/commands:{self.release}/bin:/usr/bin:/bin"
        self.revive()
        return self

    def __exit__(self, *_):
        # In order if it can be, since that is what removes the cgroups.
        with contextlib.suppress(Violation):
            if self.service_pid():
                queued = self.ask("squeue", "--noheader", "--format=%F").split()
                if queued:
                    self.ask("scancel", "--quiet", *queued)
                    within(10, lambda: not self.ask("squeue", "--noheader"))
        while left := family.members():
            for process in left:
                family.send(process.pid)
            time.sleep(0.05)
        if not self.keep_folder:
            shutil.rmtree(self.folder)

    def start(self, *command, user=None):
        identity = {} if user is None else {"user": user, "group": user, "extra_groups": []}
        return subprocess.Popen(command, env=self.variables, cwd=self.work, text=True, stdin=subprocess.DEVNULL,
                                stdout=subprocess.PIPE, stderr=subprocess.PIPE, **identity)

    def ask(self, *command):
        for _ in range(10):
            process = self.start(*command)
            out, err = finish(process)
            if not gave_up(err):
                break
        if process.returncode != 0:
            raise Violation("answers", f"{command[0]} exited with {process.returncode}: {err}")
        return out

    def service_pid(self):
        """None if there is none. One that is still starting counts."""
        services = {process.pid: process for process in family.members() if "service.ServiceMain" in process.command}
        return next((pid for pid, process in services.items() if process.parent not in services), None)


class PersonalServer(Server):
    """One simulated node. Any command starts its service."""

    gpus = 4

    def prepare(self):
        site = self.folder / "site.toml"
        site.write_text(f'version = 1\nkill_wait_seconds = 1\n[[nodes]]\nnames = "box"\ncpus = 16\nmemory = "64G"\n'
                        f"gpus = {self.gpus}\n")
        self.variables.update(BERTH_HOME=str(self.folder / "home"), BERTH_ON=str(site))

    def revive(self):
        pass

    def spool(self):
        return next(self.folder.glob("home/*/*/spool"))

    def log(self):
        return self.spool().with_name("service.log")


class SharedServer(Server):
    """This machine's cores with stand-in GPUs, for three users. The harness restarts its service, as systemd would."""

    gpus = 2
    users = [61101, 61102, 61103]
    is_confined = True

    def prepare(self):
        # The users must be able to reach it, and nobody but root to change it.
        self.release = shutil.copytree(self.release, self.folder / "release", symlinks=True)
        subprocess.run(["chmod", "-R", "a+rX,go-w", self.release], check=True)
        settings = self.folder / "server/etc/berth"
        subprocess.run([HERE.parent.parent / "src/test/c/nvml/install", str(self.gpus)], check=True,
                       env={**os.environ, "BERTH_HOME": str(settings)})
        with open(settings / "local.toml", "a") as file:
            file.write("kill_wait_seconds = 1\n")
        self.variables["BERTH_ON"] = "local"
        self.service = None

    def revive(self):
        is_first = self.service is None
        if not is_first:
            self.service.wait()
        with open(self.log(), "a") as log:
            self.service = subprocess.Popen(["berth", "service", "start", "--shared", "--foreground"],
                                            env=self.variables, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        if is_first and not within(60, lambda: "berth: serving" in self.log().read_text()):
            raise Violation("answers", f"the service did not start: {self.log().read_text()}")

    def spool(self):
        return self.folder / "server/var/lib/berth/spool"

    def log(self):
        return self.folder / "service.log"


def gave_up(errors):
    """A new command waits only 10 seconds for a shared service, which on a busy machine may take longer to start."""
    return "shared service is not running" in errors


def finish(process):
    try:
        return process.communicate(timeout=120)
    except subprocess.TimeoutExpired:
        raise Violation("answers", f"{' '.join(map(str, process.args))} hangs") from None
