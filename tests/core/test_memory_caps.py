"""Under `ulimit -v`, work is refused where a library or a thread would crash or hang."""

import subprocess
import sys
import threading

import pytest

from smoothlab.support.threads import in_threads


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems don't enforce the cap")
@pytest.mark.parametrize(
    ("work", "refused"),
    [("smoothlab.tune(model, '10%')", "Tuning"), ("Kernel(abs).sized(1e9)(1)", "Loading the")],
)
def test_a_library_is_not_loaded_where_a_memory_cap_leaves_it_no_room(work, refused):
    script = f"""if True:
        import resource, psutil, smoothlab
        from smoothlab.support.kernels import Kernel
        model = smoothlab.load("town", method="kneser-ney", order=2)
        cap = psutil.Process().memory_info().vms + 100_000_000
        resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
        {work}"""
    ended = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, timeout=60
    )
    assert f"InputError: {refused}" in ended.stderr.splitlines()[-1]


def test_a_thread_that_cannot_start_is_a_lack_of_memory(monkeypatch):
    def start(self):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", start)
    with pytest.raises(MemoryError):
        list(in_threads(abs, [1, 2]))
