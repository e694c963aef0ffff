"""The clip's mixed sound, for the page to play. It is mixed on request, and only the latest mix is kept."""

import asyncio
import tempfile
import uuid
import weakref
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import numpy as np

from ..errors import LightrenderError
from ..media.sound_file import SoundDecoder, open_sound
from .session import Session
from .tasks import Subject, mix_sound
from .worker import AsyncWorker

WAVEFORM_COLUMNS = 600


class Mix:
    """A WAV file that is deleted with this object, so that a newer mix cannot delete a file that is being read."""

    def __init__(self, version: str, folder: str) -> None:
        self.version = version
        self.path = Path(folder, f"{uuid.uuid4()}.wav")
        weakref.finalize(self, self.path.unlink, missing_ok=True)


class SoundPreview:
    def __init__(self, session: Session, worker: AsyncWorker) -> None:
        self._session = session
        self._worker = worker
        self._folder = tempfile.TemporaryDirectory(prefix="lightrender-lab-")
        self._latest: Mix | None = None
        self._lock = asyncio.Lock()

    async def mix(self) -> Mix | None:
        async with self._lock:
            version, good = self._session.survey.sound, self._session.good
            if not version or not good:
                return None
            if self._latest and self._latest.version == version:
                return self._latest
            self._latest = None
            mix = Mix(version, self._folder.name)
            with suppress(LightrenderError):  # the error is reported when the scene is drawn
                if await self._worker.call(mix_sound, Subject(version, good.scene, self._session.folder), mix.path):
                    self._latest = mix
            return self._latest

    async def waveform(self) -> list[float]:
        """The peak level, from 0 to 1, in each of `WAVEFORM_COLUMNS` equal parts of the clip."""
        mix = await self.mix()
        return await asyncio.to_thread(_peaks, mix) if mix else []

    def close(self) -> None:
        self._folder.cleanup()


def _peaks(mix: Mix) -> list[float]:
    file = open_sound(mix.path)
    decoder = SoundDecoder(file)
    edges = np.linspace(0, file.stated_length, WAVEFORM_COLUMNS + 1).astype(int).tolist()
    columns = (decoder.read(first, end - first) for first, end in pairwise(edges))
    return [round(float(np.abs(column).max(initial=0)), 3) for column in columns]
