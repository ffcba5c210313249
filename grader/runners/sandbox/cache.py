"""Build the guest interpreter once per machine, and keep it where only its owner writes.

The cached file is native code, and loading it runs it. So it is checked against its checksum
first, and a folder that others can write to is refused.
"""

import hashlib
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import zlib
from collections.abc import Callable
from functools import cache
from importlib.metadata import version
from pathlib import Path

import platformdirs

from grader.errors import GraderFault

_HERE = Path(__file__).parent
GUEST = _HERE.parents[1] / "judge" / "guest"
_BUILD_SECONDS = 1800
_checked: set[Path] = set()  # Once in each process is enough.


def interpreter(announce: Callable[[str], None] = lambda _: None) -> Path:
    """Return the compiled interpreter, building it if it is absent or damaged."""
    folder = Path(os.environ.get("QUEENS_CACHE") or platformdirs.user_cache_dir("queens-kit"))
    path = folder.absolute() / f"guest-{_fingerprint()}.cwasm"
    if path in _checked:
        return path
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        _require_private(folder)
        if not _is_whole(path):
            import filelock

            with filelock.FileLock(folder / "build.lock"):
                if not _is_whole(path):  # Another run may have built it while this one waited.
                    announce("Building the sandbox. It takes about half a minute, and only once.")
                    _build(path)
    except OSError as error:
        raise GraderFault(
            f"cannot keep the sandbox in {folder}: {error.strerror or error}. "
            "Set QUEENS_CACHE to a folder that you can write to."
        ) from error
    _checked.add(path)
    return path


@cache
def _fingerprint() -> str:
    tools = [version("wasmtime"), version("componentize-py"), sys.platform, platform.machine()]
    digest = hashlib.sha256(" ".join(tools).encode())
    own = [_HERE / name for name in ("entry.py", "engine.py", "world.wit")]
    for source in [*sorted(GUEST.glob("*.py")), *own]:
        digest.update(source.read_bytes())
    return digest.hexdigest()[:16]


def _require_private(folder: Path) -> None:
    if sys.platform != "win32":
        status = folder.stat()
        if status.st_mode & 0o002 or status.st_uid not in (os.getuid(), 0):
            raise PermissionError("other users can write to that folder")


def _checksum(path: Path) -> bytes:
    total = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            total = zlib.crc32(block, total)
    return b"%08x" % total


def _is_whole(path: Path) -> bool:
    recorded = path.with_suffix(".crc")
    return path.is_file() and recorded.is_file() and recorded.read_bytes() == _checksum(path)


def _build(path: Path) -> None:
    scratch = path.with_name("building")
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir(mode=0o700)
    try:
        with tempfile.TemporaryDirectory() as sources:
            # The packages above the guest's are empty here, so it gets nothing else of the kit.
            guest = Path(sources, "grader", "judge", "guest")
            shutil.copytree(GUEST, guest, ignore=shutil.ignore_patterns("__pycache__"))
            for package in guest.parents[:2]:
                (package / "__init__.py").touch()
            for name in ("entry.py", "world.wit"):
                shutil.copy(_HERE / name, sources)
            wasm, compiled = scratch / "guest.wasm", scratch / "guest.cwasm"
            _run(
                "import componentize_py; componentize_py.script()",
                ["-q", "-d", "world.wit", "componentize", "entry", "-o", str(wasm)],
                sources,
            )
            engine = str(_HERE / "engine.py")
            _run(
                "import runpy, sys; runpy.run_path(sys.argv[1])['compile_file'](*sys.argv[2:])",
                [engine, str(wasm), str(compiled)],
                sources,
            )
        path.with_suffix(".crc").write_bytes(_checksum(compiled))
        compiled.replace(path)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _run(code: str, arguments: list[str], folder: str) -> None:
    """Each stage has a process of its own, which gives its memory back when it ends."""
    done = subprocess.run(
        [sys.executable, "-c", code, *arguments],
        cwd=folder,
        env={k: v for k, v in os.environ.items() if k != "VIRTUAL_ENV"},
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=_BUILD_SECONDS,
        check=False,
    )
    if done.returncode:
        raise GraderFault(f"the sandbox could not be built: {done.stderr.strip()[-600:]}")
