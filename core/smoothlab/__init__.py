"""N-gram language models and their smoothing: exact on three sentences, fast on millions."""

from smoothlab.corpus import Corpus
from smoothlab.counts.counts import Counts
from smoothlab.counts.trie import MARKERS, Trie
from smoothlab.errors import InputError, OutputError, SettingError, SmoothlabError, one_of
from smoothlab.files.atomic import check_output, writing
from smoothlab.files.kinds import KINDS, MODEL_KINDS
from smoothlab.files.sources import BLOCK_CHARACTERS, InputFile, Source, input_files, plain_suffix
from smoothlab.files.tables import Records
from smoothlab.loading import load
from smoothlab.methods.method import Method
from smoothlab.methods.own_file import chosen_method, sums_to_one
from smoothlab.methods.parameters import Value, written
from smoothlab.methods.registry import DEFAULT_METHOD, all_methods, family_of, method_named
from smoothlab.methods.turing_estimate import fit_line
from smoothlab.model.generation import Candidate
from smoothlab.model.model import Model
from smoothlab.model.perplexity import Perplexity
from smoothlab.model.score import READABLE_DIGITS, Score, TokenScore, bits_of
from smoothlab.model.scores import Scores
from smoothlab.model.settings import IMPORTED, Settings
from smoothlab.model.tuned_on import TunedOn, fingerprint, repeated_share
from smoothlab.model.words import WordScores
from smoothlab.support.arrays import Array, Floats, Ints
from smoothlab.support.limits import MAX_ORDER, MAX_TYPED_CHARACTERS
from smoothlab.support.progress import report, reporting
from smoothlab.text.documents import Document
from smoothlab.text.inputs import Files, Sentences
from smoothlab.text.stream import Text
from smoothlab.text.tokeniser import SENTENCE_MODES, TOKEN_KINDS, Tokeniser
from smoothlab.text.vocabulary import ABSENT, END, FIRST_WORD, UNKNOWN
from smoothlab.training import Tuning, share_of, train, tune
lazy from smoothlab.classifying import Classifier, Verdict, classify
lazy from smoothlab.mixing import Mixture, mix
lazy from smoothlab.model.explained import ExplainedScore as Explanation
lazy from smoothlab.model.saving import SaveOptions, check_save
lazy from smoothlab.model.shared_vocabulary import SharedVocabulary
lazy from smoothlab.search.hits import Hit, Hits
lazy from smoothlab.search.phrases import Match
lazy from smoothlab.surprise import Surprise, surprises

# fmt: off
__all__ = [  # noqa: RUF022 (in groups)
    "load", "train", "tune", "mix", "all_methods", "reporting",
    "Corpus", "Document", "Files", "Model", "Settings", "Mixture", "Tuning",
    "Candidate", "Explanation", "Perplexity", "Score", "Scores", "TokenScore", "WordScores",
    "classify", "Classifier", "Verdict", "surprises", "Surprise",
    "Hit", "Hits", "Match",
    "SmoothlabError", "InputError", "OutputError", "SettingError",
    # For a front end: what an option may be,
    "DEFAULT_METHOD", "IMPORTED", "MARKERS", "MAX_ORDER", "MAX_TYPED_CHARACTERS", "SENTENCE_MODES",
    "KINDS", "MODEL_KINDS", "TOKEN_KINDS",
    "Method", "Value", "family_of", "method_named", "one_of", "share_of", "written",
    "chosen_method", "sums_to_one",
    # files,
    "BLOCK_CHARACTERS", "InputFile", "Records", "Sentences", "Source", "input_files",
    "SaveOptions", "check_output", "check_save", "plain_suffix", "writing",
    # and what results are made of.
    "ABSENT", "END", "FIRST_WORD", "UNKNOWN", "bits_of", "READABLE_DIGITS",
    "Array", "Floats", "Ints", "Counts", "SharedVocabulary", "Text", "Tokeniser",
    "Trie", "TunedOn", "fingerprint", "fit_line", "repeated_share", "report",
]
# fmt: on
