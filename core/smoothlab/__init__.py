"""N-gram language models and their smoothing: exact on three sentences, fast on millions."""

from smoothlab.corpus import Corpus
from smoothlab.errors import InputError, OutputError, SettingError, SmoothlabError
from smoothlab.evaluation import Perplexity
from smoothlab.explanation.sentence import Explanation
from smoothlab.generation import Candidate
from smoothlab.loading import load
from smoothlab.methods.registry import all_methods
from smoothlab.mixing import Mixture, mix
from smoothlab.model import Model
from smoothlab.progress import reporting
from smoothlab.scores import Score, Scores, TokenScore
from smoothlab.settings import Settings
from smoothlab.text.passages import Files
from smoothlab.training import Tuning, train, tune

__all__ = [
    "Candidate",
    "Corpus",
    "Explanation",
    "Files",
    "InputError",
    "Mixture",
    "Model",
    "OutputError",
    "Perplexity",
    "Score",
    "Scores",
    "SettingError",
    "Settings",
    "SmoothlabError",
    "TokenScore",
    "Tuning",
    "all_methods",
    "load",
    "mix",
    "reporting",
    "train",
    "tune",
]
