"""Several clips at once. One clip's decoding and VGG each leave some of their threads waiting."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import torch

from robopref.core.progress import progress
from robopref.study.clips import Clip

Result = TypeVar("Result")


def for_each_clip(
    work: Callable[[Clip, int], Result], clips: Sequence[Clip], threads: int
) -> list[Result]:
    """`work(clip, its threads)` for each clip, in order. It sets torch's number of threads."""
    workers = max(1, min(len(clips), threads + (threads > 1)))  # a spare one fills the last round
    each = max(1, threads // workers)
    pool = ThreadPoolExecutor(workers, initializer=torch.set_num_threads, initargs=(each,))
    try:
        futures = [pool.submit(work, clip, each) for clip in clips]
        return [future.result() for future in progress(futures, "videos")]
    finally:
        pool.shutdown(cancel_futures=True)
