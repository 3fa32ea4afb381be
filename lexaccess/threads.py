"""Linear algebra on one thread.

The matrices are small, so more threads gain nothing, wait on each other when the machine is busy, and add up in
another order, which changes a trained model.
"""

from contextlib import AbstractContextManager
from functools import cache

from threadpoolctl import ThreadpoolController


def one_thread(*, search_again: bool = False) -> AbstractContextManager[object]:
    """Finding the libraries takes milliseconds, so it is done once. Search again after loading scipy."""
    if search_again:
        _controller.cache_clear()
    limit: AbstractContextManager[object] = _controller().limit(limits=1, user_api="blas")
    return limit


@cache
def _controller() -> ThreadpoolController:
    return ThreadpoolController()
