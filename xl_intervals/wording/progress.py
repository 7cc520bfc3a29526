"""A progress bar for work that turns out long, shown only on a terminal."""

import sys
import threading
from typing import Any

_QUIET_SECONDS = 1.0
_REDRAW_SECONDS = 0.2


class Progress:
    """The work only notes how far it is. A thread draws, so the bar also runs during one long call."""

    def __init__(self) -> None:
        self._stage: tuple[str, int | None] = ("Reading", None)
        self._done = 0
        self._finished = threading.Event()
        self._drawer = threading.Thread(target=self._draw, daemon=True)

    def __enter__(self) -> "Progress":
        if sys.stderr is not None and sys.stderr.isatty():
            self._drawer.start()
        return self

    def __exit__(self, *_: Any) -> None:
        self._finished.set()
        if self._drawer.is_alive():
            self._drawer.join()

    def begin(self, stage: str, steps: int | None = None) -> None:
        self._stage, self._done = (stage, steps), 0

    def advance(self, steps: int = 1) -> None:
        self._done += steps

    def _draw(self) -> None:
        if self._finished.wait(_QUIET_SECONDS):
            return
        from tqdm import tqdm

        while not self._finished.is_set():
            name, steps = stage = self._stage
            layout = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}" if steps else "{desc}: {elapsed}"
            with tqdm(desc=name, total=steps, leave=False, bar_format=layout) as bar:
                while not self._finished.wait(_REDRAW_SECONDS) and stage is self._stage:
                    bar.n = min(self._done, steps or 0)
                    bar.refresh()
