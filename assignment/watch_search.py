"""Watch your resolverPila search, one try at a time.

For a board of 4 x 4, run: python watch_search.py 4
"""

import contextlib
import sys
from collections.abc import Sequence
from pathlib import Path

from support.recording import recording
from support.translated import _
from support.work import Work
from support.judge.guest.values import rebuilt
from support.judge.player import as_html

from support.exercise.common import player


def watch(n: int = 4, cells: Sequence[str] | None = None) -> None:
    """Play the search of reinas.py or, in a notebook, of the cells that have been run."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    cells = cells or (shell and shell.user_ns.get("In"))
    work = Work.of_history(cells) if cells else Work.in_folder(Path(__file__).parent)
    say = recording().say
    spied = work.spied("resolverPila", (n,), "hayConflicto")
    value = repr(rebuilt(spied.sent))[:200]
    ending = spied.problem or player.returned(f"resolverPila({n})", value)
    search = player.observed(n, spied.questions, ending, spied.is_cut)
    if not search["steps"]:
        nothing = _("Nothing to show: resolverPila does not begin by giving hayConflicto a stack.")
        print(spied.problem or nothing)
    elif shell:
        text = "\n".join(player.as_text(n, search, say))
        page = as_html(player.side_by_side(n, [search]), text, say, player.RUN_DRAWING.script)
        sys.modules["IPython.display"].display({"text/html": page, "text/plain": text}, raw=True)
    else:
        player.play(n, search, say)


if __name__ == "__main__":
    size = "".join(sys.argv[1:]) or "4"
    if size not in map(str, range(1, player.MAX_SIZE + 1)):
        sys.exit(_("Give a board size from 1 to 8, as in: python watch_search.py 4"))
    with contextlib.suppress(BrokenPipeError, KeyboardInterrupt):
        watch(int(size))
