import pytest

from grader import task


@task("fits", points=3)
def test_up_to_the_target(student):
    """a sum below, at and above the target"""
    assert student.fits([3, 4], 2, 10)
    assert student.fits([3, 4], 3, 10), "A sum that equals the target still fits."
    assert not student.fits([3, 4], 4, 10)
    assert not student.fits([], 7, 6)


@task("subsets", points=5)
@pytest.mark.parametrize(
    ("numbers", "target"),
    [([5], 5), ([1, 2, 3], 3), ([2, 2, 2], 4), ([8, 6, 7, 5, 3, 10, 9], 15), ([300, 1], 301)],
)
def test_finds_every_choice(student, reference, numbers, target):
    """every choice, once"""
    right = reference.subsets(numbers, target)
    assert sorted(student.subsets(numbers, target)) == sorted(right)


@task("subsets", points=1)
def test_leaves_its_argument(student):
    """the list is left as it was"""
    numbers = [3, 1, 2]
    assert student.subsets(numbers, 3)
    assert numbers == [3, 1, 2]


@task("subsets", points=1)
def test_refuses_what_is_not_positive(student):
    """numbers that are not positive"""
    assert student.subsets([1], 1) == [[1]]
    for numbers in ([2, 0], [-1]):
        with pytest.raises(ValueError):
            student.subsets(numbers, 2)
