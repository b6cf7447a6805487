"""A Recipe: all the choices behind one program, in a form that can be cut and spliced freely."""

from collections.abc import Callable
from hashlib import shake_128
from itertools import cycle
from typing import NamedTuple

THEME_BYTES = 32
STEP_BYTES = 8
MAX_FEATURES = 10
MAX_STEPS = 64
# A shrinker that zeroes a step takes it out, and the bodies of branches keep their other steps.
NO_STEP = bytes(STEP_BYTES)
LARGE = "large"  # in a swarm: the program goes on in another block whenever one is full

Roll = Callable[[], int]

_SEED_BYTES = 3
_STRETCH_BYTES = 96
_STRETCH = int.from_bytes(shake_128(b"dagfuzz").digest(_STRETCH_BYTES)) | 1


class Recipe(NamedTuple):
    """Any bytes give a valid program, and zeros give the plainest."""

    features: tuple[str, ...]  # the swarm: all that this program may use
    theme: bytes  # picks its few types, constructs and addresses
    steps: tuple[bytes, ...]  # each adds one construct


def dice(choices: bytes) -> Roll:
    """Rolls the given bytes, and then as many more as are needed.

    Those follow from the last few alone, so that changing an earlier byte changes one choice.
    """
    stretched = int.from_bytes(choices[-_SEED_BYTES:]) * _STRETCH
    return cycle(choices + stretched.to_bytes(_SEED_BYTES + _STRETCH_BYTES, "little")).__next__
