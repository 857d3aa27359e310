"""Holding what a channel was shown against its ledger, read straight from the database."""

import json
import re
from collections import Counter
from dataclasses import dataclass, field

from benchmarks.kills.teller import BEGINNING, END, GOAL
from bot.story.audience import is_open

_VERDICT = re.compile(r"(Accepted|Rejected) by .*")


@dataclass
class Report:
    counts: Counter = field(default_factory=Counter)
    broken: list[str] = field(default_factory=list)


class Audit:
    def __init__(self, home, room, report):
        self._report, self._channel, self._seen = report, room.channel, room.seen()
        self._speaks_unasked = room.speaks_unasked
        story = f"FROM stories WHERE channel = '{room.channel}'"
        columns = "seq, parent, id, audience, body"
        rows = home.query(f"SELECT {columns} FROM entries WHERE story = (SELECT id {story})")
        by_seq = {
            seq: json.loads(body) | {"id": id, "parent": parent, "circle": json.loads(to or "null")}
            for seq, parent, id, to, body in rows
        }
        self._stored, self._branch = list(by_seq.values()), []
        uses = f"SELECT digest FROM media_uses WHERE story = (SELECT id {story})"
        self._files = {row[0] for row in home.query(f"{uses} INTERSECT SELECT digest FROM media")}
        self._readings = {row[0] for row in home.query(f"{uses} AND read_aloud != ''")}
        ((seq,),) = home.query(f"SELECT head {story}")
        while seq is not None:
            self._branch.append(by_seq[seq])
            seq = by_seq[seq]["parent"]

    def run(self):
        self._sent_replies_are_stored()
        self._decisions_are_stored()
        self._messages_are_answered_once()
        self._the_channel_shows_the_branch()
        self._media_is_whole()
        self._count("ticks", len(_of_kind(self._stored, "ticked")))
        for kind in {entry["id"]: entry["kind"] for entry in self._stored}.values():
            self._report.counts[f"entries: {kind}"] += 1

    def _media_is_whole(self):
        """Every picture here comes with a call, so one that has been answered has been seen."""
        files = [(entry, each) for entry in self._branch for each in entry.get("media", ())]
        self._count("pictures and recordings", len(files))
        self._count("replies read aloud", len(self._readings))
        wanted = {each["digest"] for _, each in files} | self._readings
        self._none("named and not stored", wanted - self._files)
        answered = {key for entry in self._branch for key in entry.get("answers", ())}
        pictures = [(entry["id"], each) for entry, each in files if each["kind"] == "picture"]
        unseen = {key for key, each in pictures if key in answered and "description" not in each}
        self._none("answered and not described", unseen)

    def _sent_replies_are_stored(self):
        sent = {n for s in self._seen if s.finished for v in s.versions for n in END.findall(v)}
        self._count("replies sent", len(sent))
        self._none("sent and forgotten", sent - _tales(self._stored).keys())

    def _decisions_are_stored(self):
        acknowledged = {
            (goal[1], verdict[1] == "Accepted")
            for seen in self._seen
            for text in seen.versions
            for verdict in _VERDICT.finditer(text)
            if (goal := GOAL.search(verdict[0]) or GOAL.search(text))
        }
        self._count("decisions acknowledged", len(acknowledged))
        self._none("decided and forgotten", acknowledged - _decisions(self._stored))
        proposed = set(_goals(self._branch).values())
        decided = {goal for goal, _ in _decisions(self._branch)}
        self._none("decided and pending again", {g for g, _ in acknowledged} & proposed - decided)

    def _messages_are_answered_once(self):
        replies = _of_kind(self._branch, "replied")
        asked = [said for said in _of_kind(self._branch, "said") if said.get("addressed")]
        self._count("messages stored", len(asked))
        for said in asked:
            answered_by = [r["persona"] for r in replies if said["id"] in r.get("answers", ())]
            if len(answered_by) != len(said.get("to", ["lead"])):
                self._none(f"“{said['text']}” was answered by", [answered_by])

    def _the_channel_shows_the_branch(self):
        tales = _tales(self._branch)
        told = {number for number, reply in tales.items() if is_open(reply["circle"])}
        begun, ended = (self._standing(mark, private=False) for mark in (BEGINNING, END))
        whispered = self._standing(END, private=True)
        self._none("saved and not shown", told - (begun & ended).keys())
        unsent_whispers = tales.keys() - told - whispered.keys()
        if self._speaks_unasked:
            self._none("whispered and not sent", unsent_whispers)
        else:
            self._count("whispers left to be asked for", len(unsent_whispers))
        for what, shown in (("replies", begun | ended), ("whispers", whispered)):
            self._count(f"{what} shown twice", shown.total() - len(shown))
        # On QQ a rewind takes down the copy that it knows of, and the repeat stays.
        ever = Counter(n for s in self._seen if s.finished for n in END.findall(s.versions[0]))
        left = {n for n in (begun | ended).keys() - told if ever[n] < 2}
        self._count("replies shown twice", len((begun | ended).keys() - told - left))
        lost = (s.versions[0] for s in self._seen if s.id_lost)
        stuck = {n for text in lost for n in BEGINNING.findall(text) + END.findall(text)}
        self._none("shown, and no part of the story", left - stuck)
        if left & stuck:
            self._count("rewound replies left standing", len(left & stuck))
        drafts = [s for s in self._seen if s.removed and not END.search(s.versions[-1])]
        drafts = [draft for draft in drafts if BEGINNING.search(draft.versions[-1])]
        self._count("drafts withdrawn", sum(not draft.finished for draft in drafts))

    def _standing(self, mark, private):
        shown = (s.versions[-1] for s in self._seen if s.private == private and not s.removed)
        return Counter(number for text in shown for number in mark.findall(text))

    def _count(self, what, count):
        self._report.counts[f"{self._channel.partition(':')[0]}: {what}"] += count

    def _none(self, what, found):
        if found:
            self._report.broken.append(f"{self._channel}: {what}: {sorted(found)}")


def _of_kind(entries, kind):
    return [entry for entry in entries if entry["kind"] == kind]


def _tales(entries):
    return {n: reply for reply in _of_kind(entries, "replied") for n in END.findall(reply["text"])}


def _goals(entries):
    reviews = [r for result in _of_kind(entries, "finalized") for r in result.get("reviews", ())]
    return {r["id"]: goal[1] for r in reviews if (goal := GOAL.search(r["item"]["path"]))}


def _decisions(entries):
    goals = _goals(entries)
    return {(goals.get(d["review"]), d["accepted"]) for d in _of_kind(entries, "decided")}
