"""One story's inverted index. It never changes, so it can be searched on any thread."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from bot.recall import terms, traits
from bot.recall.block import MESSAGE, Block, Field, Numbers, Postings, audience_key, postings_of
from bot.recall.documents import fingerprint, passage
from bot.story.entries import Audience

Mask = NDArray[np.bool_]
_DOCUMENT_BITS = np.uint64(0xFFFFFFFF)


@dataclass(frozen=True, eq=False)
class Index:
    """It covers every branch, so a rewind changes only `branch`."""

    documents: Numbers = field(default_factory=lambda: np.empty((len(Field), 0), np.int64))
    runs: tuple[Postings, ...] = ()  # Each is sorted, and far smaller than the one before.
    parents: Numbers = field(default_factory=lambda: np.empty(0, np.int64))  # By entry.
    branch: Mask = field(default_factory=lambda: np.empty(0, bool))  # By entry.
    speakers: Mapping[int, str] = field(default_factory=dict)
    audiences: Mapping[int, Audience] = field(default_factory=dict)
    edits: Mapping[int, str] = field(default_factory=dict)  # By identity.

    def __len__(self) -> int:
        return int(self.documents.shape[1])

    @property
    def bytes(self) -> int:
        return sum(array.nbytes for array in (self.documents, self.parents, *self.runs))

    @property
    def on_branch(self) -> Mask:
        """By document."""
        return self.branch.take(self.column(Field.SEQ))

    @property
    def standing(self) -> Mask:
        """The documents on the branch that have not been deleted."""
        return np.asarray(self.on_branch & (self.column(Field.DIGEST) != 0))

    def column(self, field: Field) -> Numbers:
        return self.documents[field, :]

    def messages(self) -> Numbers:
        """The documents that are the branch's messages, deleted ones too."""
        return np.flatnonzero(self.on_branch & (self.column(Field.KIND) == MESSAGE))

    def occurrences(self, wanted: Postings) -> tuple[Numbers, Numbers]:
        """For each time that a document has a term: its place in `wanted`, and the document."""
        lowest, parts, counts = wanted << np.uint64(32), [wanted[:0]], []
        for run in self.runs:
            starts, ends = run.searchsorted(lowest), run.searchsorted(lowest | _DOCUMENT_BITS)
            parts += map(run.__getitem__, map(slice, starts.tolist(), ends.tolist()))
            counts += (ends - starts).tolist()
        which = (np.arange(len(counts)) % len(wanted)).repeat(counts)
        return which, (np.concatenate(parts) & _DOCUMENT_BITS).view(np.int64)

    def with_blocks(self, blocks: Sequence[Block]) -> Self:
        if not blocks:
            return self
        links = np.concatenate([block.links for block in blocks])
        parents = np.full(links[-1, 0] + 1, -1)
        parents[: len(self.parents)], parents[links[:, 0]] = self.parents, links[:, 1]
        offsets = np.cumsum([len(self), *(b.documents.shape[1] for b in blocks)], dtype=np.uint64)
        postings = [block.postings + at for block, at in zip(blocks, offsets, strict=False)]
        speakers = {name for block in blocks for name in block.speakers}
        audiences = {audience for block in blocks for audience in block.audiences}
        grown = replace(
            self,
            documents=np.concatenate([self.documents, *(b.documents for b in blocks)], axis=1),
            runs=_with_run(self.runs, np.sort(np.concatenate(postings))),
            parents=parents,
            speakers={**self.speakers, **{fingerprint(name): name for name in speakers}},
            audiences={**self.audiences, **{audience_key(each): each for each in audiences}},
        )
        return grown._edited(len(self))  # An edited message may have been carried here.

    def seqs_of(self, identities: Sequence[int]) -> list[int]:
        """Gives the entries that these documents were read from."""
        found = np.isin(self.documents[Field.IDENTITY], identities)
        return [int(seq) for seq in self.documents[Field.SEQ, found]]

    def with_edits(self, edits: Mapping[int, str]) -> Self:
        return replace(self, edits=edits)._edited(0)

    def with_head(self, head: int | None) -> Self:
        """Walks back only as far as the branch that it had."""
        branch, walked = np.zeros(len(self.parents), bool), []
        seq = -1 if head is None or head >= len(branch) else head
        while seq >= 0 and not (seq < len(self.branch) and self.branch[seq]):
            walked.append(seq)
            seq = min(self.parents.item(seq), seq - 1)
        branch[: seq + 1], branch[walked] = self.branch[: seq + 1], True
        return replace(self, branch=branch)

    def _edited(self, first: int) -> Self:
        if not self.edits:
            return self
        changed = {}
        touched = np.isin(self.documents[Field.IDENTITY, first:], list(self.edits))
        for number in np.flatnonzero(touched) + first:
            fields = self.documents[:, number].tolist()
            text = self.edits[fields[Field.IDENTITY]]
            digest = fingerprint(passage(self.speakers[fields[Field.SPEAKER]], text))
            if digest != fields[Field.DIGEST]:
                changed[number] = digest, terms.of_text(text), traits.of_text(text)
        if not changed:
            return self
        numbers = np.array(list(changed))
        digests, texts, sorts = zip(*changed.values(), strict=True)
        documents, kept = self.documents.copy(), np.ones(len(self), bool)
        documents[Field.DIGEST, numbers], kept[numbers] = digests, False
        documents[Field.LENGTH, numbers] = [len(text) for text in texts]
        documents[Field.TRAITS, numbers] &= traits.Trait.BY_PLAYER
        documents[Field.TRAITS, numbers] |= sorts
        runs = [run[kept[run & _DOCUMENT_BITS]] for run in self.runs]
        return replace(self, documents=documents, runs=_with_run(runs, postings_of(texts, numbers)))


def _with_run(runs: Sequence[Postings], new: Postings) -> tuple[Postings, ...]:
    """Merges runs of like size, so that there are few and a turn seldom touches a large one."""
    kept = list(runs)
    while kept and len(kept[-1]) <= 8 * len(new):
        new = np.sort(np.concatenate([kept.pop(), new]), kind="stable")
    return (*kept, new)
