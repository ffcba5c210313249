"""Run a VPL activity's two stages in the way of vpl-jail-system 5.0 and mod_vpl 4.4.

It has the jail's terminal, environment and limits, but not its namespaces or its cgroup.
"""

import os
import re
import select
import shlex
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from grader import api
from grader.platforms.vpl_files import MEMORY_MIB
from tests.kit import write

MIB = 1 << 20
LAUNCHER = "#!/bin/bash\n. vpl_environment.sh &>/dev/null\n./vpl_execution\n"


def edition(activity):
    return re.search(r"(?m)^runtime=.*/(\w+)$", (activity / "install_in_jail.sh").read_text())[1]


class Result(NamedTuple):
    compilation: str
    execution: str | None  # None if there was no second stage. Moodle then changes no grade.
    peak: int

    @property
    def grades(self):
        return [found.strip() for found in re.findall(r"Grade :=>>(.*)", self.execution or "")]

    @property
    def comment(self):
        return re.search(r"(?ms)^\s*<\|--\s*$(.*?)^\s*--\|>\s*$", self.execution)[1]


class Jail(NamedTuple):
    runtimes: Path
    home: Path
    memory: int = MEMORY_MIB * MIB
    user: int | None = None
    more_limits: str = ""

    @classmethod
    def with_this_environment(cls, folder, activity):
        """It stands where the administrator's script would have made one."""
        runtime = folder / "runtimes" / edition(activity)
        runtime.mkdir(parents=True)
        (runtime / "venv").symlink_to(sys.prefix)
        (folder / "cache").mkdir()
        for built in (api.sandbox(), api.sandbox().with_suffix(".crc")):
            (folder / "cache" / built.name).symlink_to(built)
        (runtime / "cache").symlink_to(folder / "cache")
        return cls(runtime.parent, folder / "home")

    def evaluate(self, activity, files, **variables):
        return self._request(activity, ["vpl_run.sh", "vpl_evaluate.sh"], files, variables)

    def run(self, activity, files):
        return self._request(activity, ["vpl_run.sh"], files, {})

    def _request(self, activity, scripts, files, variables):
        # A jail's cache is read-only, so it never has these. Permissions would not stop root.
        for remembered in self.runtimes.glob("*/cache/*.answers"):
            remembered.unlink()
        variables |= {f"VPL_SUBFILE{at}": name for at, name in enumerate(files)}
        exports = [f"export {name}={shlex.quote(value)}\n" for name, value in variables.items()]
        exports.append('export VPL_SUBFILES="{}\n"\n'.format("\n".join(files)))  # Not escaped.
        teachers = {name: (activity / name).read_bytes() for name in scripts}
        write(self.home, {**files, **teachers, "vpl_environment.sh": "".join(exports)})
        for path in (self.home, *self.home.rglob("*")):
            path.chmod(0o700)
            if self.user:
                os.chown(path, self.user, self.user)

        compilation, peak = self._stage(f"./{scripts[-1]}")
        if not (self.home / "vpl_execution").is_file():
            return Result(compilation, None, peak)
        for name in scripts:
            (self.home / name).unlink()
        write(self.home, {".vpl_launcher.sh": LAUNCHER})
        execution, later_peak = self._stage("bash .vpl_launcher.sh")
        return Result(compilation, execution, max(peak, later_peak))

    def _stage(self, command):
        # Processes are counted by user, so only one who has no others can be limited.
        limits = f"ulimit -c 0 -t 240 -f 65536 {self.more_limits}" + " -u 200" * bool(self.user)
        ours, theirs = os.openpty()
        process = psutil.Popen(
            ["bash", "-c", f"{limits} && exec {command}"],
            cwd=self.home,
            env={"HOME": self.home, "PATH": "/usr/bin:/bin", "QUEENS_RUNTIMES": self.runtimes},
            stdin=theirs,
            stdout=theirs,
            stderr=subprocess.STDOUT,
            user=self.user,
            group=self.user,
            extra_groups=[] if self.user else None,
        )
        os.close(theirs)
        output, peak = b"", 0
        with suppress(OSError):  # Reading fails once the last process has ended.
            while True:
                if select.select([ours], [], [], 0.02)[0]:
                    output += os.read(ours, 65536)
                with suppress(psutil.NoSuchProcess):
                    family = [process, *process.children(recursive=True)]
                    peak = max(peak, sum(map(_most_resident, family)))
                    for member in family if peak > self.memory else ():
                        member.kill()
        os.close(ours)
        process.wait()
        return output.decode(), peak


def _most_resident(process):
    """The jail adds this up over a student's processes. Address space is not limited."""
    with suppress(OSError, TypeError):  # It has just ended.
        status = Path(f"/proc/{process.pid}/status").read_text()
        return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024
    return 0
