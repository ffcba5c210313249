"""For each task, the rules about the form of an answer whose content is right."""

import re
from itertools import chain

from grader.checking import Reply, Student, _, returned_but

from . import reading
from .answers import is_right, listed, misdrawn, mislisted, misprinted
from .reading import tidy_lines
from .sizes import size_of
from .stack_search import follows_the_slides


def is_an_ascending_list(reply: Reply) -> None:
    offered = reading.columns(reply.value)
    if reply.value is None and not reply.case.value:
        raise returned_but(reply, _("with no safe column, it should return an empty list"))
    if offered and reply.value != sorted(offered):
        raise returned_but(reply, _("it should be a list, in ascending order"))


def prints_only_lines_in_the_format(reply: Reply) -> None:
    if not all(entry.well_formed for entry in listed(reply).entries):
        raise mislisted(reply, _("does not print its solutions in the format asked for"))
    if listed(reply).others:
        raise mislisted(reply, _("prints lines that were not asked for"))


def counts_from_one(reply: Reply) -> None:
    for right, entry in enumerate(listed(reply).entries, 1):
        if entry.number not in (right, None):  # No number at all is a matter of format.
            raise mislisted(reply, _("does not number its solutions 1, 2, 3 and so on"))


def lists_in_ascending_order(reply: Reply) -> None:
    if listed(reply).solutions != sorted(listed(reply).solutions):
        raise mislisted(reply, _("does not print its solutions in ascending order"))


def draws_if_asked(reply: Reply) -> None:
    found, right = listed(reply), reading.listing(reply.case.output, size_of(reply.case))
    boards, wanted = ({e.columns: e.board for e in listing.entries} for listing in (found, right))
    # With no break after its line, a board is still there. That is a matter of format.
    squares = re.sub(r"[^*.]", "", "".join(tidy_lines(reply.output)))
    is_loose = not all(entry.well_formed for entry in found.entries)
    is_glued = is_loose and squares == "".join(chain(*wanted.values()))
    if (boards != wanted or found.stray_rows) and not is_glued:
        reason = _("draws boards although `pintar` is `False`")
        if reply.case.args[2:] == (True,):
            reason = _("does not follow each line with its board")
        raise misprinted(reply, reason, tidy_lines(reply.output), tidy_lines(reply.case.output))


def is_drawn_as_asked(reply: Reply) -> None:
    if is_right(reply) and tidy_lines(reply.output) != tidy_lines(reply.case.output):
        raise misdrawn(reply, _("has the queens in their places, but not the layout asked for"))


def is_the_first(reply: Reply) -> None:
    if is_right(reply) and reply.value != reply.case.value:
        raise returned_but(reply, _("the first is `{first}`", first=reply.case.value))


def is_a_boolean(reply: Reply) -> None:
    if is_right(reply) and reply.value != reading.truth(reply.value):
        raise returned_but(reply, _("it should return `{right}`", right=reply.case.value))


def is_the_stack(student: Student, reply: Reply) -> None:
    if not (is_right(reply) and reply.value):
        return
    if reading.records(reply.value) != reading.placement(reply.value, size_of(reply.case)):
        raise returned_but(reply, _("its records should be (row, column), counted from 1"))
    if follows_the_slides(student, reply) and reply.value != reply.case.value:
        ended_on = reading.records(reply.case.value)
        raise returned_but(reply, _("its search ended on `{stack}`", stack=ended_on))
