"""Keeps freed memory in the process, for the next shard."""

import ctypes
import platform
from functools import cache

# From mallopt(3).
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
_LARGEST_MMAP_THRESHOLD = 32 << 20
_KEPT_BYTES = 256 << 20


@cache  # Once in each process.
def keep_freed_memory() -> None:
    """Otherwise glibc returns each shard's arrays to the system, and the next faults them in again.

    That was 8% of the time of a run without the reranker, on NLM's update files.
    """
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_TRIM_THRESHOLD, _KEPT_BYTES)
        mallopt(_M_MMAP_THRESHOLD, _LARGEST_MMAP_THRESHOLD)
