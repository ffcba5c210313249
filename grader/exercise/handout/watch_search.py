"""Watch your resolverPila search, one try at a time.

For a board of 4 x 4, run: python watch_search.py 4
"""

import contextlib
import html
import json
import sys
from collections.abc import Sequence
from pathlib import Path

from grader.handout.home.recording import recording
from grader.handout.home.translated import _
from grader.handout.home.work import Work
from grader.judge.guest.values import rebuilt

from ..common import player


def watch(n: int = 4, cells: Sequence[str] | None = None) -> None:
    """Play the search of reinas.py or, in a notebook, of the cells that have been run."""
    work = Work.of_history(cells) if cells else Work.in_folder(Path(__file__).parent)
    say = recording().say
    asked, value, problem = work.spy("resolverPila", (n,), "hayConflicto")
    ending = problem or player.returned(f"resolverPila({n})", repr(rebuilt(value))[:200])
    search = player.observed(n, asked, ending, stopped=False)
    if not search["steps"]:
        nothing = _("Nothing to show: resolverPila does not begin by giving hayConflicto a stack.")
        print(problem or nothing)
    elif "IPython" in sys.modules and sys.modules["IPython"].get_ipython():
        data = json.dumps(player.for_script(n, [search]), default=say)
        text = "\n".join(player.as_text(n, search, say))
        page = f'<div class="player" data-player="{html.escape(data)}"><pre>{html.escape(text)}'
        page += "</pre></div>" + player.SCRIPT.read_text("utf-8")
        sys.modules["IPython.display"].display({"text/html": page, "text/plain": text}, raw=True)
    else:
        player.play(n, search, say)


if __name__ == "__main__":
    size = "".join(sys.argv[1:]) or "4"
    if size not in map(str, range(1, player.MAX_SIZE + 1)):
        sys.exit(_("Give a board size from 1 to 8, as in: python watch_search.py 4"))
    with contextlib.suppress(BrokenPipeError, KeyboardInterrupt):
        watch(int(size))
