"""The first line of an ARPA or counts file, which records how its model reads text.

It starts with ##, which other toolkits skip, and goes on with the options of the command line.
"""

from dataclasses import replace
from typing import NamedTuple

from smoothlab.errors import InputError, SettingError
from smoothlab.files.kinds import CONVENTIONS_LINE
from smoothlab.files.sources import InputFile
from smoothlab.text.inputs import Files
from smoothlab.text.tokeniser import Tokeniser, TokenRule
from smoothlab.text.unknowns import parse_unk


class Conventions(NamedTuple):
    tokeniser: Tokeniser = Tokeniser("whitespace")
    unk: str = "open"  # What has been applied already.
    vocabulary_size: int | None = None

    @property
    def are_usual(self) -> bool:
        """Whether they are those of a file without the line."""
        is_plain = self.tokeniser.kind == "whitespace" and not self.tokeniser.finds_sentences
        return is_plain and self.unk == "open" and self.vocabulary_size is None

    def line(self) -> bytes:
        words = [CONVENTIONS_LINE, *self.tokeniser.options]
        if self.unk != "open":
            words += ["--unk", self.unk]
        if self.vocabulary_size:
            words += ["--vocabulary-size", str(self.vocabulary_size)]
        return f"{' '.join(words)}\n".encode()


def read_conventions(file: InputFile, encoding: str | None) -> Conventions | None:
    line = file.sample(encoding).partition("\n")[0].rstrip(" \t,;")
    if not line.startswith(f"{CONVENTIONS_LINE} --"):
        return None
    given = (option.strip().partition(" ") for option in line.split(" --")[1:])
    options = {name: value for name, _, value in given}
    try:
        tokeniser = Tokeniser(options.pop("tokens", "whitespace"), "keep-case" in options)
        tokeniser = replace(tokeniser, sentences=options.pop("sentences", "auto"))
        parse_unk(unk := options.pop("unk", "open"))
        size = int(options.pop("vocabulary-size", 0)) or None
        if unknown := options.keys() - {"keep-case"}:
            raise SettingError(f"Unknown option --{min(unknown)}.")
    except ValueError as error:
        raise InputError(
            f"{file}, line 1, has conventions that this smoothlab lacks. {error} "
            "Upgrade smoothlab, or correct the line."
        ) from None
    return Conventions(tokeniser, unk, size)


def tokeniser_for(
    files: Files, recorded: Conventions | None, tokens: TokenRule | None, keep_case: bool | None
) -> Tokeniser:
    """The files' own, under the options that were given. A note says if its tokens are others."""
    own = (recorded or Conventions()).tokeniser
    tokeniser = files.rule(own.changed(tokens, keep_case))
    if recorded and (tokens or keep_case) and own.token_options != tokeniser.token_options:
        made_with = " ".join(own.token_options)
        files.note(f"{files.name} was made with {made_with}, so other tokens may be unknown.")
    return tokeniser
