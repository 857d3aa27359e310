"""Listing, deciding and amending what waits for a moderator."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from pydantic import BaseModel, JsonValue

from bot.api.operations import Operations, refusals_as_errors
from bot.i18n import Language, Text, UserError
from bot.play.facts import describe, notices, numbering, reviews, turn_notice
from bot.play.read_only import ReadOnlyTable
from bot.play.table import Table
from bot.storage.database import StorageError
from bot.storage.ledger import new_id
from bot.story import amendments
from bot.story.hashing import digest
from bot.story.records import Review, alias_of
from bot.text.words import fold

MOST_PREVIEWED = 20  # A longer preview would go unread, and a cut one would hide what it approves.
_MOST_TOLD, _MOST_FAILURES = 8, 5
_SHORTEST_BARE_ALIAS = 4  # Fewer digits than this are a number, and never the start of an alias.


@dataclass(frozen=True)
class Decision:
    review_id: str
    is_made: bool
    text: Text  # What was decided, or why it could not be. The whole channel may read it.
    is_accepted: bool = False


class Preview(BaseModel):
    """Is what a moderator was shown before confirming. It is stored, and outlives a restart."""

    token: str
    accept: bool
    risk: str | None  # None for a single item.
    items: dict[str, str]  # Each with a digest, so that one amended since is not applied.


class Reviews(Operations):
    """Only moderators may use these, since an item may be a secret."""

    async def pending(self, risk: str = "") -> list[Review]:
        """Gives them oldest first. `risk` may be `medium` or `high`."""
        async with self._as_moderator() as table:
            waiting = table.current.view.books.reviews.values()
            return [review for review in waiting if risk in ("", review.risk)]

    async def of_turn(self, turn_id: str) -> list[Review]:
        """If none of a turn's items waits, the error says what became of them."""
        async with self._as_moderator() as table:
            if not (found := [each for each in await self.pending() if each.turn == turn_id]):
                decisions = table.current.view.books.decisions
                decided = [key for key, decision in decisions.items() if decision.turn == turn_id]
                reviews.pending(table, decided[-1] if decided else "")
            return found

    async def get(self, ref: str) -> Review:
        """Takes an item's number, its id, or the start of its alias, which `#` forces."""
        async with self._as_moderator() as table:
            return find(table, ref)

    async def numbered(self, items: Sequence[Review]) -> dict[int, Review]:
        """Gives items under the numbers by which moderators name them in the channel."""
        async with self._as_moderator() as table:
            return await numbering.of(table, items)

    async def decide(self, review_ids: Iterable[str], accept: bool) -> list[Decision]:
        """One that cannot be decided says why, and the rest go on."""
        async with self._as_moderator() as table:
            ids, waiting = list(review_ids), table.story.view.books.reviews if table.story else {}
            touched = [waiting[review_id] for review_id in ids if review_id in waiting]
            async with table.together():
                decisions = [await self._decide(table, key, accept, key == ids[-1]) for key in ids]
            await reviews.show_anew(table, touched)
            return decisions

    async def decide_shown(
        self, verdicts: Mapping[str, bool], one_by_one: bool = False
    ) -> list[Decision]:
        """Decides a notice's items. Unless named `one_by_one`, decided ones are passed over."""
        async with self._as_moderator() as table:
            waiting = table.story.view.books.reviews if table.story else {}
            chosen = [key for key in verdicts if one_by_one or key in waiting]
            if not chosen and len(verdicts) > 1:
                raise UserError("review.none_on_notice")
            chosen = chosen or list(verdicts)
            accepted = await self.decide((key for key in chosen if verdicts[key]), True)
            return accepted + await self.decide((k for k in chosen if not verdicts[k]), False)

    async def amend(
        self, review_id: str, fields: Mapping[str, JsonValue], version: str = ""
    ) -> Review:
        """Changes an item, which goes on waiting. docs/state.md lists the fields.

        With the `version` that the asker was shown, another's amendment since then is not lost.
        """
        async with self._as_moderator() as table:
            review = reviews.pending(table, review_id)
            if version not in ("", version_of(review)):
                raise UserError("reading.amended_meanwhile")
            with refusals_as_errors():
                item, others = amendments.amended(table.current.view, review, dict(fields))
            return await reviews.amend(table, review, item, self._person, others)

    async def preview(
        self, items: Sequence[Review], accept: bool, risk: str | None = None
    ) -> Preview:
        """Notes what the asker is being shown. It replaces only a preview of the same kind."""
        async with self._as_moderator() as table:
            key = f"{self._preview_stem(accept)}:{risk}"
            if len(items) > MOST_PREVIEWED:
                await table.keep(table.memo, key, None)
                raise UserError("review.too_many", count=len(items), most=MOST_PREVIEWED)
            digests = {item.id: version_of(item) for item in items}
            preview = Preview(token=new_id(), accept=accept, risk=risk, items=digests)
            await table.keep(table.memo, key, preview.model_dump())
            return preview

    async def take_preview(
        self, accept: bool, token: str = "", risk: str | None = None
    ) -> Preview | None:
        """Finds one of the asker's previews by its token or its risk, and spends it."""
        async with self._as_moderator() as table:
            for key, stored in list(table.memo.values.items()):
                if key.startswith(self._preview_stem(accept)):
                    preview = Preview.model_validate(stored)
                    if preview.token == token or (risk is not None and preview.risk == risk):
                        await table.keep(table.memo, key, None)
                        return preview
            return None

    async def confirm(self, preview: Preview) -> list[Decision]:
        """Decides what a preview showed, except for items that have been amended since."""
        async with self._as_moderator() as table:
            shown = preview.items
            changed = {
                r.id: r
                for r in await self.pending()
                if shown.get(r.id) not in (None, version_of(r))
            }
            decisions = await self.decide(
                (key for key in shown if key not in changed), preview.accept
            )
            for review in changed.values():
                what = turn_notice.title(table, review, openly=True)
                decisions.append(
                    Decision(review.id, False, Text("review.changed_since", what=what))
                )
            return decisions

    async def decide_from_afar(self, shown: Mapping[str, str], accept: bool) -> list[Decision]:
        """Does as `confirm` for someone who is not in the chat. It takes each item's version.

        Where a notice cannot be edited to show the outcome, the channel is told of it.
        """
        async with self._as_moderator() as table:
            preview = Preview(token="", accept=accept, risk=None, items=dict(shown))
            decisions = await self.confirm(preview)
            made = [each for each in decisions if each.is_made]
            if made and not table.platform.capabilities.edits:
                lines = outcome(made, self._person.name, table.language)
                await table.record(letters=[notices.for_moderators(table, lines)])
            return decisions

    async def _decide(self, table: Table, review_id: str, accept: bool, is_last: bool) -> Decision:
        try:
            done = await reviews.decide(table, review_id, accept, self._person, is_last)
        except StorageError:
            raise
        except UserError as error:
            return Decision(review_id, False, error.text)
        return Decision(review_id, True, done, accept)

    def _preview_stem(self, accept: bool) -> str:
        return f"preview:{self._person.id}:{accept}"


def outcome(
    decisions: Sequence[Decision], by: str, language: Language, only_failures: bool = False
) -> list[Text]:
    """Tells of each of a few decisions, and counts many."""
    made = [] if only_failures else [each for each in decisions if each.is_made]
    lines = [each.text for each in made]
    if len(made) > _MOST_TOLD:
        counts, name = Counter(each.is_accepted for each in made), describe.safe(by, 80)
        lines = [
            Text(f"review.{'accepted' if accepted else 'rejected'}_many", name=name, count=count)
            for accepted, count in counts.items()
        ]
    failed = [each.text for each in decisions if not each.is_made]
    reasons = list({text.render(language): text for text in failed}.values())
    more = len(reasons) - _MOST_FAILURES
    return lines + reasons[:_MOST_FAILURES] + [Text("review.more_failed", count=more)] * (more > 0)


def version_of(review: Review) -> str:
    """Gives what changes when the item is amended."""
    return digest("".join(item.model_dump_json() for item in review.items))[:16]


def find(table: ReadOnlyTable, ref: str) -> Review:
    ref, numbers = fold(ref), numbering.numbers(table)
    number = int(ref) if ref.isdecimal() and len(ref) < 10 else 0
    if number in numbers:
        return reviews.pending(table, numbers[number])
    if re.fullmatch("review-[0-9a-f]{16}", ref):
        return reviews.pending(table, ref)
    prefix, view = ref.removeprefix("#").removeprefix("review-"), table.current.view
    was_shown = 0 < number < max(numbers, default=0)  # And has since been forgotten.
    if prefix and not (was_shown or (ref.isdecimal() and len(ref) < _SHORTEST_BARE_ALIAS)):
        for known in (view.books.reviews, view.books.decisions, numbers.values()):
            found = [item for item in known if item.startswith(f"review-{prefix}")]
            if len(found) == 1:
                return reviews.pending(table, found[0])
            if found:
                aliases = tuple(f"#{alias_of(item)}" for item in found[:20])
                raise UserError("review.ambiguous", ref=describe.safe(ref), aliases=aliases)
    raise UserError("review.unknown", ref=describe.safe(ref, 40))
