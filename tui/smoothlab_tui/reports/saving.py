"""What a file that was just written leaves out."""

from smoothlab import Model, plain_suffix


def left_out(model: Model, path: str, with_text: bool) -> list[str]:
    if with_text or model.corpus.text is None or plain_suffix(path) != ".smoothlab":
        return []
    parts = ["the text"]
    if model.vocabulary is not model.corpus.text.vocabulary:
        parts.append("the words that became <unk>")
    if model.settings.prune:
        parts.append("the pruned n-grams")
    return [f"It leaves out {' and '.join(parts)}; --with-text keeps everything."]
