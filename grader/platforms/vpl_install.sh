#!/bin/bash
# For the administrator of a VPL jail: run this once, as root, and then restart the jail's service.
# It installs a Python, some libraries and a compiled sandbox in the one folder named below.
# Students can read that folder. It holds no exercise and no answers.
set -euo pipefail
umask 022
runtime=${QUEENS_RUNTIMES:-@RUNTIMES@}/@EDITION@

mkdir -p "$runtime"
cd "$runtime"
base64 -d >set-up.zip <<'END-OF-ZIP'
@ZIP@
END-OF-ZIP
python3 -I -m zipfile -e set-up.zip .
bash setup.sh --own-python
chmod -R a+rX,go-w .
echo "Installed in $PWD. Now restart the jail's service, vpl-jail-system."
