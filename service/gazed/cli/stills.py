"""Find the eyes in a list of stills, on several cores."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from queue import SimpleQueue

from gazed.eyes import Eyes
from gazed.files.lists import Stills
from gazed.rigs import make_rig
from gazed.rigs.rig import Rig, RigSettings

_MOST_THREADS = 4
_BATCH = 64  # So that eyes do not pile up ahead of a slow consumer.


def find_eyes(stills: Stills, settings: RigSettings, networks: Path | None) -> Iterator[Eyes | None]:
    """For each still, in order."""
    threads = max(min(os.cpu_count() or 1, _MOST_THREADS, len(stills)), 1)
    idle: SimpleQueue[Rig] = SimpleQueue()
    for _ in range(threads):
        idle.put(make_rig(settings, networks))

    def find(row: int) -> Eyes | None:
        rig = idle.get()
        try:
            return rig.find(stills.frame(row))
        finally:
            idle.put(rig)

    with ThreadPoolExecutor(threads) as pool:
        for start in range(0, len(stills), _BATCH):
            yield from pool.map(find, range(len(stills))[start : start + _BATCH])
