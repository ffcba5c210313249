"""N queens: place n queens on an n x n board so that no two share a row, a column or a diagonal.

Part 1 searches by recursion. There is one queen per row, so a placement is a list: ocup[i] is
the column of the queen in row i. Rows and columns count from 0.

Part 1 has names from a Spanish course: disponibles (available), ocup (occupied), resolver
(solve), pintar (draw), tablero (board), reinas (queens), primera solucion (first solution).

Part 2 searches with a stack of (row, column) records. There, rows and columns count from 1.

Part 2 has names from Spanish too: hay conflicto (there is a conflict) and pila (stack).

When a function ends, the list that it was given must be as it was. Use the standard library only.
"""

from __future__ import annotations


# -------------------- Part 1 --------------------


def disponibles(ocup: list[int], n: int = 8) -> list[int]:
    """Return, in ascending order, the columns where the next row's queen is safe.

    ocup[i] is the column of the queen in row i. Rows and columns count from 0, and the board has
    n of each. Leave ocup as it was.

    1. Begin with every column, and let k be the number of queens placed.
    2. For each placed column c, from the first row on, strike out c, c + k and c - k.
    3. After each queen, lower k by one.

    >>> disponibles([3, 5])
    [0, 2, 7]
    >>> disponibles([3, 5, 0, 4])
    [1, 6]
    >>> disponibles([1], 4)
    [3]
    """
    raise NotImplementedError  # Replace this line with your code.


def resolver(ocup: list[int], n: int = 8, pintar: bool = False) -> None:
    """Print every solution that begins with ocup, in ascending order.

    It must be recursive, itself or through a helper. Leave ocup as it was.

    1. If queens are still missing, call resolver once for each available column, with that
       column added.
    2. With all n placed, count the solution and print its line: the word Solucion, its number
       from 1, and the columns with no spaces between them. Print nothing else.
    3. If pintar is True, follow each line with its board.

    The count must outlive each recursive call, as a static variable does in Java. One way is a
    variable that gets its first value outside the function, and that the function declares global.
    The count may start again each time that you use resolver, or go on from the last time.

    >>> resolver([])  # doctest: +ELLIPSIS
    Solucion 1 04752613
    Solucion 2 05726314
    ...
    Solucion 92 73025164
    >>> resolver([1], 4, pintar=True)  # doctest: +ELLIPSIS
    Solucion ... 1302
    .*..
    ...*
    *...
    ..*.
    """
    raise NotImplementedError  # Replace this line with your code.


def pintaTablero(reinas: list[int]) -> None:
    """Print the board: len(reinas) rows of as many characters, "*" for a queen, "." for the rest.

    reinas[i] is the column of the queen in row i, counted from 0. Leave reinas as it was.

    1. Go through the rows from the first, and begin each with "." in every column.
    2. Put "*" in the column of that row's queen.
    3. Print the row as one line, with nothing between its characters.

    >>> pintaTablero([0, 4, 7, 5, 2, 6, 1, 3])
    *.......
    ....*...
    .......*
    .....*..
    ..*.....
    ......*.
    .*......
    ...*....
    """
    raise NotImplementedError  # Replace this line with your code.


def primeraSolucion(ocup: list[int], n: int = 8) -> list[int] | None:
    """Return the first solution that resolver would print, or None if there is none.

    Search as resolver does, but stop as soon as you have a solution. Leave ocup as it was.

    >>> primeraSolucion([])
    [0, 4, 7, 5, 2, 6, 1, 3]
    >>> primeraSolucion([], 4)
    [1, 3, 0, 2]
    >>> print(primeraSolucion([], 3))
    None
    """
    raise NotImplementedError  # Replace this line with your code.


# -------------------- Part 2 --------------------


def hayConflicto(pila: list[tuple[int, int]]) -> bool:
    """Return True if the queen on top of the stack is attacked by any queen below it, else False.

    pila is a list of (row, column) records, with its top last. Rows and columns count from 1. A
    queen attacks along its row, its column and both diagonals. Leave pila as it was.

    >>> hayConflicto([(1, 1), (2, 2)])
    True
    >>> hayConflicto([(1, 1), (2, 3)])
    False
    >>> hayConflicto([(1, 1)])
    False
    """
    raise NotImplementedError  # Replace this line with your code.


def resolverPila(n: int) -> list[tuple[int, int]] | None:
    """Return the stack of the first solution, or None if there is none (n of 2 or 3).

    The search is a loop, not a recursion. Each choice is a (row, column) record on a stack, and
    rows and columns count from 1. A counter, Filled, holds how many rows are settled.

    Push (1, 1), set Filled to 0, and repeat, asking hayConflicto about each position tried:

    1. No conflict: add 1 to Filled. At n, stop. Otherwise push column 1 of the next row.
    2. Conflict, with room to the right: move the top queen one column right.
    3. Conflict, no room: pop, and take 1 from Filled, until the top queen can move right; move
       it. If the stack runs empty there is no solution.

    For n = 4 the top goes (1,1) (2,1) (2,2) (2,3) (3,1) (3,2) (3,3) (3,4), back to (2,4), then
    (3,1), and the search ends after 26 tries. The grader sees this order through your calls of
    hayConflicto.

    >>> resolverPila(4)
    [(1, 2), (2, 4), (3, 1), (4, 3)]
    >>> print(resolverPila(3))
    None
    """
    raise NotImplementedError  # Replace this line with your code.


if __name__ == "__main__":
    _unwritten = False
    for _example in [
        lambda: print(disponibles([3, 5])),
        lambda: pintaTablero([0, 4, 7, 5, 2, 6, 1, 3]),
        lambda: resolver([]),
        lambda: print(primeraSolucion([])),
        lambda: print(resolverPila(8)),
    ]:
        try:
            _example()
        except NotImplementedError:
            _unwritten = True
    if _unwritten:
        print("Some functions are not written yet. Work down the file, from disponibles.")
        print("Run test_reinas.py to see what to write next.")
