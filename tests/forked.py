"""`python -m MODULE`, in a fork of a process that has done the slow imports."""

import multiprocessing
import os
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path


def run(module, arguments, cwd, environment):
    command = [module, *map(str, arguments)]
    context = multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")
    context.set_forkserver_preload(["tests.warm"])
    with tempfile.TemporaryDirectory() as scratch:
        streams = [Path(scratch, name) for name in ("stdout", "stderr")]
        process = context.Process(target=_main, args=(command, cwd, environment, streams))
        process.start()
        process.join()
        said = (stream.read_text("utf-8", "replace") for stream in streams)
        return subprocess.CompletedProcess(command, process.exitcode, *said)


def _main(command, cwd, environment, streams):
    os.chdir(cwd or ".")
    os.environ.clear()
    os.environ.update(environment)
    for number, stream in enumerate(streams, 1):
        os.dup2(os.open(stream, os.O_WRONLY | os.O_CREAT), number)
    sys.argv = command
    runpy.run_module(command[0], run_name="__main__")
