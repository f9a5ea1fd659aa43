"""`--unk list:FILE` takes a list's words, however it was saved."""

import pytest

import smoothlab
from smoothlab.text.vocabulary import FIRST_WORD

LINES = ["tea and juice", "milk and tea"]
LISTS = {
    "total.csv": "word,count\ntea,5\nand,3\njuice,1\nTotal,9\n",
    "lines.txt": "tea\njuice\nand\n",
    "marked.txt": "\ufefftea\r\n\r\njuice \r\nand",
    "fenced.txt": "```text\ntea\njuice\nand\n```\n",
    "comments.txt": "# my list\ntea\njuice\n# joining words\nand\n",
    "vocab.json": '{"tea": 0, "juice": 1, "and": 2}',
    "array.json": '[\n  "tea",\n  "juice",\n  "and"\n]\n',
    "several.txt": "tea juice\nand\n",
    "tabs.txt": "tea\tjuice\nand\ttea\n",
    "kaldi.txt": "<eps> 0\nand 1\njuice 2\ntea 3\n<unk> 4\n#0 5\n<s> 6\n</s> 7\n",
    "counts.txt": "tea\t1,200\njuice\t30\nand\t7\t\n",
    "uniq.txt": "     12 tea\n      3 juice\n      1 and\n",
    "ranked.txt": "1\ttea\t0.5\n2\tjuice\t0.3\n3\tand\t0.2\n",
    "phrases.txt": "tea and 12\njuice 3\n",
    "spaced header.txt": "word count\ntea 5\njuice 3\nand 1\n",
    "header.csv": '\ufeffword,count\n"tea",5\njuice,3\nand,1\n',
    "header.txt": "Drinks\n\nid;Word;tag\n1;tea;N\n2;juice;N\n3;and;C\n",
    "foreign.csv": "Boissons\n\nmot;nombre\ntea;5\njuice;3\nand;1\n",
    "tags.csv": "tag,word\nN,tea\nN,juice\nC,and\n",
    "alone.csv": "word\ntea\njuice\nand\n",
    "bare.csv": "tea,\njuice,\nand,\n",
}


@pytest.fixture
def trained(tmp_path):
    def train(text, name="words.txt", tokens="whitespace"):
        (path := tmp_path / name).write_bytes(text.encode())
        return smoothlab.train(smoothlab.Corpus(LINES, tokens=tokens), order=2, unk=f"list:{path}")

    return train


@pytest.mark.parametrize("tokens", ["words", "whitespace"])
@pytest.mark.parametrize("name", LISTS)
def test_every_form_gives_the_same_words(trained, name, tokens):
    assert trained(LISTS[name], name, tokens).vocabulary.words[FIRST_WORD:] == [
        "and",
        "juice",
        "tea",
    ]


@pytest.mark.parametrize("form", ["{0}\n", "{0} {1}\n", "{0}\t{1}\n"])
@pytest.mark.parametrize(
    "words", [["word", '"', ",", "7", "#", '"a"', "1,000"], ["a|N", "b|V"], ["1", "2", "3"]]
)
def test_odd_words_are_words(trained, words, form):
    text = "".join(form.format(word, number) for number, word in enumerate(words))
    assert trained(text).vocabulary.words[FIRST_WORD:] == sorted(words)


@pytest.mark.parametrize("tokens", ["words", "whitespace"])
@pytest.mark.parametrize("unknown", ["<unk>", "<UNK>", "[unk]"])
def test_the_list_spells_the_unknown_word(trained, unknown, tokens):
    vocabulary = trained(f"<eps> 0\n{unknown} 1\ntea 2\n#0 3\n", tokens=tokens).vocabulary
    assert vocabulary.words[FIRST_WORD:] == ["tea"]
    assert next(iter(vocabulary.spellings), "<unk>") == unknown


@pytest.mark.parametrize("text", ["tea,N,5\njuice,N,3\n", "tea,N\njuice,N\n"])
def test_several_columns_of_text_are_a_question(trained, text):
    with pytest.raises(smoothlab.InputError, match="several columns of text"):
        trained(text, "words.csv")


def test_an_export_has_only_the_lists_symbols(trained, tmp_path):
    trained("<eps> 0\n<UNK> 1\ntea 2\n#0 3\n<s> 4\n</s> 5\n").save(path := tmp_path / "m.arpa")
    entries = [line.split("\t") for line in path.read_text().splitlines() if "\t" in line]
    assert {word for entry in entries for word in entry[1].split()} == {
        "<s>",
        "</s>",
        "<UNK>",
        "tea",
    }


def test_quotes_in_a_long_plain_list_are_words(trained):
    words = ['"', 'a"', *(f"w{number}" for number in range(20_000)), '"b']
    assert trained("\n".join(words)).vocabulary.words[FIRST_WORD:] == sorted(words)


def test_an_empty_list_is_refused(trained):
    with pytest.raises(smoothlab.InputError, match="has no words"):
        trained("\n")


@pytest.mark.parametrize("form", ["w{0}\tNOUN\n", "w{0} D AH B\n"])
def test_words_with_tags_or_sounds_are_a_question(trained, form):
    with pytest.raises(smoothlab.InputError, match="more than words"):
        trained("".join(map(form.format, range(30))))
    assert trained("".join(f"w{n} x{n}\n" for n in range(30))).vocabulary.types == 60


@pytest.mark.parametrize("name", ["vocab.json", "vocab.txt"])
@pytest.mark.parametrize("text", ['{"model": {"vocab": {"tea": 0}}}', '{"tea": 0, "and": 1,}'])
def test_other_or_broken_json_is_refused(trained, text, name):
    with pytest.raises(smoothlab.InputError, match="not valid JSON, or is JSON of another shape"):
        trained(text, name)
