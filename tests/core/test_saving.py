"""Where a model may be written, and what is left when writing fails."""

import os
import signal
import stat
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from xopen import xopen

import smoothlab
from smoothlab import OutputError, SettingError
from smoothlab.files import atomic
from smoothlab.files.atomic import check_output, writing
from smoothlab.model.saving import check_save

POSIX = pytest.mark.skipif(os.name != "posix", reason="Windows has other rules for files")


@pytest.fixture(params=["nameless", "named"])
def old(request, tmp_path, monkeypatch):
    """A file to replace, on a system that has files without names and on one that doesn't."""
    if request.param == "named":
        monkeypatch.setattr(atomic, "_nameless_file", lambda folder: None)
    (path := tmp_path / "old.arpa").write_bytes(b"old")
    return path


def write(path, data=b"new"):
    with writing(path) as file:
        file.write(data)


def assert_untouched(path):
    assert path.read_bytes() == b"old"
    assert list(path.parent.iterdir()) == [path]


def test_an_interruption_leaves_the_old_file_and_nothing_else(old):
    with pytest.raises(KeyboardInterrupt), writing(old) as file:
        file.write(b"new" * 100_000)
        assert old.read_bytes() == b"old"
        raise KeyboardInterrupt
    assert_untouched(old)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has files without names")
def test_so_does_a_kill(tmp_path):
    (path := tmp_path / "old.arpa").write_bytes(b"old")
    code = """if True:
        import os, sys
        from smoothlab.files.atomic import writing
        with writing(sys.argv[1]) as file:
            file.write(b"new" * 100_000)
            os.kill(os.getpid(), 9)"""
    assert subprocess.run([sys.executable, "-c", code, path]).returncode == -signal.SIGKILL
    assert_untouched(path)


@pytest.mark.parametrize("name", ["m.smoothlab", "m.arpa", "m.arpa.gz", "m.counts.zst"])
def test_so_does_running_out_of_space(name, tmp_path):
    resource = pytest.importorskip("resource")
    (path := tmp_path / name).write_bytes(b"old")
    model, limits = smoothlab.load("town"), resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.raises(OutputError, match="Free some space"):
        resource.setrlimit(resource.RLIMIT_FSIZE, (5000, limits[1]))
        try:
            model.save(path)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert_untouched(path)


@POSIX
def test_permissions_are_the_old_files_or_the_usual_ones(old):
    old.chmod(0o604)
    write(old)
    assert (old.read_bytes(), stat.S_IMODE(old.stat().st_mode)) == (b"new", 0o604)
    write(new := old.with_name("new"))
    (usual := old.with_name("usual")).touch()
    assert new.stat().st_mode == usual.stat().st_mode


def test_a_link_stays_a_link(old):
    (link := old.with_name("link")).symlink_to(old.name)
    write(link)
    assert link.is_symlink()
    assert old.read_bytes() == b"new"


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    writer = threading.Thread(target=write, args=[pipe])
    writer.start()
    assert pipe.read_bytes() == b"new"
    writer.join()
    assert pipe.is_fifo()


@POSIX
def test_a_pipe_in_the_home_folder_may_be_named_with_a_tilde(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    os.mkfifo(tmp_path / "pipe")
    with os.fdopen(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        write("~/pipe")
        assert pipe.read() == b"new"


@pytest.mark.parametrize(
    ("suffix", "opening"),
    [("gz", b"\x1f\x8b"), ("bz2", b"BZh"), ("xz", b"\xfd7zXZ"), ("zst", b"\x28\xb5\x2f\xfd")],
)
def test_compression_goes_by_the_name(suffix, opening, tmp_path):
    write(path := tmp_path / f"file.{suffix}", b"new" * 1000)
    assert path.read_bytes().startswith(opening)
    with xopen(path, "rb", threads=0) as file:
        assert file.read() == b"new" * 1000


def test_a_source_is_never_overwritten(tmp_path, monkeypatch):
    (folder := tmp_path / "tables").mkdir()
    (source := folder / "a.counts").write_text("tea\t3\n")
    (tmp_path / "soft.counts").symlink_to(source)
    (tmp_path / "hard.counts").hardlink_to(source)
    (tmp_path / "shortcut").symlink_to(folder)
    monkeypatch.chdir(tmp_path)
    models = [smoothlab.load(name) for name in ("tables/a.counts", "tables", "soft.counts")]
    monkeypatch.chdir(folder)
    for model in models:
        for name in ("a.counts", "../soft.counts", "../hard.counts", "../shortcut/a.counts"):
            with pytest.raises(OutputError, match="one of the sources"):
                model.vary(method="laplace").save(name)
    with pytest.raises(OutputError, match="one of the sources"):
        check_output("a.counts", ["missing", "town", folder])
    assert source.read_text() == "tea\t3\n"


@POSIX
def test_nor_is_a_saved_model_that_is_open(tmp_path):
    smoothlab.load("coding").save(path := tmp_path / "m.smoothlab", with_text=True)
    model = smoothlab.load(path)
    longer = smoothlab.train(model.corpus.plus("one more"))
    for each in (model, longer):
        with pytest.raises(OutputError, match="one of the sources"):
            each.save(path)
    before = smoothlab.load("coding").score("I like coding").log10_probability
    smoothlab.load("town").save(path)
    assert model.score("I like coding").log10_probability == pytest.approx(before)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("missing/m.arpa", "there is no folder"),
        ("file/m.arpa", "there is no folder"),
        (".", "is a folder"),
        ("", "is a folder"),
        ("m.txt", "End it in .smoothlab"),
        ("m.gz", "End it in .smoothlab"),
        ("m.smoothlab.gz", "not compressed"),
        pytest.param("m" * 300 + ".arpa", "too long", marks=POSIX),
    ],
)
def test_a_bad_path_fails_before_the_work(name, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("file").touch()
    with pytest.raises(OutputError, match=cause):
        check_save(name, [])


def test_so_does_a_format_that_cannot_hold_the_model(tmp_path):
    with pytest.raises(SettingError, match="laplace has no exact ARPA form"):
        check_save(tmp_path / "m.arpa", [], "laplace")
    with pytest.raises(SettingError, match="no counts"):
        check_save(tmp_path / "m.counts", [], "arpa")
    with pytest.raises(SettingError, match="pruning leaves only probabilities"):
        smoothlab.load("coding").save(tmp_path / "m.counts", target_size=5)
    assert not list(tmp_path.iterdir())
