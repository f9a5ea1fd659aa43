import shlex
import shutil
from pathlib import Path

import pytest

BEFORE_ANY_WORK = {
    "score missing.txt a": "no file or folder 'missing.txt'",
    "score town --input missing.txt": "missing.txt",
    "score town book.txt": "--input book.txt",
    "score town a --input book.txt": "one or the other",
    "score -": "only once",
    "score town --heldout -": "only once",
    "score town a --heldout 10": "Can't hold out 10. Give a file, or a share such as 10%.",
    "score town a --heldout dev.text": "no file or folder 'dev.text'",
    "perplexity - -": "only once",
    "perplexity town": "No test text",
    "perplexity town missing.txt": "missing.txt",
    "perplexity town book.txt --heldout ./book.txt": "both the held-out text and the test text",
    "compare town book.txt --heldout copy.txt": "both the held-out text and the test text",
    "town --test book.txt --heldout book.txt": "both the held-out text and the test text",
    "score town a -m kneser": "Did you mean 'kneser-ney'",
    "score town a -n 33": "1 to 32",
    "score town a -m add-k -p k=-0.5": "out of range",
    "score town a -m add-k -p k=nan": "out of range",
    "score town a -m kneser-ney -p d=1.5": "at most 1",
    "score town a -m interpolation -p lambdas=0.5,0.3,0.1": "sum",
    "score town a -p k": "NAME=VALUE",
    "score town a --json --csv": "Choose one",
    "score town a --jsno": "--json",
    "explain town the cat sat": "Didn't expect 'cat sat'. Put a sentence in quotes.",
    "explain town a --match 1/2 --format latex": "--match",
    "next town --top -1": "--top",
    "ngrams town --overview --grid a": "different views",
    "ngrams": "No SOURCE",
    "train town": "SOURCE... -o FILE",
    "train town -o nowhere/m.arpa": "no folder",
    "train town --markers none -o m.arpa": "--markers",
    "train town --markers start -o m.arpa": "--markers",
    f"score town a --heldout {'1' * 300}": "Can't hold out",
    "train town -o m.model": ".smoothlab",
    "train town -m laplace -o m.arpa": "no exact ARPA form",
    "train town -o m.counts --target-size 9": "leaves only probabilities",
    "train town -o m.arpa --entropy-threshold nan": "threshold",
    "train town -o m.counts --prune 0,1": "neither tuned nor pruned",
    "train own.counts -o own.counts": "never overwritten",
    "train town --heldout own.counts -o own.counts": "never overwritten",
    "mix town -o m.arpa": "at least two",
    "mix town coding --weights 0.5,0.4 -o m.arpa": "sum to 1",
    "mix town coding --heldout 10% -o m.arpa": "a file",
    "mix town coding -o m.counts": "no counts",
    "scroe town": "smoothlab score SOURCE",
    "-m mle score town": "put it first",
    "demo --nothing": "write ./demo",
}


@pytest.mark.parametrize("command", BEFORE_ANY_WORK)
def test_one_message_and_nothing_else(cli, folder, command):
    shutil.copy("book.txt", "copy.txt")
    Path("own.counts").write_text("a\t1\n")
    Path("demo").write_text("a file with a command's name\n")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    result = cli(*shlex.split(command))
    assert (bool(result.status), result.out) == (True, "")
    (message,) = result.err.splitlines()
    assert BEFORE_ANY_WORK[command] in message
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


@pytest.mark.parametrize(
    ("command", "stdin", "cause"),
    [
        ("score coding", b"fine\ncaf\xe9\n", "line 2"),
        ("perplexity coding -", b"\n", "no words"),
        ("perplexity coding book.txt -m stupid-backoff", b"", "no perplexity"),
        ("score book.txt a --heldout book.txt", b"", "training text"),
        ("score coding --input items.csv", b"", "--column"),
        ("explain coding I --word you", b"", "not in the sentence"),
        ("generate coding --temperature nan", b"", "temperature"),
    ],
)
def test_what_shows_only_once_the_text_is_read(cli, command, stdin, cause):
    result = cli(*shlex.split(command), stdin=stdin)
    assert result.status == 1
    assert cause in result.err.splitlines()[-1]


def test_a_file_name_cannot_steer_the_terminal(cli):
    Path("\x1b[2J.txt").write_text("some words\n")
    assert r"\x1b[2J.txt" in cli("score", "\x1b[2J.txt", "a").err


def test_heldout_is_a_share_unless_a_file_has_that_name(cli):
    command = ("score", "town", "a", "-m", "add-k", "--heldout", "1e-1")
    assert cli(*command).out == cli(*command[:-1], "10%").out != ""
    Path("1e-1").write_text("the cat\n")
    assert "(3 known tokens)" in cli(*command).err
