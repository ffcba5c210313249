#!/usr/bin/env bash
# get_python.sh FOLDER VERSION installs conda-forge's build of that Python, with pip, in FOLDER.
# It needs no conda: the system's python3 does it, with a library that is thrown away afterwards.
set -euo pipefail

if ! python3 -m pip --version >/dev/null 2>&1; then
    command -v apt-get >/dev/null || { echo "python3 with pip is needed." >&2; exit 1; }
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends python3-pip
fi

# Beside the folder, since a server's /tmp may be small, or closed to programs.
scratch=$(mktemp -d "$1.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
python3 -m pip install --quiet --only-binary :all: --target "$scratch" 'py-rattler<=0.30.0'

PYTHONPATH=$scratch python3 - "$1" "$2" "$scratch/downloads" <<'END'
import asyncio, os, shutil, sys
from rattler import Gateway, VirtualPackage, install, solve

async def main(folder, version, downloads):
    wanted, machine = [f"python {version}.*", "pip"], VirtualPackage.detect()
    found = await solve(["conda-forge"], wanted, Gateway(downloads), virtual_packages=machine)
    shutil.rmtree(folder, ignore_errors=True)
    await install(found, folder, cache_dir=downloads, show_progress=False)
    os._exit(0)  # Its threads can crash a Python that shuts down in the usual way.

asyncio.run(main(*sys.argv[1:]))
END
