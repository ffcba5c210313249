"""The particular calls that `common` makes, to see a method or to tell two mistakes apart."""

from grader.checking import Case

from .calls import EXAMPLE_BOARD, First, OnStack, Solve, case

DEAD_ENDS = (*Solve.DEAD_ENDS, case("resolver", [], 5))

FIRST_ON_5 = case("primeraSolucion", [], 5)
FIRST_ON_8 = case("primeraSolucion", [])
FIRST_FROM_THE_LEFT = case("primeraSolucion", [0])
FIRST_FROM_THE_RIGHT = case("primeraSolucion", [7])
FIRST_NEARLY_DONE = case("primeraSolucion", EXAMPLE_BOARD[:7])
FIRST_DONE = case("primeraSolucion", EXAMPLE_BOARD)
FIRST_SPIED = Case("primeraSolucion", ([], 4), spied="disponibles")
TOO_LARGE_TO_LIST = First.TOO_LARGE_TO_LIST

NO_CONFLICT = case("hayConflicto", [(1, 1), (2, 3)])

TRACED = OnStack.TRACED
STACK_ON_8 = OnStack.BOARD_8[0]
