"""How the time of some work grows with its input, which is the same on a slow machine as on a fast one."""

import time

FACTOR = 32
"""Quadratic work costs this much more for each character in the large input than in the small."""
TOO_SHORT_TO_TELL = 0.02


def is_linear(work, run, size):
    """Whether `work` on `run`, repeated to `size` characters, costs about as much for each as on fewer."""

    def seconds(characters):
        text, start = run * (characters // len(run)), time.process_time()
        work(text)
        return time.process_time() - start

    # Noise spoils one try now and then; quadratic work fails every try.
    return any(seconds(size) < max(2.5 * FACTOR * seconds(size // FACTOR), TOO_SHORT_TO_TELL) for _ in range(3))
