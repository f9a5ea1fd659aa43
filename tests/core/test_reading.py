"""Files as people save them give what the clean file gives, or an error that names the cause."""

import bz2
import gzip
import io
import lzma
import os
import random
import sys
import threading
import unicodedata

import pytest
import xopen

from smoothlab import Corpus, Files, InputError, SettingError, load
from smoothlab.files import sources
from smoothlab.files.sources import input_files

CLEAN = "The café doesn't open.\nZoë waits outside.\n"
SENTENCES = ["the café doesn't open .", "zoë waits outside ."]


def sentences(*sources, **options):
    text = Corpus.read(*sources, **options).text
    return [" ".join(text.sentence(number)) for number in range(text.sentences)]


def zstd(data):
    """With a checksum, as the zstd command writes it."""
    return xopen.zstd.compress(data, options={xopen.zstd.CompressionParameter.checksum_flag: 1})


COMPRESSORS = [gzip.compress, bz2.compress, lzma.compress, zstd]


@pytest.fixture
def saved(tmp_path):
    def save(contents, name="text.txt"):
        (path := tmp_path / name).parent.mkdir(exist_ok=True)
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return path

    return save


@pytest.mark.parametrize("block", [1, 5, 1 << 20])
@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\n \n" + CLEAN.replace("\n", " \n\n\t\n"),
        CLEAN.rstrip(),
        unicodedata.normalize("NFD", CLEAN),
        CLEAN.replace(" ", "\u00a0"),
        CLEAN.replace("'", "’"),
    ],
    ids=["bom", "crlf", "cr", "blanks", "unended", "nfd", "nbsp", "curly"],
)
def test_ordinary_variants(text, block, saved, monkeypatch):
    monkeypatch.setattr(sources, "BLOCK_CHARACTERS", block)
    assert sentences(saved(text)) == SENTENCES


@pytest.mark.parametrize("compress", COMPRESSORS)
@pytest.mark.parametrize("name", ["text.gz", "text"])
def test_compression_goes_by_the_content(compress, name, saved):
    assert sentences(saved(compress(CLEAN.encode()) * 2, name)) == SENTENCES * 2


def test_text_that_only_looks_compressed(saved):
    assert sentences(saved(CLEAN, "unpacked.gz")) == SENTENCES
    assert sentences(saved("BZh9 is a name")) == ["bzh9 is a name"]


@pytest.mark.parametrize("compress", COMPRESSORS)
def test_damaged_compression(compress, saved):
    choose = random.Random(1)
    text = "".join(f"word {choose.random()}\n" for _ in range(5000))
    data = compress(text.encode())
    spoilt = [data[:cut] for cut in (12, len(data) // 2, len(data) - 1)]
    spoilt += [data[:at] + b"\xff" * 40 + data[at + 40 :] for at in (10, 50)]
    for contents in spoilt:
        with pytest.raises(InputError, match="damaged or cut short"):
            sentences(saved(contents))


def test_folders_and_several_files(saved, tmp_path):
    first, second = saved("one", "a.txt"), saved(gzip.compress(b"two"), "b/c.gz")
    saved(b"\0", ".DS_Store"), saved(b"\0", ".git/index"), saved("", "empty.txt")
    (tmp_path / "b" / "circle").symlink_to(tmp_path)
    assert sentences(tmp_path) == ["one", "two"]
    assert sentences(second, first, "coding")[:3] == ["two", "one", "i like coding"]


@pytest.mark.parametrize("pack", [bytes, *COMPRESSORS])
def test_standard_input(pack, monkeypatch):
    data = pack(CLEAN.encode() * 3000)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(data))))
    assert sentences("-") == SENTENCES * 3000


def test_a_pipe_is_read_once(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=[CLEAN.encode() * 3000]).start()
    model, files = load("coding"), Files(pipe)
    assert model.perplexity(files).sentences == 6000
    with pytest.raises(InputError, match="only once"):
        model.perplexity(files)


@pytest.mark.parametrize("first", ["B\n", "a few words\n"])
def test_lines_come_promptly_from_a_pipe(first):
    source, sink = os.pipe()
    blocks = input_files([f"/dev/fd/{source}"])[0].blocks(promptly=True)
    os.write(sink, first.encode())
    assert next(blocks) == first
    os.write(sink, b"more\nunfin")
    assert next(blocks) == "more\n"
    os.write(sink, b"ished")
    os.close(sink)
    assert list(blocks) == ["unfinished\n"]
    os.close(source)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le", "mac-roman"])
def test_other_encodings_must_be_named(encoding, saved):
    path = saved(CLEAN.encode(encoding))
    with pytest.raises(InputError, match=r"(line 1, is not UTF-8|if it is UTF-16).* --encoding"):
        sentences(path)
    assert sentences(path, encoding=encoding) == SENTENCES


def test_the_line_of_a_bad_byte_in_a_later_block(saved):
    with pytest.raises(InputError, match="line 300001,"):
        sentences(saved(b"a few words\r\n" * 300_000 + b"caf\xe9\n"))


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0\0\r", "binary file"),
        (b"mmap lm format version 5\n\0\0", "KenLM binary file. Give the ARPA"),
        (b"", "empty"),
        (b" \n\n", "empty"),
    ],
)
def test_what_is_not_text(contents, cause, saved):
    with pytest.raises(InputError, match=cause):
        sentences(saved(contents))


def test_bad_arguments(tmp_path):
    for source, cause in [("nowhere", "no file"), (tmp_path, "no files"), (["a"], "not a list")]:
        with pytest.raises(InputError, match=cause):
            sentences(source)
    for encoding in ("klingon", "hex"):
        with pytest.raises(SettingError, match="Unknown encoding"):
            sentences("coding", encoding=encoding)


def test_the_limit_on_a_line(saved, monkeypatch):
    monkeypatch.setattr(sources, "BLOCK_CHARACTERS", 16)
    monkeypatch.setattr(sources, "MAX_LINE_CHARACTERS", 100)
    assert sentences(saved("a\n" + "b" * 100 + "\nc")) == ["a", "b" * 100, "c"]
    with pytest.raises(InputError, match="line of over 100"):
        sentences(saved("a\n" + "b" * 101 + "\nc"))


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig"])
@pytest.mark.parametrize("named", [None, "cp1252"])
def test_a_byte_order_mark_names_the_encoding(encoding, named, saved):
    marked, plain = saved(CLEAN.encode(encoding), "a"), saved(CLEAN.encode(named or "utf-8"), "b")
    assert sentences(marked, plain, encoding=named) == SENTENCES * 2


@pytest.mark.parametrize("compress", COMPRESSORS)
def test_damage_in_a_later_stream(compress, saved):
    stream = compress(CLEAN.encode() * 50)
    for at in (0, 3, len(stream) // 2):
        spoilt = stream[:at] + bytes([stream[at] ^ 0x80]) + stream[at + 1 :]
        with pytest.raises(InputError, match="damaged or cut short"):
            sentences(saved(stream + spoilt + stream))


def test_padding_and_skippable_frames(saved):
    skippable, data = b"\x50\x2a\x4d\x18\4\0\0\0\1\2\3\4", CLEAN.encode()
    assert sentences(saved((skippable + zstd(data)) * 2)) == SENTENCES * 2
    assert sentences(saved((lzma.compress(data) + bytes(8)) * 2)) == SENTENCES * 2


@pytest.mark.parametrize("compress", COMPRESSORS)
def test_a_stream_of_many_blocks(compress, saved, monkeypatch):
    monkeypatch.setattr(sources, "BLOCK_CHARACTERS", 64)
    assert sentences(saved(compress(CLEAN.encode() * 200))) == SENTENCES * 200


@pytest.mark.parametrize(
    ("name", "contents", "what"),
    [
        ("a.docx", b"PK\3\4\0\0", "a Word document"),
        ("a.epub", b"PK\3\4\0\0", "an e-book"),
        ("a.zip", b"PK\3\4\0\0", "a zip archive"),
        ("nameless", b"%PDF-1.4\n", "a PDF file"),
        ("a.rtf", b"{\\rtf1 we ran}", "a Rich Text file"),
        ("a.html", b"<p>we ran</p>", "a web page"),
        ("a.srt", b"1\n00:00:01,000 --> 00:00:02,000\nWe ran.\n", "a file of subtitles"),
        ("a.conllu", b"1\tWe\twe\tPRON\n2\tran\trun\tVERB\n", "a CoNLL treebank"),
    ],
)
def test_other_formats_are_named(name, contents, what, saved):
    with pytest.raises(InputError, match=f"is {what}, not plain text.* --kind text"):
        sentences(saved(contents, name))
    if b"\0" not in contents:
        assert sentences(saved(contents, name), kind="text")


@pytest.mark.parametrize(
    ("rows", "remedy"),
    [
        ('id,text\n1,"Tea, please."\n2,Zoë\n', "--column"),
        ("text\tnote\nTea, please.\tx\n", "--column"),
        ('{"text": "Tea"}\n', "--column"),
        ('1,we ran\n2,"no, we sat"\n', "--column"),
        ("1\tThe first of them.\n2\tThe second.\n", "--column"),
        ("Fine soup.\t1\nCold.\t0\n", "--kind counts.*--column 1"),
        ("the\t5\nthe cat\t2\n", "--kind counts"),
        ("word\tcount\nthe\t5\ncat\t2\n", "--kind counts"),
    ],
)
def test_rows_under_a_name_that_says_nothing_earn_a_question(rows, remedy, saved):
    with pytest.raises(InputError, match=f"{remedy}.*--kind text"):
        sentences(saved(rows))
    assert sentences(saved(rows), kind="text")


def test_the_answers_to_that_question(saved):
    path = saved("red fox\t5\nold hen\t2\n")
    assert load(path, kind="counts", method="mle").score("red fox").tokens[0].probability == 5 / 14
    assert sentences(path, column="1") == ["red fox", "old hen"]
    assert sentences(path, kind="text") == ["red fox 5", "old hen 2"]
    assert sentences(saved("a,b\n", "a.csv"), kind="text") == ["a , b"]


@pytest.mark.parametrize(
    "text",
    [
        "Well, yes\nNo, thanks\n",
        "\tOne here\n\tTwo here\n",
        "{ a b }\n{ c }\n",
        "Chapter one\nWell, yes\nNo, thanks\n",
        "it cost 1,200\nit was 3,400\n",
        "the answer is 42\nthe answer is not 41\n",
        "".join(f"go to room {number}\n" for number in range(12, 17)),
    ],
)
def test_sentences_are_sentences(text, saved):
    assert len(sentences(saved(text))) == text.count("\n")
    assert len(sentences(saved(text), column="text")) == text.count("\n")


def test_prose_ignores_a_column_meant_for_another_file(saved):
    path = saved(
        "We read the whole of it, and then the other\n"
        "text, which was long. It had no end, or so it\nseemed."
    )
    for column in ("1", "text"):
        assert sentences(path, column=column) == sentences(path)


def test_languages(outside):
    folder = outside / "languages"
    assert "मानव अधिकारों की सार्वभौम घोषणा" in sentences(folder / "udhr_hin.txt")
    assert "世 界 人 权 宣 言" in sentences(folder / "udhr_cmn_hans.txt")
    with pytest.raises(InputError, match=r"line \d+, is not UTF-8"):
        sentences(folder / "verwandlung.latin1.txt")
    assert (
        "für"
        in Corpus.read(folder / "verwandlung.latin1.txt", encoding="latin-1").text.vocabulary.ids
    )


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("encoding", "bad"), [("utf-8", b"\xff"), ("utf-16-le", b"\0\xdc")])
def test_bad_bytes_are_placed_on_their_line(tmp_path, end, encoding, bad):
    # In UTF-16, 上 has the byte of a newline.
    (path := tmp_path / "a.txt").write_bytes(f"上 x{end}".encode(encoding) * 200_000 + bad * 2)
    with pytest.raises(InputError, match="line 200001,"):
        sentences(path, encoding=encoding)
