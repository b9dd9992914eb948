"""NumPy as the library's eigensolver, so that the package needs no LAPACK of its own."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.ctypeslib import as_array


def _of_pencil(left: Any, right: Any) -> Any:
    """The λ of left·x = λ·right·x. For a sampled loop `right` may be nearly singular, but no λ is -1, so the Cayley
    transform μ = (λ - 1) / (λ + 1) gives an ordinary problem."""
    if np.array_equal(right, np.eye(len(right))):
        return np.linalg.eigvals(left)
    moved = np.linalg.eigvals(np.linalg.solve(left + right, left - right))
    return np.divide(1 + moved, 1 - moved, out=np.full_like(moved, np.inf), where=moved != 1)


def solve(n: int, a: Any, b: Any, real: Any, imaginary: Any, vectors: Any) -> bool:
    """A pnd_eigensolver."""
    matrix = as_array(a, (n, n))
    try:
        if vectors:
            values, columns = np.linalg.eig(matrix)
            as_array(vectors, (n, n))[:] = np.where(values.imag < 0, columns.imag, columns.real).T
        else:
            values = _of_pencil(matrix, as_array(b, (n, n))) if b else np.linalg.eigvals(matrix)
    except np.linalg.LinAlgError:
        return False
    as_array(real, (n,))[:], as_array(imaginary, (n,))[:] = values.real, values.imag
    return True
