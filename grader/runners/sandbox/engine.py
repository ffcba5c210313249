"""The wasmtime settings, which compiling and running must share. It imports nothing of the kit."""

import platform
import sys
from pathlib import Path

from wasmtime import Config, Engine
from wasmtime.component import Component

MEMORY_LIMIT = 128 << 20


def new_engine() -> Engine:
    config = Config()
    config.consume_fuel = True
    if sys.platform == "linux":
        # Naming the target keeps to the baseline processor, so that a cache made on one machine
        # (a CI cache, a container image) loads on another.
        config.target = f"{platform.machine()}-unknown-linux-gnu"
    return Engine(config)


def compile_file(source: str, target: str) -> None:
    Path(target).write_bytes(Component.from_file(new_engine(), source).serialize())
