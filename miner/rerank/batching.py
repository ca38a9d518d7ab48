"""Batches of like length, which depend on the input alone."""

from collections.abc import Sequence


def batch_by_length(lengths: Sequence[int], budget: int) -> list[list[int]]:
    """Group indices, shortest first, so that no batch pads out to more than `budget` words."""
    batches: list[list[int]] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if not batches or (len(batches[-1]) + 1) * lengths[index] > budget:
            batches.append([])
        batches[-1].append(index)
    return batches
