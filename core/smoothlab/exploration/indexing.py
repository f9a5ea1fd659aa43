"""Getting a corpus ready to be searched."""

from smoothlab.corpus import Corpus


def index(corpus: Corpus) -> None:
    """Do now what a first search would wait for."""
    hits = corpus.find("<s>", punctuation=False)
    hits.documents.prepare()
    _ = hits[0], hits.text.boundaries, hits.documents.highest_line
