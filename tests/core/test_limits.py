"""Work that can't fit in memory is refused, with an estimate."""

import subprocess
import sys
from itertools import repeat

import pytest

from smoothlab import Corpus, InputError, load
from smoothlab.support import memory

LINE = b"the quick brown fox jumps over the lazy dog\n"
CAPPED = """if True:
    import resource, sys, psutil, smoothlab
    cap = psutil.Process().memory_info().vms + 700_000_000
    resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
    print(smoothlab.load("town").order)
    stages = []
    try:
        with smoothlab.reporting(lambda stage, done: stages.append(stage)):
            smoothlab.load(sys.argv[1], order=5)
    except smoothlab.InputError as error:
        print(len(stages), error)"""


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems don't enforce the cap")
def test_under_a_memory_cap_a_large_file_is_refused_unread(tmp_path):
    with (path := tmp_path / "large.txt").open("wb") as file:
        file.write(LINE * 2000)
        file.truncate(len(LINE) * 10_000_000)  # 90 million words, if the rest were like the start.
    small, large = subprocess.check_output(
        [sys.executable, "-c", CAPPED, path], text=True
    ).splitlines()
    assert small == "3"
    assert large.startswith("0 Counting large.txt (about 90 million tokens) to order 5 needs about")
    assert "MB is available. Try a lower --order" in large


def test_text_of_unknown_size_is_refused_on_the_way(monkeypatch):
    monkeypatch.setattr(memory, "_ALWAYS_FITS", 0)
    monkeypatch.setattr(memory, "available_memory", lambda reserved=0: 10_000_000)
    with pytest.raises(InputError, match=r"first \d million tokens .* 10 MB is available"):
        Corpus(repeat(LINE.decode()))


def test_a_file_far_past_the_limit_on_tokens(tmp_path):
    with (path := tmp_path / "huge.txt").open("wb") as file:
        file.write(LINE * 2000)
        file.truncate(len(LINE) * 10**9)
    with pytest.raises(InputError, match="the limit is 2,000,000,000"):
        load(path)


def test_control_groups_of_both_versions(tmp_path):
    files = {
        "job/memory.max": "1000",
        "job/memory.current": "700",
        "job/memory.stat": "anon 500\nactive_file 50\ninactive_file 100",
        "job/step/memory.max": "max",
        "job/step/memory.current": "1",
        "memory/memory.limit_in_bytes": "900",
        "memory/memory.usage_in_bytes": "800",
        "memory/memory.stat": "inactive_file 1\ntotal_inactive_file 20",
    }
    for name, contents in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(contents + "\n")
    assert list(memory.cgroup_room("0::/job/step\n", tmp_path)) == [1000 - 700 + 150]
    assert list(memory.cgroup_room("4:memory:/unseen\n1:cpu:/\n", tmp_path)) == [900 - 800 + 20]


def test_close_amounts_are_told_apart(monkeypatch):
    monkeypatch.setattr(memory, "available_memory", lambda reserved=0: 1_010_000_000)
    with pytest.raises(InputError, match="about 1,040 MB of memory, and 1,010 MB"):
        memory.require_memory(1_040_000_000, "Counting", "")


def test_addresses_that_cannot_be_had():
    with pytest.raises(InputError, match="Loading needs more memory"):
        memory.require_addresses(2**60, "Loading")
