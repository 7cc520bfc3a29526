"""Finds LibreOffice and the user's profile, and runs its programs on a copy of that profile."""

import contextlib
import filecmp
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from xl_intervals.errors import IntervalError

_TIMEOUT_SECONDS = 300
_DRAFT_PREFIX = "xli-draft-"  # short, since Windows limits a path's length


class Crashed(IntervalError):
    """One of LibreOffice's programs was ended by a signal."""


@dataclass(frozen=True)
class Office:
    programs: Path
    profile: Path

    @property
    def extensions(self) -> Path:
        return self.profile / "user" / "uno_packages"

    @property
    def is_open(self) -> bool:
        return (self.profile / ".lock").exists()

    @property
    def runs_python(self) -> bool:
        return any((folder / "pythonloader.py").exists() for folder in (self.programs, self.programs / "../Resources"))

    def run(self, program: str, *arguments: str | Path) -> str:
        # On Windows, only the .com launchers wait and print.
        path = self.programs / (f"{program}.com" if sys.platform == "win32" else program)
        # LibreOffice would expand a $ or a backslash here, but as_uri escapes both.
        command = [path, *arguments, f"-env:UserInstallation={self.profile.as_uri()}"]
        try:
            done = subprocess.run(
                command,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                errors="replace",
                timeout=_TIMEOUT_SECONDS,
                cwd=self.profile,
                env=office_environment(),
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise IntervalError(f"LibreOffice's {program} did not run: {error}. Repair LibreOffice.") from error
        if done.returncode:
            said = " ".join((done.stderr + done.stdout).split())
            failure = Crashed if done.returncode < 0 else IntervalError
            raise failure(f"LibreOffice's {program} failed with status {done.returncode}: {said}")
        return done.stdout

    @contextlib.contextmanager
    def draft(self) -> Iterator["Office"]:
        """A throwaway profile with a copy of the user's extensions, on the same disk."""
        self.extensions.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=_DRAFT_PREFIX, dir=self.profile, ignore_cleanup_errors=True) as folder:
            draft = replace(self, profile=Path(folder))
            if self.extensions.exists():
                shutil.copytree(self.extensions, draft.extensions, symlinks=True)
            yield draft

    @contextlib.contextmanager
    def changing_extensions(self) -> Iterator["Office"]:
        """A draft whose changes reach the user's extensions if all goes well.

        unopkg drops the old extension long before it has added the new one, so it never runs on the real profile.
        """
        self._require_closed()
        try:
            for cut_off in self.profile.glob(f"{_DRAFT_PREFIX}*"):
                shutil.rmtree(cut_off, ignore_errors=True)
            with self.draft() as draft:
                if self._unfinished.exists():  # LibreOffice's lists may disagree, so it must make them afresh
                    draft.run("unopkg", "reinstall")
                yield draft
                self._require_closed()
                self._unfinished.touch()
                _take_over(draft.extensions, self.extensions)
                self._unfinished.unlink()
        except OSError as error:
            raise IntervalError(
                f"LibreOffice's profile could not be changed: {error}. Close LibreOffice, and try again."
            ) from error

    @property
    def _unfinished(self) -> Path:
        return self.profile / "xl-intervals-unfinished"

    def _require_closed(self) -> None:
        if self.is_open:
            raise IntervalError(
                "LibreOffice is open. Close it, with its Quickstarter, and try again. "
                "If it ended in a crash, start it and close it once."
            )


def _take_over(draft: Path, real: Path) -> None:
    """Make the real folder like the draft, in steps after any of which LibreOffice finds the user's other extensions.

    Two folders cannot be swapped in one step. So new files come first, then each list of extensions is replaced in one
    step, and what is no longer listed goes last. Files that are the same in both are never touched.
    """
    wanted, present = _paths_in(draft), _paths_in(real)
    real.mkdir(exist_ok=True)
    for path in sorted(wanted - present):
        if (draft / path).exists():  # or else it has moved with its folder
            (draft / path).replace(real / path)
    for path in sorted(wanted & present):
        if (draft / path).is_file() and not filecmp.cmp(draft / path, real / path, shallow=False):
            (draft / path).replace(real / path)
    for path in sorted(present - wanted, reverse=True):
        with contextlib.suppress(OSError):  # nothing lists it any more
            if (real / path).is_dir():
                (real / path).rmdir()
            else:
                (real / path).unlink()


def _paths_in(folder: Path) -> set[Path]:
    return {path.relative_to(folder) for path in folder.rglob("*")}


def office_environment() -> dict[str, str]:
    """Debian's LibreOffice takes the first python3 on PATH for its own, and crashes if that is a venv's."""
    variables = {name: value for name, value in os.environ.items() if name not in ("PYTHONHOME", "PYTHONPATH")}
    if sys.platform != "win32":
        variables["PATH"] = os.pathsep.join(filter(None, ["/usr/bin", variables.get("PATH")]))
    return variables


def find_office(platform: str = sys.platform) -> Office | None:
    on_path = [Path(found).resolve().parent for found in map(shutil.which, ("soffice", "libreoffice")) if found]
    for folder in (*on_path, *_usual_folders(platform)):
        if (folder / ("unopkg.com" if platform == "win32" else "unopkg")).is_file():
            return Office(folder, _profile(platform))
    return None


def _usual_folders(platform: str) -> list[Path]:
    if platform == "win32":
        roots = filter(None, map(os.environ.get, ("ProgramW6432", "ProgramFiles", "ProgramFiles(x86)")))
        return [*_registered_folders(), *(Path(root, "LibreOffice", "program") for root in roots)]
    if platform == "darwin":
        return [root / "Applications/LibreOffice.app/Contents/MacOS" for root in (Path.home(), Path("/"))]
    return sorted(Path("/opt").glob("libreoffice*/program"), reverse=True)


def _registered_folders() -> list[Path]:
    if sys.platform == "win32":
        import winreg

        with contextlib.suppress(OSError):
            return [Path(winreg.QueryValue(winreg.HKEY_LOCAL_MACHINE, r"SOFTWARE\LibreOffice\UNO\InstallPath"))]
    return []


def _profile(platform: str) -> Path:
    # Every version since 4.0 shares the profile numbered 4.
    if platform == "win32":
        return Path(os.environ["APPDATA"], "LibreOffice", "4")
    if platform == "darwin":
        return Path.home() / "Library/Application Support/LibreOffice/4"
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config").absolute() / "libreoffice/4"
