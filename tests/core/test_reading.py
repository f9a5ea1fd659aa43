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
from smoothlab.files import sources as reading
from smoothlab.files.sources import input_files
from smoothlab.files.tables import read_rows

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
    monkeypatch.setattr(reading, "BLOCK_CHARACTERS", block)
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


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "mac-roman"])
def test_other_encodings_must_be_named(encoding, saved):
    path = saved(CLEAN.encode(encoding))
    with pytest.raises(InputError, match=r"line 1, is not UTF-8 .* --encoding"):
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
    monkeypatch.setattr(reading, "BLOCK_CHARACTERS", 16)
    monkeypatch.setattr(reading, "MAX_LINE_CHARACTERS", 100)
    assert sentences(saved("a\n" + "b" * 100 + "\nc")) == ["a", "b" * 100, "c"]
    with pytest.raises(InputError, match="line of over 100"):
        sentences(saved("a\n" + "b" * 101 + "\nc"))


TABLES = {
    "a.csv": 'id,text\n1,"Tea, please."\n2,"He said ""no""."\n3,Zoë\n',
    "excel.csv": "\ufeffsep=;\r\nid;Text\r\n1;Tea, please.\r\n;\r\n"
    '2;"He said ""no""."\r\n3;Zoë;\r\n',
    "titled.csv": 'Orders\n\nid, text\n1, "Tea,\nplease."\n2, He said "no".\n3, Zoë',
    "alone.csv": 'text\nTea, please.\n"He said ""no""."\nZoë\n',
    "bare.tsv": 'text\tnote\nTea, please.\t"open\nHe said "no".\tx\nZoë\tshut"\n',
    "quoted.tsv": 'id\ttext\n1\t"Tea,\nplease."\n2\t"He said ""no""."\n3\tZoë\n',
    "a.jsonl": '{"text": "Tea,\\nplease."}\n\n{"text": "He said \\"no\\"."}\n'
    '{"text": ["Zo\\u00eb"]}',
}


@pytest.mark.parametrize("name", TABLES)
def test_a_column(name, saved):
    expected = ["tea , please .", 'he said " no " .', "zoë"]
    assert sentences(saved(TABLES[name], name), column="text") == expected
    assert sentences(saved(TABLES[name], "nameless"), column="text") == expected
    with pytest.raises(InputError, match=r"(?i)'text'.* --column"):
        sentences(saved(gzip.compress(TABLES[name].encode()), name + ".gz"))


@pytest.mark.parametrize(
    "table",
    [
        TABLES["a.csv"],
        TABLES["bare.tsv"],
        TABLES["a.jsonl"],
        '1,we ran\n2,"no, we sat"\n',
        "Fine soup.\t1\nCold.\t0\n",
        "great film\t5\nnot my thing\t2\n",
        "1\tThe first of them.\n2\tThe second.\n",
    ],
)
def test_a_table_under_any_name_is_not_taken_for_prose(table, saved):
    with pytest.raises(InputError, match="is a table"):
        sentences(saved(table))
    assert sentences(saved(table), sentences="lines")


@pytest.mark.parametrize(
    "text",
    ["Well, yes\nNo, thanks\n", "\tOne here\n\tTwo here\n", "{ a b }\n{ c }\n", "a 1\nb 2\n"],
)
def test_nor_text_for_a_table(text, saved):
    assert len(sentences(saved(text))) == 2
    assert len(sentences(saved(text), column="text")) == 2


@pytest.mark.parametrize(("name", "remedy"), [("a.txt", r"lines\.$"), ("a.tsv", r"in \.txt\.$")])
def test_only_a_file_named_as_a_table_needs_another_name(name, remedy, saved):
    with pytest.raises(InputError, match=remedy):
        sentences(saved("we\tran\nwe\tsat\n", name))


def test_prose_ignores_a_column_meant_for_another_file(saved):
    path = saved(
        "We read the whole of it, and then the other\n"
        "text, which was long. It had no end, or so it\nseemed."
    )
    for column in ("1", "text"):
        assert sentences(path, column=column) == sentences(path)


def test_a_column_by_number(saved):
    rows = "1,we ran\n2,we sat\n"
    for table in (rows, "id,words\n" + rows):
        assert sentences(saved(table, "a.csv"), column="2") == ["we ran", "we sat"]


def test_rows_keep_their_other_columns(saved):
    (rows,) = read_rows(input_files([saved('n,text,n\n1,"a\nb",x\n2,,y\n')])[0], "text")
    assert rows.texts == ["a b", ""]
    assert rows.records == [
        {"n": "1", "text": "a\nb", "n_3": "x"},
        {"n": "2", "text": "", "n_3": "y"},
    ]


@pytest.mark.parametrize(
    ("name", "table", "cause"),
    [
        ("a.csv", "id,words\n1,a\n", "no column 'text'.* 'id', 'words'"),
        ("a.csv", "id,text\n1,a\n2,b, and more\n", "line 3, .* 3 fields"),
        ("a.csv", 'id,text\n1,a\n2,"open\n3,c\n', "line 3,"),
        ("a.csv", "text,text\na,b\n", "2 columns called"),
        ("a.jsonl", '{"text": "a"}\n{"txt": "b"}\n', "line 2, has no field"),
        ("a.jsonl", '{"text": "a"}\n{"text": "b\n', "line 2, is not a JSON object"),
        ("a.jsonl", '{"text": 3}\n', "not text"),
        ("a.json", '[{"text": "a"}]\n', "JSON Lines has one"),
    ],
)
def test_a_bad_table(name, table, cause, saved):
    with pytest.raises(InputError, match=cause):
        sentences(saved(table, name), column="text")


def test_scrambled_tables_give_only_clear_errors(saved):
    choose, outcomes = random.Random(2), set()
    for _ in range(300):
        name = choose.choice(list(TABLES))
        characters = list(TABLES[name])
        for _ in range(choose.randrange(4)):
            characters[choose.randrange(len(characters))] = choose.choice(
                ['"', ",", "\t", "\n", ""]
            )
        path = saved("".join(characters), choose.choice([name, "nameless"]))
        try:
            outcomes.add(bool(sentences(path, column=choose.choice(["text", "1", "2", None]))))
        except InputError:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}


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
