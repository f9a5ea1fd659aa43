"""N-gram language models and their smoothing: exact on three sentences, fast on millions."""

from smoothlab.corpus import Corpus
from smoothlab.errors import InputError, OutputError, SettingError, SmoothlabError
from smoothlab.explanation.sentence import Explanation
from smoothlab.loading import load
from smoothlab.methods.registry import all_methods
from smoothlab.mixing import Mixture, mix
from smoothlab.model.generation import Candidate
from smoothlab.model.model import Model
from smoothlab.model.perplexity import Perplexity
from smoothlab.model.scores import Score, Scores, TokenScore
from smoothlab.model.settings import Settings
from smoothlab.support.progress import reporting
from smoothlab.text.inputs import Files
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
