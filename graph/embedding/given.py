"""Vectors that the caller gives in place of the model's."""

from collections.abc import Sequence

from ..domain.errors import UsageError

MAX_DIMENSIONS = 4096  # Neo4j's limit
# Neo4j sums squares in 32 bits, so the largest value must be neither too large nor too small to square.
SMALLEST, LARGEST = 1e-15, 1e15


def checked_vector(given: Sequence[float], dimensions: int | None) -> list[float]:
    """`dimensions` is None while the vault has no vector, and any size will do."""
    vector = [float(value) for value in given]
    if len(vector) != (size := dimensions or min(len(vector), MAX_DIMENSIONS)):
        raise UsageError(f"The vector has {len(vector)} values, where this vault takes {size}.")
    if not (any(abs(value) > SMALLEST for value in vector) and all(abs(value) < LARGEST for value in vector)):
        raise UsageError("The vector has no direction; give finite numbers of ordinary size, not all zero.")
    return vector
