"""Run the command line in a fork of a process that has the kit imported."""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from grader import cli


def queens(arguments, cwd, environment):
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["tests.kit", "grader.commands"])
    with tempfile.TemporaryDirectory() as scratch:
        streams = [Path(scratch, name) for name in ("stdout", "stderr")]
        process = context.Process(target=_main, args=(arguments, cwd, environment, streams))
        process.start()
        process.join()
        said = (stream.read_text("utf-8", "replace") for stream in streams)
        return subprocess.CompletedProcess(arguments, process.exitcode, *said)


def _main(arguments, cwd, environment, streams):
    os.chdir(cwd or ".")
    os.environ.clear()
    os.environ.update(environment)
    for number, stream in enumerate(streams, 1):
        os.dup2(os.open(stream, os.O_WRONLY | os.O_CREAT), number)
    sys.argv = ["queens", *arguments]
    cli.main()
