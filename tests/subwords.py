"""Tiny Hugging Face tokenisers, of the three common families, written out by hand."""

import json
import string

import pytest

_MERGES = [("a", "t"), ("c", "at"), ("Ġ", "cat"), ("h", "e"), ("t", "he")]


def _numbered(tokens):
    return {token: id for id, token in enumerate(tokens)}


def _bytes():
    """A byte-level BPE, as GPT-2's is, with five merges."""
    signs = [*map(chr, range(33, 127)), *map(chr, range(161, 173)), *map(chr, range(174, 324))]
    vocabulary = _numbered([*signs, *map("".join, _MERGES)])
    bytewise = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True}
    model = {"type": "BPE", "vocab": vocabulary, "merges": list(map(" ".join, _MERGES))}
    return {"model": model, "pre_tokenizer": bytewise, "decoder": bytewise}


def _pieces():
    """As BERT's: no case or accents, and [UNK] for a word that it can't spell."""
    letters = string.ascii_lowercase
    tokens = ["[UNK]", "cat", "the", *letters, *string.punctuation, *(f"##{a}" for a in letters)]
    flags = dict.fromkeys(["clean_text", "handle_chinese_chars", "lowercase"], True)
    model = {"type": "WordPiece", "vocab": _numbered(tokens), "unk_token": "[UNK]"}
    return {
        "model": model | {"continuing_subword_prefix": "##", "max_input_chars_per_word": 100},
        "normalizer": {"type": "BertNormalizer", "strip_accents": None, **flags},
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "decoder": {"type": "WordPiece", "prefix": "##", "cleanup": True},
    }


def _unigrams():
    """As T5's, with a sign before each word."""
    tokens = ["<unk>", "▁", "▁the", "▁cat", *string.ascii_letters, *string.punctuation]
    space = {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always", "split": True}
    model = {"type": "Unigram", "unk_id": 0, "vocab": [[token, -1.0] for token in tokens]}
    return {"model": model, "pre_tokenizer": space, "decoder": space}


FAMILIES = {"bytes": _bytes, "pieces": _pieces, "unigrams": _unigrams}


def tiny_tokeniser(folder, family="bytes"):
    """What to give as `tokens`."""
    pytest.importorskip("tokenizers")
    definition = {"version": "1.0", "added_tokens": [], **FAMILIES[family]()}
    (path := folder / "tokenizer.json").write_text(json.dumps(definition))
    return f"hf:{path}"
