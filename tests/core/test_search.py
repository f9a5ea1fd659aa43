"""Searching, against a search that tries every place in turn."""

import re
from collections import Counter
from fnmatch import fnmatchcase
from itertools import product
from random import Random

import pytest

import smoothlab
from smoothlab import Corpus, InputError
from smoothlab.search import scanning
from smoothlab.search.hits import Form, Hit
from smoothlab.search.pattern import escaped, pattern_of
from subwords import FAMILIES, tiny_tokeniser

WORDS = ["a", "b", "ab", "ba", "aab", "abab", "bab", ","]
PARTS = [*WORDS, "*", "a*", "*b", "?b", "*a*b*", "a?*", "*?a*", "??", "a|ba", "b*|,", "zz", "z*"]
seeded = pytest.mark.parametrize("seed", range(6))


def drawn(seed):
    random = Random(seed)
    weights = [20, 9, 5, 3, 2, 1, 1, 4]
    return [random.choices(WORDS, weights, k=random.randint(1, 9)) for _ in range(40)]


def fits(word, part):
    if word in ("<s>", "</s>"):
        return word == part
    return any(fnmatchcase(word, choice) for choice in part.split("|"))


def searched(sentences, parts):
    """Each hit's sentence number, and the words before it, in it and after it."""
    for number, sentence in enumerate(sentences, start=1):
        marked = ["<s>", *sentence, "</s>"]
        for at in range(len(marked) - len(parts) + 1):
            if all(map(fits, marked[at:], parts, strict=False)):
                pieces = marked[:at], marked[at : at + len(parts)], marked[at + len(parts) :]
                yield number, *([word for word in piece if word[0] != "<"] for piece in pieces)


def as_words(hits):
    return [(hit.line, hit.left.split(), hit.match.split(), hit.right.split()) for hit in hits]


@seeded
def test_generated_patterns(seed, monkeypatch):
    monkeypatch.setattr(scanning, "_FIRST_PIECE", 7)
    monkeypatch.setattr(scanning, "_MOST_MERGED", 60)
    sentences, random = drawn(seed), Random(seed)
    corpus = Corpus(sentences)
    for _ in range(60):
        parts = random.choices(PARTS, k=random.randint(1, 3))
        parts = random.choice([parts, parts, ["<s>", *parts], [*parts, "</s>"]])
        expected = list(searched(sentences, parts))
        hits = corpus.find(" ".join(parts))
        assert as_words(hits) == expected, parts
        assert corpus.count(" ".join(parts)) == len(hits) == len(expected)
        forms = Counter(tuple(match) for _, _, match, _ in expected)
        assert list(hits.forms()) == sorted(forms.items(), key=lambda form: (-form[1], form[0]))
        for at in hits.pattern.variable:
            fillers = Counter((match[at - (parts[0] == "<s>")],) for _, _, match, _ in expected)
            assert dict(hits.fillers(at)) == fillers


@seeded
def test_sorting_by_the_words_nearby(seed):
    sentences = drawn(seed)
    expected, corpus = list(searched(sentences, ["a*"])), Corpus(sentences)
    keys = {"left": lambda h: h[1][::-1][:5], "right": lambda h: h[3][:5], "match": lambda h: h[2]}
    for by, key in keys.items():
        assert as_words(corpus.find("a*").sorted(by)) == sorted(expected, key=key)
    assert as_words(corpus.find("a*").sorted("left").sorted("text")) == expected
    bare = sorted(expected, key=lambda hit: [word for word in hit[3] if word != ","][:5])
    assert as_words(corpus.find("a*", punctuation=False).sorted("right")) == bare


@seeded
def test_counting_every_short_phrase_and_long_repeats(seed):
    sentences = [*drawn(seed), *drawn(seed)[:9], ["a"] * 70, ["a"] * 69]
    corpus = Corpus(sentences)
    counts = Counter(
        tuple(sentence[at:stop])
        for sentence in sentences
        for at in range(len(sentence))
        for stop in range(at + 1, len(sentence) + 1)
    )
    for phrase in [*counts, *product(WORDS, repeat=3), ("a",) * 71, ("a",) * 500]:
        assert corpus.count(" ".join(phrase)) == counts[phrase], phrase
    for typed in drawn(seed + 50)[:10]:
        typed = [*typed, "zz", *typed[::-1]]
        runs = [(a, b) for a, b in product(range(20), repeat=2) if a < b <= len(typed)]
        runs = [(a, b) for a, b in runs if counts[tuple(typed[a:b])]]
        longest = [(a, b) for a, b in runs if (a - 1, b) not in runs and (a, b + 1) not in runs]
        found = [(match.words, match.count) for match in corpus.longest_matches(" ".join(typed))]
        assert found == [(tuple(typed[a:b]), counts[tuple(typed[a:b])]) for a, b in longest]


STORY = """The old dog found a Rat-Hole by the gate and sat down beside it to wait, for
he had nothing else to do that day. “Don’t!” said Mr. Holmes, who had seen the
rat go in. Who is there? Nobody knew, and 2*3 is a|b, or so the children said
when they came home from school that afternoon and found him still sitting there.
"""


@pytest.fixture
def story(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "story.txt").write_text(STORY, "utf-8")
    return Corpus.read("story.txt")


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("rat-hole", [(1, "Rat-Hole")]),
        ("*-hole", [(1, "Rat-Hole")]),
        ("don't", [(2, "Don’t")]),
        ("*n’t", [(2, "Don’t")]),
        ("Mr. Holmes", [(2, "Mr. Holmes")]),
        ("the rat", [(2, "the rat")]),
        ("rat|rat-hole|mr.", [(1, "Rat-Hole"), (2, "Mr."), (3, "rat")]),
        ("there ?", [(3, "there?")]),
        (r"there\?", [(3, "there?")]),
        ("ther?", [(3, "there"), (4, "there")]),
        (r"2\*3", [(3, "2*3")]),
        (r"a\|b", [(3, "a|b")]),
        ("in. Who", []),
        ("in. </s> Who", [(3, "in. Who")]),
        ("in. </s> <s> Who", [(3, "in. Who")]),
        ("<s>|, who", [(2, ", who"), (3, "Who")]),
        ("there * </s>", [(3, "there?"), (4, "there.")]),
    ],
)
def test_patterns_work_as_typed(story, pattern, expected):
    assert [(hit.line, hit.match) for hit in story.find(pattern)] == expected
    assert story.count(pattern) == len(expected)


def test_a_hit_has_its_spelling_and_its_neighbouring_lines(story):
    hits = story.find("rat")
    assert hits.hit(1, 3) == Hit("story.txt", 3, "had seen the ", "rat", " go in. Who")
    assert hits.hit(0, 1) == Hit("story.txt", 1, "a ", "Rat", "-Hole")
    assert hits.hit(0, 0) == Hit("story.txt", 1, "", "Rat", "")
    assert hits[:1] == [hits[0]] == [hits[-2]]
    assert hits[0].left == "The old dog found a "


def test_context_stays_in_its_line_and_an_excerpt_in_its_document():
    hits = Corpus(["one two", "zero\nnaïve three\nfour", "five"]).find("three")
    assert list(hits) == [Hit("", 2, "naïve ", "three", "")]
    assert hits.hit(0, context=10**20) == hits[0]
    assert hits.documents.excerpt(hits.span(0), 99)[2:] == ("zero\nnaïve ", "three", "\nfour")
    assert hits.documents.excerpt(hits.span(0), 4)[2:] == ("ïve ", "three", "\nfou")


def test_markers_alone_have_no_width():
    corpus = Corpus(["a b", "c"])
    assert [hit[1:] for hit in corpus.find("<s>")] == [(1, "", "", "a b"), (2, "", "", "c")]
    assert [hit[1:] for hit in corpus.find("</s>")] == [(1, "a b", "", ""), (2, "c", "", "")]


def test_fillers_of_several_tokens(story):
    hits = story.find("a|the rat|rat-hole *")
    assert dict(hits.fillers(1)) == {("rat",): 1, ("rat", "-", "hole"): 1}
    assert list(hits.fillers(2)) == [Form(("by",), 1), Form(("go",), 1)]


def test_wildcards_can_pass_over_punctuation(story):
    assert [hit.match for hit in story.find("there *")] == ["there?", "there."]
    assert not story.find("there *", punctuation=False)
    assert len(story.find("there ?", punctuation=False)) == 1


def test_any_text_can_be_escaped(story):
    for line in ("2*3 is a|b", "is there?", "there ?"):
        assert story.count(escaped(line)) == 1
    odd = Corpus([["a\\*", "\\", "?", "??", "|"], ["ab", "x", "y", "zz", "w"]])
    assert [odd.count(escaped(word)) for word in ("a\\*", "\\", "?", "??", "|")] == [1] * 5


def test_the_longest_match_is_given_as_typed(story):
    match = story.longest_match("Then I  HAD seen the rat, sat down.")
    assert match == ("HAD seen the rat", 8, 24, ("had", "seen", "the", "rat"), 1)
    assert story.longest_match("zebras </s>") is None


def test_characters_as_tokens():
    corpus = Corpus(["The cat cut a c t", "cart"], tokens="chars")
    assert [hit.match for hit in corpus.find("c?t")] == ["cat", "cut"]
    assert [hit.match for hit in corpus.find("<s> the|a cat|cart")] == ["The cat"]
    assert (corpus.count("t c"), corpus.count("ca")) == (1, 2)
    with pytest.raises(InputError, match="without bound"):
        corpus.find("c*t")


def test_the_words_that_a_model_hides_are_still_found():
    model = smoothlab.train(["a a rare a", "a odd"], unk="min-count:2")
    assert (model.corpus.count("a rare"), model.corpus.count("<unk>")) == (1, 0)
    hits = model.corpus.find("a <unk>", known=model.vocabulary)
    assert [hit.match for hit in hits] == ["a rare", "a odd"]


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        (" ", "no words"),
        ("cat | dog", "each side"),
        ("cat|", "each side"),
        ("a|b-c " * 7, "over 64 ways"),
        (" ".join(f"*{n}" for n in range(33)), "over 32"),
    ],
)
def test_patterns_that_are_refused(story, pattern, message):
    for search in (story.find, story.count):
        with pytest.raises(InputError, match=message):
            search(pattern)


def test_many_wildcards_in_a_long_word_do_not_backtrack():
    assert Corpus(["a" * 5000, "a" * 60 + "b"]).count("*a" * 50 + "*b") == 1


def test_the_first_hits_come_before_the_whole_text_is_searched():
    hits, stages = Corpus(["a b c d"] * 60_000).find("* *"), []
    with smoothlab.reporting(lambda _, done: stages.append(done)):
        assert [hit.match for hit in hits[:2]] == ["a b", "b c"]
        assert max(stages) < 0.01
        assert len(hits) == 180_000
        assert max(stages) > 0.5


def test_a_model_without_its_text_says_what_it_needs(tmp_path):
    model = smoothlab.load("coding")
    model.save(tmp_path / "bare.smoothlab")
    model.save(tmp_path / "full.smoothlab", with_text=True)
    bare, full = (Corpus.read(tmp_path / f"{name}.smoothlab") for name in ("bare", "full"))
    for search in (bare.find, bare.count, bare.longest_match):
        with pytest.raises(smoothlab.SettingError, match="--with-text"):
            search("like")
    assert list(full.find("like*")) == list(model.corpus.find("like*"))
    assert full.count("coding") == 2


@pytest.mark.parametrize("book", ["alice.txt", "sherlock.txt"])
def test_the_books_against_regular_expressions(outside, book):
    """Patterns of words alone, which no sentence's end can part unless a line ends there."""
    path = outside / "books" / book
    raw, corpus, random = path.read_text("utf-8-sig"), Corpus.read(path), Random(book)
    inside = r"(?:\w|(?<=\w)['’](?=\w)|(?<=\d)[.,](?=\d))"
    pairs = re.findall(r"(?<= )([a-z]{3,}) ([a-z]{3,})(?= )", raw)
    for first, second in random.sample(pairs, 25):
        changes = [first[:3] + "*", "*" + first[-3:], f"{first[0]}?{first[2:]}", f"{first}|my", "*"]
        pattern = f"{random.choice([first, *changes])} {second}"
        words = [
            f"(?:{word.replace('*', inside + '*').replace('?', inside, word.count('?'))})"
            if "*" not in word
            else f"(?=\\w){word.replace('*', inside + '*')}"
            for word in pattern.split()
        ]
        expression = (
            rf"(?<!\w)(?<!\w['’])(?<!\d[.,](?=\d))(?=({words[0]}\s+{words[1]})(?!{inside}))"
        )
        places = [
            (raw.count("\n", 0, found.start()) + 1, found[1])
            for found in re.finditer(expression, raw, re.IGNORECASE)
        ]
        found = Counter((hit.line, hit.match) for hit in corpus.find(pattern, punctuation=False))
        certain = Counter(place for place in places if "\n" not in place[1])
        possible = Counter((n, " ".join(text.split())) for n, text in places if "\n\n" not in text)
        assert certain <= found <= possible, pattern
        assert (possible - found).total() <= 0.01 * possible.total(), pattern


@pytest.mark.parametrize("tokens", ["words", "whitespace", "chars"])
def test_hits_in_a_line_as_long_as_a_book(tokens):
    random = Random(tokens)
    words = ["Naïve", "don’t", "…", "<s>", "Q", "stop.", "İyi", "中文。", "rat-hole", " ", "</s>"]
    line = " ".join(random.choices(words, k=3000)) + " </s>" * 200
    corpus = Corpus(["first", line], tokens=tokens, keep_case=True)
    hits, places = corpus.find("Q"), [found.start() for found in re.finditer("Q", line)]
    assert [corpus.documents.locate(hits.span(at)[0]).start for at in range(len(hits))] == places
    around = [corpus.documents.excerpt(hits.span(at), 9)[2:] for at in range(len(hits))]
    assert around == [(line[max(0, at - 9) : at], "Q", line[at + 1 : at + 10]) for at in places]
    assert {(hit.line, hit.match) for hit in corpus.find("</s>")} == {(1, ""), (2, "")}


def test_tokens_from_a_function():
    corpus = Corpus(["Look, it looked odd"], tokens=lambda text: re.findall("[A-Za-z]+", text))
    assert [hit.match for hit in corpus.find("?ook*")] == ["Look", "looked"]
    assert corpus.count("Look, it") == 1


@pytest.mark.parametrize("family", FAMILIES)
def test_subwords(tmp_path, family):
    corpus = Corpus(["cat sat", "the cat sat", "the cats"], tokens=tiny_tokeniser(tmp_path, family))
    found = [(hit.line, hit.left, hit.match) for hit in corpus.find("cat sat")]
    assert found == [(1, "", "cat sat"), (2, "the ", "cat sat")]
    assert [hit.line for hit in corpus.find("sat")] == [1, 2]
    tokens = corpus.tokeniser.split("the cats")
    assert corpus.count("the cats") == corpus.count(pattern_of(tokens, corpus.tokeniser)) == 1
    assert str(corpus.find(pattern_of(tokens, corpus.tokeniser)).pattern) == " ".join(tokens)
    with pytest.raises(InputError, match="--tokens words"):
        corpus.find("ca*")


@pytest.mark.parametrize("tokens", ["words", "whitespace", "chars"])
@pytest.mark.parametrize("markers", ["both", "end", "none"])
@pytest.mark.parametrize("unk", ["open", "top:4"])
def test_an_ngram_has_as_many_hits_as_its_count(tokens, markers, unk):
    """The Corpus pane takes the number of its rows from the counts."""
    lines = [" ".join(words) for words in drawn(1)] + ["a * b ? a|b", "a <unk> \\ b"]
    model = smoothlab.train(Corpus(lines, tokens=tokens), order=3, markers=markers, unk=unk)
    counts, words = model.counts, model.vocabulary.words
    for context in (each for line in lines[-12:] for each in model.explain(line).contexts):
        for ids in (context.ids, context.ids[:-1], context.ids[1:]):
            if ids and (count := counts.count[counts.node(ids)]):
                pattern = pattern_of([words[id] for id in ids], model.tokeniser)
                assert len(model.corpus.find(pattern, known=model.vocabulary)) == count, pattern


@pytest.mark.parametrize("word", [-1, 2])
def test_fillers_of_a_word_that_the_pattern_lacks_are_refused(word):
    with pytest.raises(smoothlab.SettingError, match="Give 0 to 1"):
        Corpus(["a b"]).find("a *").fillers(word)
