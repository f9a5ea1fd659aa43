"""A matrix of counts as a source, in the shapes that books print and spreadsheets save."""

import pytest

import smoothlab
from smoothlab import InputError

BIGRAMS = {"a a": 1, "a b": 4, "b a": 2, "b c": 3, "c a": 5, "c b": 1}
SHAPES = {
    "commas": ",a,b,c\na,1,4,0\nb,2,0,3\nc,5,1,0\n",
    "excel": "\ufeff;a;b;c\r\na;1;4;0\r\nb;2;0;3\r\nc;5;1;0\r\n;;;\r\n",
    "tabs and gaps": "\ta\tb\tc\na\t1\t4\t\nb\t2\t\t3\nc\t5\t1\t\n",
    "typed": "   a  b  c\na  1  4  -\nb  2  -  3\nc  5  1  -\n",
    "quoted by R": '"","a","b","c"\n"a",1,4,0\n"b",2,0,3\n"c",5,1,0\n',
    "no corner": "a,b,c\na,1,4,0\nb,2,0,3\nc,5,1,0\n",
    "named corner": "first word,a,b,c\na,1,4,0\nb,2,0,3\nc,5,1,0\n",
    "title and margin": "Bigram counts,,,,\n,,,,\n,,a,b,c\n,a,1,4,0\n,b,2,0,3\n,c,5,1,0\n",
    "markdown": "|   | a | b | c |\n|---|--:|--:|--:|\n| a | 1 | 4 | 0 |\n| b | 2 | 0 | 3 |\n"
    "| c | 5 | 1 | 0 |\n",
    "row totals": ",a,b,c,Total\na,1,4,0,5\nb,2,0,3,5\nc,5,1,0,6\n",
    "column totals": ",a,b,c\na,1,4,0\nb,2,0,3\nc,5,1,0\nsum,8,5,3\n",
    "pandas": "w,a,b,c,All\na,1,4,0,5\nb,2,0,3,5\nc,5,1,0,6\nAll,8,5,3,16\n",
    "pivot": "Row Labels,a,b,c,Grand Total\na,1,4,,5\nb,2,,3,5\nc,5,1,,6\nGrand Total,8,5,3,16\n",
    "empty corner of totals": ",a,b,c,Σ\na,1,4,0,5\nb,2,0,3,5\nc,5,1,0,6\nΣ,8,5,3,\n",
}


@pytest.fixture
def load(tmp_path):
    def loaded(text, name="matrix.counts", **options):
        (tmp_path / name).write_bytes(text.encode())
        return smoothlab.load(tmp_path / name, **options)

    return loaded


def listed(model):
    found = smoothlab.exploration.commonest(model, model.order, None)
    return {" ".join(ngram.words): ngram.count for ngram in found}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_the_same_counts(load, shape):
    model = load(SHAPES[shape], "matrix.csv", kind="counts", method="mle")
    assert listed(model) == BIGRAMS and model.vocabulary.types == 3
    assert model.next_words("a", 1)[0] == ("b", pytest.approx(4 / 5))


@pytest.mark.parametrize(
    "text",
    [
        ",a,b,total\na,1,4,50\nb,2,0,20\n",
        ",a,b\na,1,4\nb,2,0\nunigram,50,20\n",
    ],
)
def test_totals_above_the_sums_are_an_excerpts_real_counts(load, text):
    model = load(text, method="laplace", vocabulary_size=100)
    assert model.next_words("a", 1)[0] == ("b", pytest.approx((4 + 1) / (50 + 100)))


def test_markers_longer_histories_and_words_that_look_like_totals(load):
    assert listed(load(",<s>,a,</s>\n<s>,0,2,0\na,0,1,2\n</s>,0,0,0\n")) == {
        "<s> a": 2,
        "a a": 1,
        "a </s>": 2,
    }
    assert listed(load("history\\word,x,y\na b,3,1\n")) == {"a b x": 3, "a b y": 1}
    assert listed(load(",we,all\nwe,2,7\nall,3,0\n")) == {"we we": 2, "we all": 7, "all we": 3}
    assert listed(load("w,the,account\nthe,0,7\naccount,0,0\n")) == {"the account": 7}
    assert listed(load(",1,2\n1,5,6\n2,7,0\n")) == {"1 1": 5, "1 2": 6, "2 1": 7}


def test_a_word_with_only_zeros_is_in_the_vocabulary(load):
    assert load(",a,b,z\na,1,4,0\nb,2,0,0\nz,0,0,0\n").vocabulary.types == 3


@pytest.mark.parametrize(
    "text",
    [
        "word,count,rank\ncount,3,1\nrank,2,2\n",
        "word,n,share\ncount,3,60\nrank,2,40\n",
    ],
)
def test_a_list_with_a_column_of_counts_is_not_a_matrix(load, text):
    assert listed(load(text)) == {"count": 3, "rank": 2}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("word,cat,dog,total\nthe,3,1,4\nmy,1,1,2\n", r"could be a matrix.*history\\word.*'count'"),
        (",count,rank\ncount,3,1\nrank,2,2\n", "could be a matrix"),
        (",emma,ulysses\nthe,3,1\nmy,1,1\n", "could be a matrix"),
        (",a,b\na,0.5,0.5\nb,1,0\n", "line 2, has '0.5' in a matrix"),
        (",a,b,c\na,1,4,0\nb,2,0\nc,5,1,0\n", "line 3, is not a row of the matrix"),
        (",a,b,Total\na,1,4,3\nb,2,0,2\n", "gives 3 as the 'Total' of 'a'.*add up to 5"),
        (",<s>,a\na,2,1\n</s>,0,2\n", "transpose"),
    ],
)
def test_what_is_unclear_or_wrong_is_refused(load, text, message):
    with pytest.raises(InputError, match=message):
        load(text)


def test_a_matrix_in_a_csv_file_is_not_read_as_text(load):
    with pytest.raises(InputError, match="--kind counts"):
        load(SHAPES["commas"], "matrix.csv")
