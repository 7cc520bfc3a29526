"""install, uninstall and doctor, with the real unopkg and Calc."""

import multiprocessing
import os
import shlex
import shutil
import signal
import sys
import time
import venv
import zipfile
from pathlib import Path

import pytest

from tests.support.calc import SOFFICE, Calc
from tests.support.calc_empty_add_in import build_empty_add_in
from xl_intervals.errors import IntervalError
from xl_intervals.hosts.calc import package, setup
from xl_intervals.hosts.calc.office import Office, find_office


@pytest.fixture
def office(profile, monkeypatch, tmp_path):
    """The real LibreOffice, with unopkg run as an ordinary user even where the tests run as root."""
    real = Path(SOFFICE).resolve().parent
    for name in ("soffice", "pythonloader.py"):
        (tmp_path / name).symlink_to(real / name)
    hand_over = f"chown -R nobody {shlex.quote(str(profile.home))}" if os.geteuid() == 0 else ""
    (tmp_path / "unopkg").write_text(f'#!/bin/sh\n{hand_over}\nexec {shlex.join(profile.unopkg)} "$@"\n')
    (tmp_path / "unopkg").chmod(0o755)
    office = Office(tmp_path, profile.folder)
    monkeypatch.setattr(setup, "find_office", lambda: office)
    return office


def broken_links():
    return [(found.link, found.detail) for found in setup.doctor() if not found.ok]


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_install_twice_then_uninstall_touches_nothing_else(office, profile):
    with zipfile.ZipFile(profile.home / "other.oxt", "w") as other:
        contents = package.contents([])
        other.writestr("META-INF/manifest.xml", contents["META-INF/manifest.xml"].replace("file-entry", "other"))
        other.writestr("description.xml", contents["description.xml"].replace(package.IDENTIFIER, "org.example.other"))
    profile.add(profile.home / "other.oxt")
    assert broken_links() == [("Calc add-in", "not installed")]
    settings = files(office.profile / "user" / "extensions"), sorted((office.profile / "user").iterdir())

    setup.install()
    assert "Installed" in setup.install()[0]
    assert [(found.link, found.ok) for found in setup.doctor()][-2:] == [("Calc add-in", True), ("Calc formula", True)]
    assert (files(office.profile / "user" / "extensions"), sorted((office.profile / "user").iterdir())) == settings
    with Calc(profile=profile) as calc, calc.new() as book:
        book.type("A1", "=REG_CI({2;4;6},{1;2;3},21)")
        assert book.value("A1") == pytest.approx(42)

    assert "Removed" in setup.uninstall()[0]
    assert "not installed" in setup.uninstall()[0]
    assert broken_links() == [("Calc add-in", "not installed")]
    listed = office.run("unopkg", "list")
    assert "org.example.other" in listed
    assert package.IDENTIFIER not in listed


def test_install_and_doctor_work_from_an_active_virtual_environment(office, tmp_path, monkeypatch):
    venv.create(tmp_path / "active")
    monkeypatch.setenv("PATH", str(tmp_path / "active" / "bin"), prepend=os.pathsep)
    setup.install()
    assert broken_links() == []


def test_an_upgrade_that_is_cut_off_leaves_the_old_add_in_working(office):
    start = time.monotonic()
    setup.install()
    seconds = time.monotonic() - start

    def upgrade():
        os.setsid()
        setup.install()

    for share in (0.2, 0.5, 0.8):
        before = files(office.extensions)
        upgrading = multiprocessing.get_context("fork").Process(target=upgrade)
        upgrading.start()
        while os.getsid(upgrading.pid) != upgrading.pid:
            time.sleep(0.001)
        time.sleep(seconds * share)
        os.killpg(upgrading.pid, signal.SIGKILL)
        upgrading.join()
        # On a busy machine the upgrade may have finished: then doctor is the judge.
        assert files(office.extensions) == before or broken_links() == []
    assert broken_links() == []
    setup.install()
    assert [path.name for path in office.profile.iterdir()] == ["user"]


def test_an_upgrade_cut_off_at_any_step_keeps_the_other_extensions(office, profile, monkeypatch):
    profile.add(build_empty_add_in(profile.home / "other.oxt"))
    setup.install()
    states, not_drafts = [], shutil.ignore_patterns("xli-draft-*")

    def replace(source, target, real=Path.replace):
        states.append(shutil.copytree(office.profile, profile.home / f"step {len(states)}", ignore=not_drafts))
        return real(source, target)

    with monkeypatch.context() as patched:
        patched.setattr(Path, "replace", replace)
        setup.install()
    assert len(states) > 5
    others = [
        path.relative_to(states[0]) for path in states[0].glob("user/uno_packages/cache/uno_packages/*/*other.oxt/*.py")
    ]
    lists = [path.relative_to(states[0]) for path, held in files(states[0]).items() if b"other.oxt" in held]
    assert others
    assert lists
    for state in states:
        assert all((state / path).exists() for path in others)
        assert all(b"other.oxt" in (state / path).read_bytes() for path in lists)

    # Half way, LibreOffice's lists disagree most.
    shutil.rmtree(office.profile)
    shutil.copytree(states[len(states) // 2], office.profile)
    with Calc(profile=profile) as calc, calc.new() as book:
        book.type("A1", "=1+NOTHING(1,1)")
        assert book.value("A1") == 1
    setup.install()
    assert broken_links() == []
    listed = office.run("unopkg", "list")
    assert "other.oxt" in listed
    assert "is registered: no" not in listed


def test_an_install_survives_one_crash_of_unopkg(office):
    script, crashed = office.programs / "unopkg", office.programs / "crashed"
    first, rest = script.read_text().split("\n", 1)
    script.write_text(f"{first}\nmkdir {shlex.quote(str(crashed))} && kill -SEGV $$\n{rest}")
    assert "Installed" in setup.install()[0]
    assert crashed.exists()
    assert broken_links() == []


def test_a_file_that_cannot_be_replaced_is_reported(office, monkeypatch):
    def replace(source, target):
        raise PermissionError("in use")

    monkeypatch.setattr(Path, "replace", replace)
    with pytest.raises(IntervalError, match=r"in use.*try again"):
        setup.install()
    assert files(office.extensions) == {}


def test_install_waits_for_libreoffice_to_close(office, profile):
    with Calc(profile=profile), pytest.raises(IntervalError, match="LibreOffice is open"):
        setup.install()
    assert not office.is_open


def test_doctor_names_the_broken_link(office, monkeypatch):
    setup.install()
    monkeypatch.setattr(package, "worker_command", lambda: [sys.executable, "-m", "xl_intervals.hosts.calc.worker"])
    assert broken_links() == [("Calc add-in", "installed from another version or another Python")]
    monkeypatch.setattr(package, "worker_command", lambda: [sys.executable, "-c", "import scipy_is_gone"])
    assert broken_links() == [("Calc worker", "ModuleNotFoundError: No module named 'scipy_is_gone'")]
    (office.programs / "pythonloader.py").unlink()
    assert broken_links() == [("LibreOffice's Python", "missing")]
    with pytest.raises(IntervalError, match="python3-uno"):
        setup.install()


def test_a_failing_unopkg_is_quoted(office):
    (office.programs / "unopkg").write_text("#!/bin/sh\necho no room >&2\nexit 1\n")
    with pytest.raises(IntervalError, match=r"no room.*Nothing was changed"):
        setup.install()
    assert not office.extensions.exists()


@pytest.mark.parametrize(
    ("platform", "unopkg", "profile_folder"),
    [
        ("win32", "Programs/LibreOffice/program/unopkg.com", "Roaming/LibreOffice/4"),
        ("darwin", "Applications/LibreOffice.app/Contents/MacOS/unopkg", "Library/Application Support/LibreOffice/4"),
    ],
)
def test_libreoffice_is_found_where_each_system_keeps_it(tmp_path, monkeypatch, platform, unopkg, profile_folder):
    for name, folder in {"PATH": "bin", "HOME": "", "ProgramFiles": "Programs", "APPDATA": "Roaming"}.items():
        monkeypatch.setenv(name, str(tmp_path / folder))
    assert find_office(platform) is None
    (tmp_path / unopkg).parent.mkdir(parents=True)
    (tmp_path / unopkg).touch()
    assert find_office(platform) == Office((tmp_path / unopkg).parent, tmp_path / profile_folder)


def test_the_profile_found_is_the_one_that_libreoffice_uses(profile, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(profile.home))
    assert os.spawnl(os.P_WAIT, SOFFICE, SOFFICE, "--headless", "--terminate_after_init") == 0
    assert (find_office().profile / "user" / "registrymodifications.xcu").exists()
