"""Matrices that are sparse in a large study and tiny in most."""

from typing import Any

DENSE_UP_TO = 20_000  # cells


def dense_if_small(matrix: Any) -> Any:
    """A sparse array in the form that multiplies fastest; for a small one, overhead is all."""
    rows, columns = matrix.shape
    return matrix.toarray() if rows * columns <= DENSE_UP_TO else matrix.tocsr()
