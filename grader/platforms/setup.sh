#!/usr/bin/env bash
# Run once: puts a Python with the kit's libraries in ./venv, and the compiled sandbox in ./cache.
# The system's python3 is left alone. With --own-python, nothing depends on it afterwards.
set -euo pipefail
cd "$(dirname "$0")"

use_a_python_of_the_system() {
    # Ubuntu 22.04's python3.11 is a release candidate, and will stay one.
    local suits='import sys; v = sys.version_info; sys.exit(v < (3, 11) or v[3] != "final")'
    for python in python3 python3.14 python3.13 python3.12 python3.11; do
        if "$python" -c "$suits" 2>/dev/null && "$python" -m venv --clear venv; then
            return 0
        fi
    done
    return 1
}

if [ "${1-}" = --own-python ] || ! use_a_python_of_the_system; then
    bash get_python.sh "$PWD/venv" 3.12
fi

# With -I, a library in the installer's own home does not count as installed.
venv/bin/python -I -m pip install --quiet --requirement requirements.txt
venv/bin/python -m compileall -q grader
QUEENS_CACHE="$PWD/cache" venv/bin/python -c 'from grader.runners.sandbox import cache; cache.interpreter(print)'
