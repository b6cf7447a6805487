"""Has Python's cycle collector run seldom, and when that costs least."""

import gc

from dagfuzz.llvm.worker.limits import release_free_memory

# A trace is thousands of small tuples and few cycles, which the default collects far too often.
_THRESHOLDS = (300_000, 20, 100)
_BATCHES_PER_COLLECTION = 120
_BATCHES_IN_A_TRACED_ONE = 5


class Collector:
    def __init__(self) -> None:
        self._usual_thresholds = gc.get_threshold()
        gc.set_threshold(*_THRESHOLDS)
        self._batches = 0
        self._has_frozen = False

    def between_batches(self, is_traced: bool) -> None:
        """No trace is alive then. What lived before the first batch stays, and is not looked at."""
        if not self._has_frozen:
            gc.freeze()
            self._has_frozen = True
        self._batches += _BATCHES_IN_A_TRACED_ONE if is_traced else 1
        if self._batches >= _BATCHES_PER_COLLECTION:
            self._batches = 0
            gc.collect()
            release_free_memory()

    def close(self) -> None:
        if self._has_frozen:
            gc.unfreeze()
        gc.set_threshold(*self._usual_thresholds)
