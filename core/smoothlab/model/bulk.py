"""Scoring many texts, a block at a time and on every core."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from operator import call

import numpy as np

from smoothlab.errors import SettingError
from smoothlab.files.groups import whole_groups
from smoothlab.files.sources import BLOCK_CHARACTERS
from smoothlab.files.tables import Records
from smoothlab.model import running_text
from smoothlab.model.perplexity import Perplexity
from smoothlab.model.score import Scorer
from smoothlab.model.scores import Batch, Scores, documents_in, results_in
from smoothlab.support.threads import in_threads
from smoothlab.text.blocks import Block, record_blocks
from smoothlab.text.inputs import Files, Sentences, blocks_of
from smoothlab.text.reader import Reader
from smoothlab.text.sizes import total_size

_CHARACTERS_PER_TOKEN = 6


class Bulk:
    def __init__(self, scorer: Scorer, reader: Reader, fragment: bool) -> None:
        self._scorer, self._reader, self._fragment = scorer, reader, fragment
        self._predictor = predictor = scorer.predictor
        self._score = predictor.score_fragments if fragment else predictor.score

    def many(self, sentences: Sentences) -> Scores:
        return self._scores(list(self._batches(sentences)))

    def stream(self, sentences: Sentences) -> Iterator[Scores]:
        return (self._scores([batch]) for batch in self._batches(sentences))

    def grouped(self, sentences: Sentences, groups: Iterable[Hashable]) -> Scores:
        if isinstance(sentences, Files | str):
            raise SettingError("`groups` goes with a list of texts. For files, use score_records.")
        texts = list(sentences)
        blocks = record_blocks("", texts, range(1, len(texts) + 1), self._reader.tokeniser)
        return self._running(list(blocks) if texts else [], groups)

    def records(self, files: Files, group: Sequence[str]) -> Iterator[tuple[Records, Scores]]:
        if set(files.kinds) != {"table"}:
            raise SettingError(
                f"{files.name} is not a table with records. Name its `column`, or use score_stream."
            )
        rule = files.rule(self._reader.tokeniser)
        self._expect(files)

        def parts() -> Iterator[tuple[str, Records, Sequence[Hashable]]]:
            for file in files.files:
                read = files.records(file)
                found = whole_groups(read, group, file) if group else ((r, ()) for r in read)
                for records, groups in found:
                    self._predictor.expect(0)
                    yield str(file), records, groups

        def scored(part: tuple[str, Records, Sequence[Hashable]]) -> tuple[Records, Scores]:
            name, records, groups = part
            blocks = list(record_blocks(name, records.texts, records.lines, rule))
            if groups:
                return records, self._running(blocks, groups)
            return records, self._scores(list(map(self._batch, blocks)))

        return (map if files.is_live else in_threads)(scored, parts())

    def perplexity(self, sentences: Sentences) -> Perplexity:
        remembers = self._predictor.remembers
        scores_end = self._scorer.scores_end and not self._fragment

        def measure(block: Block) -> Perplexity:
            encoded = self._reader.encoder.encode(block)
            if not len(encoded.ids):
                return Perplexity()
            log10, _ = self._score(encoded.ids, encoded.document_starts if remembers else None)
            return Perplexity.of(encoded.ids, log10, scores_end, total_size(block, encoded.utf8))

        return Perplexity.total(in_threads(measure, self._blocks(sentences, whole=remembers)))

    def _scores(self, batches: Sequence[Batch]) -> Scores:
        return Scores(self._scorer, batches, self._fragment)

    def _running(self, blocks: list[Block], groups: Iterable[Hashable]) -> Scores:
        return self._scores(running_text.scored(self._scorer, self._batch, blocks, groups))

    def _expect(self, files: Files) -> None:
        self._reader.expect(size := files.size)
        self._predictor.foresee(size // _CHARACTERS_PER_TOKEN)
        if size > BLOCK_CHARACTERS and self._predictor.is_tabled:
            # Blocks would wait for the words to be hashed, and then for a saved table's check.
            find, table = self._reader.vocabulary.find, self._predictor.table
            list(in_threads(call, [lambda: find(b""), lambda: table.for_kernels]))

    def _blocks(self, sentences: Sentences, whole: bool = False) -> Iterator[Block]:
        if isinstance(sentences, Files):
            self._expect(sentences)
        for block in blocks_of(sentences, self._reader.tokeniser, whole, self._predictor.is_tabled):
            # Here, since this thread has the progress bar.
            self._predictor.expect(len(block.text) // _CHARACTERS_PER_TOKEN)
            yield block

    def _batches(self, sentences: Sentences) -> Iterator[Batch]:
        # A pipe's lines are answered as they come, with no reading ahead.
        is_live = isinstance(sentences, Files) and sentences.is_live
        line = 1
        for batch in (map if is_live else in_threads)(self._batch, self._blocks(sentences)):
            line = line if batch.block.continues else 1
            yield batch._replace(first_line=line)
            line += len(batch.ends)

    def _batch(self, block: Block) -> Batch:
        ids, ends = results_in(self._reader.encoder.encode(block))
        if not len(ids):
            return Batch(block, ids, ends, np.zeros(0), np.zeros(0, np.int8))
        documents = documents_in(ids, ends) if self._predictor.remembers else None
        return Batch(block, ids, ends, *self._score(ids, documents), documents)
