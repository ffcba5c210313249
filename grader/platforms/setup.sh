#!/usr/bin/env bash
# Gradescope runs this once, when it builds the image. The system's python3 is left alone.
set -euo pipefail
cd "$(dirname "$0")"

make_environment() {
    for python in python3 python3.14 python3.13 python3.12 python3.11; do
        if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null &&
            "$python" -m venv --clear venv; then
            return 0
        fi
    done
    return 1
}

if ! make_environment; then
    export DEBIAN_FRONTEND=noninteractive
    apt-get update
    apt-get install -y python3.11 python3.11-venv || apt-get install -y python3-venv
    make_environment || { echo "No Python 3.11 or later could be installed." >&2; exit 1; }
fi

venv/bin/python -m pip install --quiet --requirement requirements.txt
venv/bin/python -m compileall -q grader
QUEENS_CACHE="$PWD/cache" venv/bin/python -c 'from grader import api; api.sandbox(print)'
