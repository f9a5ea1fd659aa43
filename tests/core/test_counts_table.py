import random
import re
from collections import Counter
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest

import smoothlab
from arpa_reference import sentences, token_scores
from smoothlab.files.sources import input_files
from smoothlab.formats.counts.reading import read_counts
from smoothlab.text import chunks
from smoothlab.text.tokeniser import Tokeniser

METHODS = sorted(smoothlab.all_methods().keys() - {"skip-gram", "class-based", "ensemble"})
MARKERS = ["both", "start", "end", "none"]
TEXT, TESTS = sentences(0, 60), sentences(1, 8, "abchz")
ROWS = [("i", 2533), ("want", 927), ("to", 2417), ("i want", 827), ("want to", 608)]


@pytest.fixture
def opened(tmp_path):
    def open_text(text, **options):
        path = tmp_path / "table.counts"
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return smoothlab.load(path, **options)

    return open_text


def table(form="{0}\t{1}\n", rows=ROWS):
    return "".join(form.format(words, count) for words, count in rows)


def listed(model):
    counts, words = model.counts, model.vocabulary.words
    nodes = ((k, n) for k in range(1, model.order + 1) for n in range(*counts.starts[k : k + 2]))
    return {
        " ".join(words[w] for w in counts.spell(np.array([n]), k)[0]): int(counts.count[n])
        for k, n in nodes
        if counts.count[n]
    }


def counted(lines, orders, padding=1):
    padded = [["<s>"] * padding + line.split() + ["</s>"] * padding for line in lines]
    spans = ((line, at, k) for line in padded for k in orders for at in range(len(line) - k + 1))
    return Counter(" ".join(line[at : at + k]) for line, at, k in spans)


def assert_same(model, expected):
    assert token_scores(model, TESTS) == pytest.approx(token_scores(expected, TESTS), abs=1e-12)


def test_the_restaurant_table(outside):
    model = smoothlab.load(
        outside / "tables/restaurant.counts", method="laplace", vocabulary_size=1446
    )
    assert (model.order, model.settings.markers, model.counts.partial) == (2, "none", True)
    assert model.score("i want").fraction / model.score("i").fraction == Fraction(828, 3979)
    published = {"i want": 527, "want to": 238, "to spend": 133, "chinese food": 8.2}
    for words, count in published.items():
        reconstituted = model.score(words).tokens[1].probability * listed(model)[words.split()[0]]
        assert round(reconstituted, 0 if count > 10 else 1) == count


FORMS = {
    "plain": table(),
    "spaces": table("  {0}   {1}\n"),
    "Windows": "\ufeff" + table("{0}\t{1}\r\n").rstrip(),
    "blank lines and empty cells": table("{0}\t{1}\t\t\n\t\t\n\n"),
    "comments": "# made on Tuesday\n" + table(),
    "a header": "ngram\tcount\n" + table(),
    "a title and a header": "Restaurant counts 2024\n\nWords\tFrequency\n" + table(),
    "the header twice": "ngram\tcount\n"
    + table(rows=ROWS[:2])
    + "ngram\tcount\n"
    + table(rows=ROWS[2:]),
    "commas": "ngram,count\n" + table("{0},{1}\n"),
    "commas and spaces": table("{0}, {1}\n"),
    "semicolons": table("{0};{1},0\n"),
    "quotes": table('"{0}","{1:,}"\n'),
    "quotes and tabs": table('"{0}"\t{1}\n'),
    "thousands": table("{0}\t{1:,}\n"),
    "thousands with spaces": table("{0}\t{1:,}\n").replace(",", " "),
    "thousands after a space": table("{0} {1:,}\n"),
    "a title": "Restaurant counts\t\n\t\n" + table(),
    "conventions": "## smoothlab tokens words, version 2\n" + table(),
    "conventions and spaces": "## smoothlab version 2\n" + table("{0} {1}\n"),
    "a stated delimiter": "sep=;\nngram;count\n" + table("{0};{1}\n"),
    "spaces and a header": "ngram count\n" + table("{0} {1}\n"),
    "the count's column first": "count,ngram\n" + table("{1},{0}\n"),
    "history, word": "previous,word,count\n,i,2533\n,want,927\n,to,2417\ni,want,827\nwant,to,608",
    "a rank and a range": "Type\tRank\tFreq\tRange\tNormFreq\n" + table("{0}\t1\t{1}\t3\t0.5\n"),
    "remarks": "ngram,count,remarks\n" + table("{0},{1},checked\n"),
    "from logarithms": table(rows=[(words, f"{count - 0.0001:.4f}") for words, count in ROWS]),
    "decimals": table("{0}\t{1}.0\n"),
    "exponents": table("{0}\t{1:e}\n"),
    "a word a column": table().replace(" ", "\t"),
    "named word columns": "w1,w2,count\ni,,2533\nwant,,927\nto,,2417\ni,want,827\nwant,to,608\n",
    "other columns": ",n,ngram,count,probability\n" + table("7,2,{0},{1},0.5\n"),
    "counts first": table("   {1} {0}\n"),
    "repeats in any order": table(rows=[("i want", 800), *ROWS[::-1][2:], ("i want", 27), ROWS[4]]),
    "a total": table("{0},{1}\n") + "Total,7312\n",
    "a total under a header": "ngram\tcount\n" + table() + "Grand total\t7,312\n\t\n\n",
    "a total of something": table() + "Total tokens:\t7312\n",
    "a total after its count": table("{1} {0}\n") + "7312 TOTAL",
    "zeros": table() + "to i\t0\n",
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_counts(opened, form):
    assert listed(opened(FORMS[form])) == dict(ROWS)


@pytest.mark.parametrize("fast", [False, True])
def test_punctuation_and_numbers_are_words(opened, fast, monkeypatch):
    if fast:
        monkeypatch.setattr(chunks, "_WORTH_A_TABLE", 0)
    for words in (['"', ",", ";", "#", "7", "count", "1,000", '" ,', "# 7", "7 7"], ['"a"', "b"]):
        rows = [(ngram, 1 if " " in ngram else 9) for ngram in words]
        assert listed(opened(table(rows=rows))) == dict(rows)


def by_column(tmp_path, text, column):
    (path := tmp_path / "table.counts").write_text(text)
    counts, _ = read_counts(input_files([path]), Tokeniser("whitespace"), None, column)
    return listed(SimpleNamespace(counts=counts, vocabulary=counts.vocabulary, order=counts.order))


@pytest.mark.parametrize(
    ("text", "column", "expected"),
    [
        ("1\tthe\t500\n2\tof\t300\n", "2", {"the": 500, "of": 300}),
        ("1 the 500\n2 of 300\n", "2", {"the": 500, "of": 300}),
        ("the,500,1\nof,300,2\n", "1", {"the": 500, "of": 300}),
        ("word,context,count\nwant,i,8\n", "context, Word", {"i": 8, "want": 8, "i want": 8}),
        ("word,context,count\nwant,i,8\n", "2,1", {"i": 8, "want": 8, "i want": 8}),
        ("w2,w1,count\nwant,i,8\n", "w1,w2", {"i": 8, "want": 8, "i want": 8}),
        ("word,tag,count\nrun,V,8\nrun,N,1\n", "word", {"run": 9}),
    ],
)
def test_unclear_columns_are_listed_and_can_be_named(text, column, expected, tmp_path):
    first = re.match(r"\w+", text)[0]
    for wrong in (None, "nowhere", "9"):
        with pytest.raises(smoothlab.InputError, match=f"columns '{first}', .*--column"):
            by_column(tmp_path, text, wrong)
    assert by_column(tmp_path, text, column) == expected


@pytest.mark.parametrize("column", ["text", "2"])
@pytest.mark.parametrize("form", ["plain", "spaces", "a header", "commas", "a word a column"])
def test_a_column_that_is_meant_for_the_test_text_is_ignored(form, column, tmp_path):
    assert by_column(tmp_path, FORMS[form], column) == dict(ROWS)


@pytest.mark.parametrize(
    ("text", "column", "question"),
    [
        ("the,500,40\nof,300,35\n", "1", "which column .* is the count"),
        ("word,old_count,new_count\nthe,5,4\n", None, "which column .* is the count"),
        ("Counts of 2024\n\n" + table("{0} {1}\n"), None, "line 1, could be a heading"),
        ("# from chapter 3\n" + table("{0} {1}\n"), None, "line 1, could be a heading"),
        (table().replace("\t927", " 927"), None, "line 2, is not some words and a count"),
    ],
)
def test_what_could_mean_two_things_is_a_question(text, column, question, tmp_path):
    with pytest.raises(smoothlab.InputError, match=question):
        by_column(tmp_path, text, column)


def test_a_header_that_is_clear_needs_no_column(tmp_path):
    assert by_column(tmp_path, FORMS["other columns"], "text") == dict(ROWS)


def test_a_first_row_of_hashes_is_a_row(opened):
    assert listed(opened("##\t4\n#\t2\n")) == {"##": 4, "#": 2}
    assert listed(opened("## a\t4\n")) == {"##": 4, "a": 4, "## a": 4}
    assert listed(opened("##ing 4\n## 2\n")) == {"##ing": 4, "##": 2}


def test_whatever_is_written_is_read_back(tmp_path):
    odd = ["##", "#", '"', '"a"', '"a,b"', '""', ",", ";", "|", "sep=;", "count", "Total", "7"]
    odd += ["1,000", "2.5", "\u00a0", "\u2028", "\x1f", "\x85", "\ufeff", "smoothlab", "{"]
    generator = random.Random(3)
    for _ in range(150):
        words = generator.sample(odd, generator.randint(1, 3))
        lines = [" ".join(generator.choices(words, k=generator.randint(1, 4))) for _ in range(2)]
        order, markers = generator.randint(1, 3), generator.choice(MARKERS)
        corpus = smoothlab.Corpus(lines, tokens="whitespace")
        model = smoothlab.train(corpus, order=order, markers=markers)
        model.save(path := tmp_path / "odd.counts")
        assert listed(smoothlab.load(path)) == listed(model), path.read_text()


def test_a_partial_table_of_quoted_words_is_read_back(opened, tmp_path):
    opened('<s>\t0\n"a,"\t9\n"a," "a,"\t2\n').save(path := tmp_path / "again.counts")
    assert listed(smoothlab.load(path)) == {'"a,"': 9, '"a," "a,"': 2}


def test_words_follow_the_tokeniser_and_tables_add_up(opened, tmp_path):
    assert listed(opened("The\t2\nthe\t3\n")) == {"The": 2, "the": 3}
    assert listed(opened("The\t2\nthe\t3\nU.S.\t1\n", tokens="words")) == {"the": 5, "u.s.": 1}
    (other := tmp_path / "other.counts").write_text("word,count\nthe,10\n")
    assert listed(smoothlab.load(tmp_path / "table.counts", other))["the"] == 13


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("to want", "not some words and a count"),
        ("\t12", "not some words and a count"),
        ("to want\tmany", "not some words and a count"),
        ("to want\t-3", "whole number"),
        ("to want\t2.5", "whole number"),
        ("to want\t2.533", "whole number"),
        ("to want\t" + "9" * 16, "15 plain digits"),
        ("to want\t3\t4", "too many columns"),
        ("to " * 33 + "\t1", "over 32 words"),
    ],
)
def test_a_bad_line_is_named(opened, line, cause):
    for before in (0, 5):
        with pytest.raises(smoothlab.InputError, match=f"line {before + 1},.*{re.escape(cause)}"):
            opened(table(rows=ROWS[:before]) + line + "\n" + table())


@pytest.mark.parametrize("text", ["", "\n", "ngram\tcount\n", "a\t0\n", "<s>\t3\n</s>\t3\n"])
def test_a_table_without_counts_is_refused(opened, text):
    with pytest.raises(smoothlab.InputError, match="no counts"):
        opened(text)


def test_a_title_that_ends_in_a_number_is_not_taken_for_a_row(opened):
    with pytest.raises(smoothlab.InputError, match=r"line 1,.*Counts of 2024"):
        opened("Counts of 2024\n" + table())


@pytest.mark.parametrize(("words", "count"), [("Total", 7), ("Total", 73120), ("in Total", 7312)])
def test_a_word_named_total_is_a_word(opened, words, count):
    assert listed(opened(table() + f"{words}\t{count}\n"))[words] == count


def test_a_total_leaves_no_trace(opened):
    assert "Total" not in opened("<s>\t8\n" + table() + "Total\t7,320\n").vocabulary.words


def test_a_toolkits_last_word_may_sum_the_others(opened):
    assert listed(opened("<s>\t1\nA\t1\nTotal\t2\n"))["Total"] == 2


def test_a_row_named_total_is_kept_at_the_end_of_any_block(opened):
    assert listed(opened("Total\t1\n" * 400_000))["Total"] == 400_000


def test_a_higher_order_is_refused(opened):
    with pytest.raises(smoothlab.SettingError, match=r"only up to order 2\. Give --order 2"):
        opened(table(), order=3)


@pytest.mark.parametrize("method", METHODS)
def test_counts_past_32_bits(opened, method, tmp_path):
    rows = [(ngram, count * 10**11 + 1) for ngram, count in counted(TEXT, [2]).items()]
    model = opened(table(rows=rows), method=method)
    assert dict(rows).items() <= listed(model).items()
    if method != "stupid-backoff":
        assert model.distribution("a").sum() == pytest.approx(1)
    model.save(tmp_path / "again.counts")
    assert listed(smoothlab.load(tmp_path / "again.counts")) == listed(model)


def test_counts_too_large_to_add_exactly_are_refused(opened):
    with pytest.raises(smoothlab.InputError, match="add up to over"):
        opened(f"a\t{'9' * 15}\n" * 10_000)


def test_missing_ngrams_take_the_counts_that_their_extensions_imply(opened):
    model = opened("a b c\t2\nd b c\t3\nb\t9\nc\t1\n", method="katz")
    implied = {"a b": 2, "d b": 3, "b c": 5, "a": 2, "d": 3, "b": 9, "c": 5}
    assert listed(model) == {"a b c": 2, "d b c": 3} | implied
    ids, counts = model.vocabulary.ids, model.counts
    # b follows a and d five times of its nine, so something else comes before it too.
    assert [counts.continuation[ids[word]] for word in "abc"] == [1, 3, 1]
    assert counts.partial
    assert not opened("a b c\t2\nd b c\t3\nb\t5\n").counts.partial


@pytest.mark.parametrize(
    ("orders", "padding"), [([1, 2, 3], 1), ([3], 1), ([1, 2, 3], 2), ([3], 2)]
)
def test_other_tools_tables_give_the_texts_model(opened, orders, padding):
    model = opened(table(rows=counted(TEXT, orders, padding).items()))
    assert not model.counts.partial
    assert_same(model, smoothlab.train(TEXT))


def test_what_is_written_is_what_the_text_has(tmp_path):
    smoothlab.train(smoothlab.Corpus(TEXT, tokens="whitespace")).save(
        path := tmp_path / "text.counts"
    )
    assert sorted(path.read_text().splitlines(True)) == sorted(
        table(rows=counted(TEXT, [1, 2, 3]).items()).splitlines(True)
    )


@pytest.mark.parametrize("markers", MARKERS)
@pytest.mark.parametrize("order", [1, 3, 12])
def test_written_and_read_back_is_the_same_model(markers, order, tmp_path):
    model = smoothlab.train(TEXT, order=order, markers=markers)
    model.save(path := tmp_path / "text.counts.gz")
    again = smoothlab.load(path)
    assert (again.order, again.settings.markers) == (order, markers)
    for method in METHODS:
        assert_same(again.vary(method=method), model.vary(method=method))


@pytest.mark.parametrize("written", MARKERS)
@pytest.mark.parametrize("markers", MARKERS)
def test_conventions_apply_as_they_do_to_text(written, markers, tmp_path):
    (words := tmp_path / "words.txt").write_text("a c z\n")
    smoothlab.train(TEXT, order=4, markers=written).save(path := tmp_path / "text.counts")
    for order, unk in [(4, "none"), (3, "min-count:15"), (2, "top:2"), (3, f"list:{words}")]:
        for method in ("modified-kneser-ney", "laplace"):
            settings = {"method": method, "order": order, "markers": markers, "unk": unk}
            assert_same(smoothlab.load(path, **settings), smoothlab.train(TEXT, **settings))


def test_a_partial_table_keeps_its_stated_totals(opened, tmp_path):
    """`want` and `to` tie, and the first listed goes."""
    model = opened(table().replace("927", "2417"), method="mle", unk="rarest:1")
    assert model.score("i zebra to").tokens[1].probability == pytest.approx(827 / 2533)
    assert model.score("i zebra to").tokens[2].probability == pytest.approx(608 / 2417)
    model.save(tmp_path / "again.counts")
    again = smoothlab.load(tmp_path / "again.counts", method="mle")
    assert again.score("i zebra to").fraction == model.score("i zebra to").fraction


def test_any_table_written_again_gives_the_same_model(opened, tmp_path):
    for seed in range(30):
        generator = random.Random(seed)
        ngrams = generator.sample(sorted(counted(TEXT, [1, 2, 3])), 25)
        model = opened(table(rows=[(ngram, generator.randint(1, 9)) for ngram in ngrams]))
        model.save(path := tmp_path / "again.counts")
        for method in ("katz", "kneser-ney", "laplace"):
            assert_same(smoothlab.load(path, method=method), model.vary(method=method))


def test_mutated_tables_give_a_sound_model_or_a_clear_error(opened):
    pieces = [
        b"",
        b"\n",
        b" ",
        b"\t",
        b",",
        b'"',
        b"\xff",
        b"-",
        b"9" * 20,
        b"<s>",
        b"</s>",
        b"count",
    ]
    generator, loaded = random.Random(2), 0
    texts = [*FORMS.values(), *[table(rows=counted(TEXT[:3], [1, 2, 3]).items())] * 10]
    for _ in range(400):
        data = bytearray(generator.choice(texts).encode())
        for _ in range(generator.randint(1, 3)):
            at = generator.randrange(len(data))
            data[at : at + generator.choice([0, 1, 6])] = generator.choice(pieces)
        method = generator.choice(["katz", "kneser-ney", "witten-bell", "interpolation"])
        try:
            model = opened(bytes(data), method=method, markers=generator.choice([None, *MARKERS]))
        except smoothlab.InputError as error:
            assert "table.counts" in str(error)
        else:
            loaded += 1
            for history in ("", "i", "a a", "want to"):
                assert model.distribution(history).sum() == pytest.approx(1), data
    assert 50 < loaded < 350


def test_implied_counts_may_pass_32_bits(tmp_path):
    (path := tmp_path / "big.counts").write_text("a b a c a d a\t600000000\n")
    counts = smoothlab.load(path).counts
    assert counts.count[counts.vocabulary.ids["a"]] == 1_800_000_000  # Before b, c and d.
    assert counts.tokens == 3_600_000_000


@pytest.mark.parametrize(
    "text",
    [
        "bigram,count\n\"('the', 'bus')\",12\n\"('a', 'cat')\",3\n",
        "('the',)\t12\n('the', \"cat's\")\t3\n",
    ],
)
def test_tuples_are_not_taken_for_words(tmp_path, text):
    (path := tmp_path / "tuples.csv").write_text(text)
    with pytest.raises(smoothlab.InputError, match="Python's tuples"):
        smoothlab.load(path, kind="counts")
