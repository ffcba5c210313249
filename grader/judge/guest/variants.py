"""The grade is that of the file as Python runs it, less its try-outs.

No rule can tell a try-out from set-up: `count = 17` may be either. So a file has a few variants,
each without some of its top-level statements, and a task is judged in the one where it does best.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, combinations, islice
from typing import NamedTuple

MAX_SUBSETS = 64


class Variant(NamedTuple):
    """The top-level statements to run, as indexes into the outline's steps, and how to run them.

    A task is judged in the variant where it does best, so a try-out never costs a point.

        Variant((0, 1, 3))  # Step 2 is left out, and a top-level call of a task does nothing.
        Variant((0, 1, 2, 3), live=True, as_main=True)  # Just as `python file.py` runs it.
    """

    steps: tuple[int, ...]
    live: bool = False  # Top-level calls of the tasks really run.
    as_main: bool = False


NOTHING = Variant(())  # For a script, which runs as a whole and is never loaded.


class Variants(NamedTuple):
    """What a file's variants are made from."""

    essential: Variant  # Definitions, imports, and the first value of each name that they use.
    whole: Variant  # Every statement, but top-level calls of the tasks do nothing.
    live: tuple[Variant, ...]  # As Python imports and runs it, unless that is the same as `whole`.

    def without(self, suspects: Sequence[int]) -> Iterator[Variant]:
        """The variants that are worth trying for a task, each once, the likeliest first.

        The suspects are the steps that may change something that the task uses.
        """
        tails = (suspects[at:] for at in range(1, len(suspects)))
        others = chain.from_iterable(combinations(suspects, n) for n in range(1, len(suspects)))
        subsets = islice(chain(islice(tails, MAX_SUBSETS // 2), others), MAX_SUBSETS)
        likeliest = self.essential, self._less(suspects), self.whole, *self.live
        seen = set()
        for variant in chain(likeliest, map(self._less, subsets)):
            if variant not in seen:
                seen.add(variant)
                yield variant

    def _less(self, steps: Sequence[int]) -> Variant:
        left_out = set(steps)
        return Variant(tuple(step for step in self.whole.steps if step not in left_out))


def has_the_same_functions(
    variant: Mapping[str, str], whole: Mapping[str, str], names: Sequence[str]
) -> bool:
    """Leaving out a try-out must not bring back a function that the file went on to replace.

    Each mapping tells which function a name has after loading, as `Loader.identities` does.
    """
    return all(variant.get(name) == whole[name] for name in names if name in whole)
