"""The names of the pages, which must suit any file system whatever a student's id is."""

import hashlib
import re
from collections.abc import Iterable

_NOT_ON_WINDOWS = re.compile(r'[<>:"/\\|?*]|[. ]$|^\.|^(?i:con|prn|aux|nul|com\d|lpt\d)(?=\.|$)')
_SAME_CODE = "same-code-"


def file_names(ids: Iterable[str]) -> dict[str, str]:
    """Each id itself, unless a file system would refuse it or take it for another."""
    names, taken = {}, set()
    for id_ in sorted(ids):
        name = _NOT_ON_WINDOWS.sub("_", id_).encode()[:120].decode(errors="ignore")
        if name != id_ or name.casefold() in taken or name.lower().startswith(_SAME_CODE):
            name += "-" + hashlib.sha256(id_.encode()).hexdigest()[:8]
        taken.add(name.casefold())
        names[id_] = name
    return names


def same_code_file(number: int) -> str:
    """No student's page is named so: `file_names` alters an id that begins like this."""
    return f"{_SAME_CODE}{number}.html"
