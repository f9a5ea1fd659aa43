"""Tables as people save them give the clean table's records, or an error that names the cause."""

import gzip
import os
import random

import pytest

from smoothlab import InputError
from smoothlab.files.sources import input_files
from smoothlab.files.tables import column_needed, has_column, read_records

TEXTS = ["Tea, please.", 'He said "no".', "Zoë"]
CLEAN = 'id,text\n1,"Tea, please."\n2,"He said ""no""."\n3,Zoë\n'
TABLES = {
    "a.csv": CLEAN,
    "excel.csv": "\ufeffsep=;\r\nid;Text\r\n1;Tea, please.\r\n;\r\n"
    '2;"He said ""no""."\r\n3;Zoë;\r\n',
    "titled.csv": 'Orders\n\nid, text\n1, "Tea, please."\n2, He said "no".\n3, Zoë',
    "padded.csv": "Orders,,,\n,,,\n" + CLEAN.replace("\n", ",,\n"),
    "joined.csv": CLEAN.replace("3,", "id,text\n3,"),
    "bars.csv": 'id|text\n1|Tea, please.\n2|He said "no".\n3|Zoë\n',
    "alone.csv": 'text\nTea, please.\n"He said ""no""."\nZoë\n',
    "bare.tsv": 'text\tnote\nTea, please.\t"open\nHe said "no".\tx\nZoë\tshut"\n',
    "quoted.tsv": 'id\ttext\n1\tTea, please.\n2\t"He said ""no""."\n3\tZoë\n',
    "a.jsonl": '{"text": "Tea, please."}\n\n{"text": "He said \\"no\\"."}\n{"text": "Zo\\u00eb"}',
}


@pytest.fixture
def saved(tmp_path):
    def save(contents, name="a.csv"):
        (path := tmp_path / name).write_bytes(
            contents if isinstance(contents, bytes) else contents.encode()
        )
        return input_files([path])[0]

    return save


def texts(file, column):
    return [text for block in read_records(file, column) for text in block.texts]


@pytest.mark.parametrize("name", TABLES)
def test_a_column(name, saved):
    assert texts(saved(TABLES[name], name), "text") == TEXTS
    nameless = saved(TABLES[name], "nameless")
    assert has_column(nameless, "text")
    assert not has_column(nameless, "words")
    assert texts(nameless, "text") == TEXTS
    message = str(column_needed(saved(gzip.compress(TABLES[name].encode()), name + ".gz")))
    assert all(part in message.lower() for part in ("'text'", "--column", "--kind text"))


@pytest.mark.parametrize("name", [name for name in TABLES if "id" in TABLES[name][:25]])
def test_a_plain_header_over_a_numbered_column_is_noted(name, saved):
    (block,) = read_records(saved(TABLES[name], name), "2")
    assert (block.texts, block.column.lower()) == (TEXTS, "text")
    assert "taken as a header" in block.note


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("Great,5\nnice place to eat,4\n", ["Great", "nice place to eat"]),
        ("Great,5\nnice place,4\nnot for me,1\n", ["Great", "nice place", "not for me"]),
        ("Great,\nnice place,4\nnot for me,1\n", ["Great", "nice place", "not for me"]),
        ("good;4,5\nbad;1,0\n", ["good", "bad"]),
        ("a; b,x\nc; d,y\n", ["a; b", "c; d"]),
        ('"Hello"\t1\n"No," he said\t2\n', ['"Hello"', '"No," he said']),
        ("Tea, please.\nWe sat.\nWe ran.\n", ["Tea, please.", "We sat.", "We ran."]),
    ],
)
def test_without_a_header_every_row_is_text(table, expected, saved):
    (block,) = read_records(saved(table), "1")
    assert (block.texts, block.column, block.note) == (expected, "1", "")


def test_rows_above_a_named_header_are_noted_unless_they_are_titles(saved):
    (block,) = read_records(saved("1,we ran\n2,text\n3,we sat\n"), "text")
    assert "'we ran'" in block.note
    assert next(read_records(saved(TABLES["titled.csv"]), "text")).note == ""


@pytest.mark.parametrize("delimiter", ",\t")
def test_rows_are_as_written(delimiter, saved):
    table = 'n,text,n\n1,"a\n\nb",x\n\n2,,y\n3, c \n'.replace(",", delimiter)
    (block,) = read_records(saved(table), "text")
    assert (block.texts, block.lines) == (["a\n\nb", "", " c "], [2, 6, 7])
    assert block.fields == [
        {"n": "1", "text": "a\n\nb", "n_3": "x"},
        {"n": "2", "text": "", "n_3": "y"},
        {"n": "3", "text": " c ", "n_3": ""},
    ]


def test_objects_are_as_written(saved):
    lines = ['{"t": "a\\nb\u2028", "n": 1.0}', '{"t":null}', '{"t": ["New York", "is"]}']
    (block,) = read_records(saved("\n\n".join(lines) + "\n", "a.jsonl"), "t")
    assert block.texts == ["a\nb\u2028", "", ["New York", "is"]]
    assert (block.lines, block.raw, block.fields[1]) == ([1, 3, 5], lines, {"t": None})


def test_a_large_table_comes_in_blocks(saved):
    cell = "word\n" * 99 + "word"
    blocks = list(read_records(saved("id,text\n" + f'1,"{cell}"\n' * 6000), "text"))
    assert len(blocks) > 2
    assert [line for block in blocks for line in block.lines] == list(range(2, 600_002, 100))
    assert {text for block in blocks for text in block.texts} == {cell}


@pytest.mark.skipif(os.name == "nt", reason="Windows has no /dev/fd")
@pytest.mark.parametrize(("header", "row"), [("", '{"text": "%s"}\n'), ("id,text\n", "1,%s\n")])
def test_records_come_promptly_from_a_pipe(header, row):
    source, sink = os.pipe()
    blocks = read_records(input_files([f"/dev/fd/{source}"])[0], "text")
    for sent, text in [(header + row % "we ran", "we ran"), (row % "we sat", "we sat")]:
        os.write(sink, sent.encode())
        assert next(blocks).texts == [text]
    os.close(sink)
    assert list(blocks) == []
    os.close(source)


@pytest.mark.parametrize(
    "prose",
    [
        "Well, yes\nNo, thanks\n",
        "\tOne here\n\tTwo here\n",
        "{ a b }\n{ c }\n",
        "a 1\nb 2\n",
        "“Yes,” he said.\n“No,” she said.\n",
        "It cost 1,200\nIt was 3,400\n",
        "Text\n\nIt was long.\n",
        "Sound, text, and pictures\nare here, there, and everywhere.\n",
        "We read the whole of it, and then the other\ntext, which was long. It had no end, or\nso.",
        "",
    ],
)
def test_prose_has_no_columns(prose, saved):
    assert not any(has_column(saved(prose, "a.txt"), column) for column in ("1", "2", "text"))


@pytest.mark.parametrize("table", ['1,we ran\n2,"no, we sat"\n', "Fine soup.\t1\nCold.\t0\n"])
def test_an_even_table_has_numbered_columns(table, saved):
    assert [has_column(saved(table, "a.txt"), n) for n in "0123"] == [False, True, True, False]


@pytest.mark.parametrize(
    ("name", "table", "column", "cause"),
    [
        ("a.csv", "id,words\n1,a\n", "text", "no column 'text'.* 'id', 'words'"),
        ("a.csv", "id,text\n1,a\n2,b, and more\n", "text", "line 3, .* 3 fields"),
        ("a.csv", 'id,text\n1,a\n2,"open\n3,c\n', "text", "line 3,"),
        ("a.csv", "text,text\na,b\n", "text", "2 columns called"),
        ("a.csv", "a,b;c\nd,e;f\n", "1", "sep=; or sep=,"),
        ("a.jsonl", '{"text": "a"}\n{"txt": "b"}\n', "text", "line 2, has no field"),
        ("a.jsonl", '{"text": "a"}\n{"text": "b\n', "text", "line 2, is not a JSON object"),
        ("a.jsonl", '{"text": 3}\n', "text", "not text"),
        ("a.json", '[{"text": "a"}]\n', "text", "JSON Lines has one"),
    ],
)
def test_a_bad_table(name, table, column, cause, saved):
    with pytest.raises(InputError, match=cause):
        texts(saved(table, name), column)


def test_scrambled_tables_give_only_clear_errors(saved):
    choose, outcomes = random.Random(2), set()
    for _ in range(400):
        name = choose.choice(list(TABLES))
        characters = list(TABLES[name])
        for _ in range(choose.randrange(4)):
            characters[choose.randrange(len(characters))] = choose.choice([*'",\t\n', ""])
        file = saved("".join(characters), choose.choice([name, "nameless"]))
        has_column(file, column := choose.choice(["text", "1", "2"]))
        assert isinstance(column_needed(file), InputError)
        try:
            outcomes.add(bool(texts(file, column)))
        except InputError:
            outcomes.add("refused")
    assert {True, "refused"} <= outcomes
