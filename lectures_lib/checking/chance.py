"""Make unseeded randomness repeat, so that chance gives no answer two different marks."""

import random
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np
from numpy.random import bit_generator


@contextmanager
def repeatable(seed: int, namespace: Mapping[str, Any], *, restore: bool = True) -> Iterator[None]:
    """Seed the global generators, those in `namespace` and any new ones; then put all back.

    Without `restore`, states are not put back: that is quicker, where nobody goes on with them.
    """
    entropy, seed_python = random.Random(seed).getrandbits, random.Random.seed

    def seed_new(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed_python(self, entropy(64) if a is None else a, version)

    with ExitStack() as stack:
        for source in [random, np.random, *namespace.values()]:
            if source is random or type(source) is random.Random:
                if restore:
                    stack.callback(source.setstate, source.getstate())
                source.seed(seed)
            elif source is np.random or type(source) is np.random.RandomState:
                if restore:
                    stack.callback(source.set_state, source.get_state(legacy=False))
                source.seed(seed % 2**32)
            elif type(source) is np.random.Generator:
                bits = source.bit_generator
                if restore:
                    stack.callback(setattr, bits, "state", bits.state)
                bits.state = type(bits)(seed).state
        for owner, name, fixed in (
            (bit_generator, "randbits", entropy),
            (random.Random, "seed", seed_new),
        ):
            stack.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, fixed)
        yield
