"""Windows and macOS, by simulation, and what Numba's private parts are trusted to do."""

import errno
import io
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import psutil
import pytest

from smoothlab import InputError, OutputError
from smoothlab.files.atomic import check_output, writing
from smoothlab.support import memory
from smoothlab.support.arrays import frozen
from smoothlab.support.kernels import Kernel
from smoothlab_tui.cli import console
from smoothlab_tui.reports.progress import progress_bar, progress_line

GB = 10**9
KERNEL = """if True:
    import sys, numpy
    from smoothlab.support.kernels import Kernel

    def total(numbers):
        result = 0
        for index in range(len(numbers)):
            result += numbers[index] * FACTOR
        return result

    if len(sys.argv) > 1:
        import resource
        resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[1]),) * 2)
    result = Kernel(total).sized(1e9)(numpy.arange(5))
    print(result, "compiled" if "numba" in sys.modules else "loaded")"""


def run_kernel(folder, *arguments, factor=1):
    """The sum of 0 to 4 times the factor, and where the code came from."""
    script, text = folder / "kernel.py", f"FACTOR = {factor}\n{KERNEL}"
    if not script.exists() or script.read_text() != text:
        script.write_text(text)
    environment = os.environ | {"NUMBA_CACHE_DIR": str(folder / "cache")}
    command = [sys.executable, "-B", script, *arguments]
    return subprocess.check_output(command, env=environment, text=True).strip()


def flip_a_bit(data):
    at = len(data) // 4
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]


def test_a_damaged_cache_is_compiled_again_and_mended(tmp_path):
    assert run_kernel(tmp_path) == "10 compiled"
    for damage in (lambda _: b"", lambda data: data[:-1], flip_a_bit):
        (file,) = tmp_path.rglob("*.kernel")
        file.write_bytes(damage(file.read_bytes()))
        assert run_kernel(tmp_path) == "10 compiled"
    assert run_kernel(tmp_path) == "10 loaded"


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on the size of files")
def test_a_cache_that_cannot_be_written_stops_nothing_and_leaves_no_stale_code(tmp_path):
    assert run_kernel(tmp_path) == "10 compiled"
    assert run_kernel(tmp_path, "1024", factor=20) == "200 compiled"  # Only a part fits.
    assert run_kernel(tmp_path, "0", factor=20) == "200 compiled"


def test_kernels_are_compiled_without_reference_counting():
    from numba.core.errors import NumbaError

    with pytest.raises(NumbaError, match="NRT required"):
        Kernel(lambda size: len([0] * size)).sized(1e9)(3)


def second(pair):
    return pair[0][1] + pair[1]


def test_each_type_and_layout_of_argument_gets_its_own_code():
    numbers, run = np.arange(10, 20), Kernel(second).sized(1e9)
    arrays = [numbers, numbers[::3], numbers.astype(np.int8), numbers / 2, frozen(numbers)]
    assert [run((array, 1)) for array in arrays] == [12, 14, 12, 6.5, 12]
    assert run((numbers, 0.25)) == 11.25
    assert run((b"ab", 0)) == ord("b")


def test_a_loaded_kernel_can_raise_and_leaves_numba_whole_for_others(tmp_path):
    (script := tmp_path / "raises.py").write_text("""if True:
        import sys
        from smoothlab.support.kernels import Kernel

        @Kernel
        def checked(number):
            if number < 0:
                raise IndexError
            return number

        print(checked.sized(1e9)(1), "numba" in sys.modules)
        try:
            checked.sized(1e9)(-1)
        except IndexError:
            import numba
            print(numba.njit(lambda n: sum([n] * n))(3), bool(numba._helperlib and numba._dynfunc))
        """)
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    runs = [subprocess.check_output([sys.executable, script], env=environment) for _ in range(2)]
    assert [run.decode().split() for run in runs] == [
        ["1", "True", "9", "True"],
        ["1", "False", "9", "True"],
    ]


@pytest.mark.parametrize(
    ("system", "stops", "raised"),
    [("win32", True, console.OutputClosed), ("win32", False, None), ("linux", True, OSError)],
)
def test_on_windows_a_closed_pipe_is_an_invalid_argument(system, stops, raised, monkeypatch):
    class WindowsPipe(io.FileIO):
        def write(self, data):
            raise OSError(errno.EINVAL, "Invalid argument")

    class Outlet(console._Outlet, WindowsPipe):
        holds_results, stops_when_closed = True, stops

    monkeypatch.setattr(console, "sys", SimpleNamespace(platform=system))
    with Outlet(os.devnull, "w") as outlet:
        if raised:
            with pytest.raises(raised):
                outlet.write(b"first")
        assert outlet.write(b"more") == 4


@pytest.mark.parametrize(("obeys", "shown"), [(True, "\x1b[1mtitle\x1b[0m"), (False, "title")])
def test_windows_console_gets_escape_codes_only_once_it_obeys_them(obeys, shown, monkeypatch):
    asked = []
    winterm = SimpleNamespace(enable_vt_processing=lambda file: asked.append(file) or obeys)
    monkeypatch.setitem(sys.modules, "colorama.winterm", winterm)
    monkeypatch.setattr(console, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.delenv("NO_COLOR", raising=False)
    terminal = SimpleNamespace(isatty=lambda: True, fileno=lambda: 7)
    assert console.styled("title", console.BOLD, terminal) == shown
    assert asked == [7]


@pytest.fixture
def in_use(tmp_path, monkeypatch):
    """A file that, as on Windows while it is open or mapped, can't be renamed or replaced."""
    (path := tmp_path.resolve() / "m.counts").write_bytes(b"old")
    rename = os.rename

    def refuse(source, target):
        if path in (Path(source), Path(target)):
            raise PermissionError(errno.EACCES, "Access is denied")
        rename(source, target)

    monkeypatch.setattr(os, "rename", refuse)
    monkeypatch.setattr(os, "replace", refuse)
    return path


def test_a_file_in_use_is_found_before_the_work(in_use):
    with pytest.raises(OutputError, match="it is open, here or in another program"):
        check_output(in_use)
    assert list(in_use.parent.iterdir()) == [in_use]


def test_the_work_is_kept_if_that_is_found_only_afterwards(in_use):
    with pytest.raises(OutputError, match="is kept as") as refusal, writing(in_use) as file:
        file.write(b"new")
    (kept,) = set(in_use.parent.iterdir()) - {in_use}
    assert (in_use.read_bytes(), kept.read_bytes(), kept.suffix) == (b"old", b"new", ".counts")
    assert str(kept) in str(refusal.value)


def test_macos_can_compress_what_other_programs_hold(monkeypatch):
    machine = SimpleNamespace(available=1 * GB, active=5 * GB)
    process = SimpleNamespace(memory_info=lambda: SimpleNamespace(rss=2 * GB))
    monkeypatch.setattr(psutil, "virtual_memory", lambda: machine)
    monkeypatch.setattr(psutil, "Process", lambda: process)
    monkeypatch.setattr(memory, "sys", SimpleNamespace(platform="darwin"))
    assert memory.available_memory() == (1 + 5 - 2) * GB
    memory.sys.platform = "win32"
    assert memory.available_memory() == 1 * GB


def test_a_refusal_for_lack_of_memory_says_how_to_insist(monkeypatch):
    with pytest.raises(InputError, match="SMOOTHLAB_MEMORY_CHECK to off"):
        memory.require_memory(10**6 * GB, "Counting", "")
    monkeypatch.setenv("SMOOTHLAB_MEMORY_CHECK", "off")
    memory.require_memory(10**6 * GB, "Counting", "")


def test_the_progress_bar():
    assert progress_line("Saving", 0.5, 3.2, cells=4) == "██░░  50%  3 s  Saving"
    assert progress_line("Saving", 0.5, 3.2, cells=0) == "3 s  Saving"
    assert progress_bar(None, 5, seconds=0.25) == ("░░░", "█", "░", "")


def test_a_user_with_no_home_folder_can_load_kernels(monkeypatch):
    def homeless(*_):
        raise RuntimeError("could not determine the home directory")

    monkeypatch.delenv("NUMBA_CACHE_DIR")
    monkeypatch.setattr("smoothlab.support.machine_code.user_cache_path", homeless)
    assert Kernel(second).sized(1e9)((np.arange(3, dtype=np.int16), 5)) == 6
