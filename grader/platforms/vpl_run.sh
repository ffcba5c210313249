#!/bin/bash
# Written by `queens vpl`. Run starts the student's program, and then the handout's public tests.
# Students can read this file. It holds only what the handout does.
set -eu
python=${QUEENS_RUNTIMES:-@RUNTIMES@}/@EDITION@/venv/bin/python
[ -x "$python" ] || python=python3

base64 -d >.public.zip <<'END-OF-ZIP'
@ZIP@
END-OF-ZIP
"$python" -I -m zipfile -e .public.zip .

printf '#!/bin/bash\npython=%q\nstem=%q\n' "$python" @STEM@ >vpl_execution
cat >>vpl_execution <<'END'
[ ! -f "$stem.py" ] || "$python" "./$stem.py"
"$python" "./test_$stem.py"
END
chmod +x vpl_execution
exit 0
