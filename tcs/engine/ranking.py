"""Sorting hulls. A ranking has room for twice their number, which compiled code needs to sort in."""


def rank(keys: list[float], ranking: list[int], count: int) -> None:
    """Put the first `count` hulls of `ranking` in order of their keys, the least first. Ties keep their order."""
    ranking[:count] = sorted(ranking[:count], key=keys.__getitem__)


def merge_sort(keys: list[float], ranking: list[int], count: int) -> None:
    """What compiled code has for `rank`, since numba's own sorts allocate."""
    width = 1
    while width < count:
        for first in range(0, count - width, 2 * width):
            right, end = first + width, min(first + 2 * width, count)
            if keys[ranking[right - 1]] > keys[ranking[right]]:
                for place in range(width):
                    ranking[count + place] = ranking[first + place]
                left, place = count, first
                while left < count + width:
                    is_right = right < end and keys[ranking[right]] < keys[ranking[left]]
                    ranking[place] = ranking[right if is_right else left]
                    left, right, place = left + 1 - is_right, right + is_right, place + 1
        width *= 2
