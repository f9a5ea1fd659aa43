"""The built-in corpora and lessons."""

from pathlib import Path
lazy from pydoc_data.topics import topics

FOLDER = Path(__file__).parent
DEFAULT_CORPUS = "town"
CORPORA = {
    "town": "everyday sentences about a small town (model-written)",
    "coding": "the three sentences of a classic exercise",
    "python-docs": "the help topics of the Python that is running",
}


def corpus_text(name: str) -> str:
    if name == "python-docs":
        return "\n\n".join(topics.values())
    return (FOLDER / "corpora" / f"{name}.txt").read_text("utf-8")
