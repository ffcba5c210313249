"""Subset sum: choose some of the numbers so that they add up to a target.

For each number there are two choices, to take it or to leave it. Try one, and if it leads nowhere,
go back and try the other.
"""


def fits(chosen: list[int], number: int, target: int) -> bool:
    """Return True if number can join the chosen ones without their sum passing target.

    >>> fits([3, 4], 2, 10)
    True
    >>> fits([3, 4], 3, 10)
    True
    >>> fits([3, 4], 5, 10)
    False
    """
    return sum(chosen) + number <= target


def subsets(numbers: list[int], target: int) -> list[list[int]]:
    """Return every choice of the numbers whose sum is target.

    Each choice keeps the order of numbers. The choices may come in any order. Leave numbers as it
    was, and raise ValueError if one of them is not positive.

    >>> subsets([4, 1, 2], 3)
    [[1, 2]]
    >>> subsets([2, 4], 5)
    []
    """
    if any(number <= 0 for number in numbers):
        raise ValueError("the numbers must be positive")
    found = []

    def extend(chosen: list[int], start: int) -> None:
        if sum(chosen) == target:
            found.append(chosen)
        for index in range(start, len(numbers)):
            if fits(chosen, numbers[index], target):
                extend([*chosen, numbers[index]], index + 1)

    extend([], 0)
    return found
