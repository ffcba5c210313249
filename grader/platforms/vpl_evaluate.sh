#!/bin/bash
# Written by `queens vpl`. It holds the answers: Moodle sends it to the jail only on Evaluate.
# Do not rename it, and do not tick it under "Files to keep when running".
#
# The grading is done here, and vpl_execution only prints the result. So a failure leaves no
# vpl_execution, and Moodle then leaves the student's grade as it was.
set -eu
rm -rf vpl_execution # A student may have handed in one of their own.
home=$PWD
runtime=${QUEENS_RUNTIMES:-@RUNTIMES@}/@EDITION@
python=$runtime/venv/bin/python

# In the home, which the jail removes even if this script is killed.
kit=$(mktemp -d "$home/.kit-XXXXXX")
finish() {
    if [ $? != 0 ]; then
        rm -f "$home/vpl_execution"
        printf '%s\n' @FAILED@
        tail -n 1 "$kit/errors" # Not the traceback, which would quote the checks.
    fi
    rm -rf "$kit"
}
trap finish EXIT
exec 2>"$kit/errors"
cd "$kit"

# To source this file is to run a file name such as $(command), and the jail sources it before
# vpl_execution. So it is taken away, and read as text.
mv "$home/vpl_environment.sh" .

if [ ! -x "$python" ]; then
    echo "This jail lacks $runtime. Its administrator must run install_in_jail.sh." >&2
    exit 3
fi
base64 -d >kit.zip <<'END-OF-ZIP'
@ZIP@
END-OF-ZIP
# The home is the student's, so Python must import nothing from it: hence -I, and -s.
"$python" -I -m zipfile -e kit.zip .
QUEENS_CACHE=$runtime/cache "$python" -E -s -X utf8 -m grader.platforms.vpl_grade "$home"
exit 0 # Moodle appends the script of any activity that is based on this one.
