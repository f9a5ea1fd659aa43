"""Each method and term, in two plain sentences."""

from smoothlab import all_methods, one_of
from smoothlab.output import Column, Table
from smoothlab_tui.reports.report import Report

TERMS = {
    "backoff": "Falling back on a shorter history when the longer n-gram was never seen. "
    "It uses what discounting took from the seen words.",
    "backoff weight": "The share of a history's probability that is left to the shorter history. "
    "It is large where the longer one has little evidence.",
    "bits": "How surprising a word is: minus log2 of its probability. "
    "A chance of 1/2 is 1 bit and 1/8 is 3, and a sentence's bits are its words' added up.",
    "class": "A group of words that have like neighbours, such as the days of the week. "
    "What is seen of one of them then says something of the others.",
    "collocate": "A word that is near another more often than chance would put it there. "
    "Log-likelihood, t-score, MI and logDice each measure that, and higher is stronger.",
    "concordance": "Every place where a word or phrase occurs, each in its surrounding text. "
    "Sorted by the words to the left or right, it shows how the phrase is used.",
    "continuation": "A word's continuation count is how many different words it has followed. "
    "Kneser-Ney uses it to judge how likely the word is in a new place.",
    "corpus": "The text that the model learns from, by counting. "
    "All that the model knows comes from it.",
    "count": "How many times a word or an n-gram occurs in the corpus. "
    "c(the bus) is the count of “the bus”.",
    "discount": "The amount taken off the count of something that was seen. "
    "What is taken goes to words that were not seen there.",
    "DP": "How unevenly a word is spread over the documents, from 0 to nearly 1. "
    "At 0, each document has hits in proportion to its size.",
    "entropy": "The surprise, in bits, that the model expects of the next word. "
    "It is low where one word is nearly certain, and high where many could come.",
    "held-out": "Text that is kept out of the counts, to tune or test on. "
    "A model always looks too good on the text that it has counted.",
    "history": "The words just before a word, from which the model predicts it. "
    "In P(late | bus was), the history is “bus was”.",
    "keyword": "A word that is much commoner in one corpus than in another, for their sizes. "
    "Its log ratio is 1 if it is twice as common, and 2 if four times.",
    "log-likelihood": "How strong the evidence is that a count is not what chance would give. "
    "It grows with the amount of text, so it favours common words.",
    "logDice": "What share of two words' occurrences have them together, where 14 is all. "
    "Each point lower is half as much, whatever the size of the corpus.",
    "markers": "<s> stands before each sentence, and </s> after it. "
    "With them the model can learn how sentences start, and when they end.",
    "mass": "Probability, thought of as something to share out. "
    "Each history has a mass of 1, and smoothing moves some from seen words to unseen ones.",
    "memory": "What cache and ensemble keep of the document so far, whose words tend to recur. "
    "On the screen, each sentence that you enter joins it.",
    "MI": "Mutual information: log2 of how many times more often than chance two words meet. "
    "It favours rare words, so look at the count too.",
    "n-gram": "A run of n tokens: a unigram is one, a bigram two and a trigram three. "
    "The model is made of their counts.",
    "N_r": "How many different n-grams were each seen exactly r times. "
    "N_1 counts the singletons, from which Good-Turing judges how much is still unseen.",
    "order": "How many tokens the model's longest n-grams have. "
    "At order 3, it predicts each word from the two before it.",
    "parameter": "A number that sets how strongly a method smooths, such as k in add-k. "
    "You can set it by hand, or tune it.",
    "perplexity": "How unsure the model is, where 12 is like guessing among 12 equally likely "
    "words at each step. It is 2 to the power of the average bits, and lower is better.",
    "probability": "P(word | history) is the chance that this word comes next, from 0 to 1. "
    "A sentence's P is its words' multiplied together, so even a good one's is tiny.",
    "pruning": "Dropping rare or unhelpful n-grams, to make the model smaller. "
    "Shorter n-grams then answer for them.",
    "r*": "The count that Good-Turing puts in the place of a real count, r. "
    "In its raw form, r* = (r + 1) × N_(r+1) / N_r.",
    "reconstituted": "A reconstituted count is a smoothed probability times the history's count. "
    "Beside the real count, it shows how much smoothing has changed.",
    "score": "A figure that ranks words, but doesn't sum to 1 over the vocabulary. "
    "It is not a probability, so it has no perplexity.",
    "singleton": "A word or an n-gram that was seen exactly once. "
    "Where there are many, new text will bring many that were never seen.",
    "smoothing": "Moving some probability from what was seen to what was not. "
    "Without it, one unseen n-gram gives a whole sentence a probability of 0.",
    "t-score": "How far the count of two words together is above chance, in standard deviations. "
    "It favours pairs that are common.",
    "temperature": "How boldly words are drawn when text is generated. "
    "At 1 they follow the model, and below 1 the likely ones are favoured.",
    "token": "One word or punctuation mark, where it stands in a text. "
    "“the cat saw the dog” has five tokens, but only four types.",
    "tuning": "Choosing the parameters that give the lowest perplexity on held-out text. "
    "The defaults are only a fair guess.",
    "type": "A word counted once, however often it occurs. "
    "“the cat saw the dog” has four types, but five tokens.",
    "unknown": "A word that is not in the vocabulary at all. "
    "Every such word is scored as the one token <unk>.",
    "unseen": "An n-gram that is not in the corpus, though each of its words may be. "
    "Its count is 0, so only smoothing gives it a chance.",
    "V": "The size of the vocabulary: how many different tokens could come next. "
    "Here it counts </s> and <unk> but not <s>; books differ, and so do their answers.",
    "weight": "The share that one part has in a mixture, such as one order in interpolation. "
    "The weights of all the parts sum to 1.",
}
_ALSO_CALLED = {
    "bits": ("surprise", "surprisal"),
    "class": ("classes",),
    "collocate": ("collocation",),
    "continuation": ("a", "contexts"),
    "count": ("c", "seen"),
    "held-out": ("test",),
    "history": ("context",),
    "keyword": ("log ratio",),
    "laplace": ("add-one",),
    "markers": ("<s>", "</s>"),
    "n-gram": ("unigram", "bigram", "trigram"),
    "perplexity": ("ppl",),
    "probability": ("p",),
    "pruning": ("prune",),
    "tuning": ("tune", "tuned"),
    "unknown": ("<unk>", "unk", "oov"),
    "V": ("vocabulary",),
    "backoff weight": ("lambda", "λ"),
}


def entries() -> dict[str, str]:
    """The terms, and then the methods."""
    return TERMS | {name: method.about or method.summary for name, method in all_methods().items()}


def _plain(term: str) -> str:
    return term.lower().translate(str.maketrans("", "", " -_")).removesuffix("s")


def look_up(asked: str) -> tuple[str, str]:
    """The entry's own name and its text, however the term is spaced or capitalised."""
    found = entries()
    others = [(other, name) for name, names in _ALSO_CALLED.items() for other in names]
    others += [(method.title, name) for name, method in all_methods().items()]
    names = {_plain(other): name for other, name in [*others, *zip(found, found, strict=True)]}
    if name := dict(others).get(asked) or names.get(_plain(asked)):
        return name, found[name]
    for method in all_methods().values():
        for parameter in method.parameters:
            if parameter.name == asked:
                return asked, f"A parameter of {method.title}. It is {parameter.help}."
    return asked, found[one_of("term", asked, found)]


def glossary(asked: str = "") -> Report:
    terms, meanings = zip(*([look_up(asked)] if asked else entries().items()), strict=True)
    return Report("Glossary", Table(Column("term", "term", terms), Column("meaning", "", meanings)))
