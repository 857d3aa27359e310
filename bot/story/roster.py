"""Who is in a story, and a name for each that nobody else can take."""

import re
from dataclasses import dataclass, field

from bot.text.clean import one_line
from bot.text.lookalikes import as_it_looks
from bot.text.words import fold, is_part_of_name

_MAX_NAME = 80
_MOST_ALIASES = 8
_MARKUP = re.compile(r"[#＃:：<>]")


@dataclass
class Member:
    seat: int
    name: str
    label: str = ""
    former_label: str = ""
    minor: bool = False
    aliases: tuple[str, ...] = ()  # What it was called until a moderator renamed it.

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name, *self.aliases)


@dataclass
class Roster:
    """A name belongs for good to whoever used it first; others who use it get their seat added."""

    members: dict[str, Member] = field(default_factory=dict)
    owners: dict[str, str] = field(default_factory=dict)
    doubles: dict[str, str] = field(default_factory=dict)  # Who each has turned out to be.

    def meet(self, subject: str, name: str, minor: bool = False) -> None:
        seat = len(self.members) + len(self.doubles) + 1
        member = self.members.setdefault(subject, Member(seat, name))
        member.minor = minor
        if member.label and member.name == name:
            return
        plain = plain_name(name)
        owners = {self.owners.setdefault(key, subject) for key in _readings(plain, subject)}
        label = plain if owners == {subject} else f"{plain} #{member.seat}"
        if label != member.label:
            member.former_label = member.label if member.name else ""  # An erased name is empty.
            member.label = label
        member.name = name

    def rename(self, subject: str, name: str, double: str = "") -> None:
        """The `double` stops being a member, and all its names become the subject's."""
        member = self.members[subject]
        former = member.names
        if double:
            former += self.members.pop(double).names
            for known in (self.owners, self.doubles):
                known.update({key: subject for key, whose in known.items() if whose == double})
            self.doubles[double] = subject
        others = {fold(each): each for each in former if fold(each) != fold(name)}
        member.aliases = tuple(others.values())[-_MOST_ALIASES:]
        self.meet(subject, name, member.minor)

    def copy(self) -> "Roster":
        """Gives one that may meet newcomers. Those who are members already are shared."""
        return Roster(dict(self.members), dict(self.owners), self.doubles)

    def is_taken(self, name: str, subject: str) -> bool:
        """Tells whether this name would let the subject pass for someone else."""
        return any(self.owners.get(key, subject) != subject for key in _readings(name, subject))

    def label(self, subject: str) -> str:
        """Anything that is not a member's id stands for itself."""
        member = self.members.get(subject) or self.members.get(self.doubles.get(subject, ""))
        return member.label if member else subject

    def find(self, name: str) -> str | None:
        """The member with this id, mention or label, or who first used this name."""
        wanted = fold(name).removeprefix("<@").removesuffix(">").removeprefix("@")
        for subject, member in self.members.items():
            if wanted in (fold(subject), subject.rpartition(":")[2], fold(member.label)):
                return subject
        return self.owners.get(wanted)

    def identify(self, name: str) -> str | None:
        """Finds a member as `find` does, or by a part of a name that fits only one."""
        if found := self.find(name):
            return found
        fitting = [
            key
            for key, member in self.members.items()
            if any(is_part_of_name(name, each) for each in member.names)
        ]
        # `Finch` still means Brother Finch, once the story has met `Finch's mule`.
        fitting = [key for key in fitting if not self.members[key].minor] or fitting
        return fitting[0] if len(fitting) == 1 else None


def _readings(name: str, subject: str) -> list[str]:
    """Gives the name, and the others that a reader could take it for. Players' ids have a colon.

    We write remarks in brackets after a name, so `Lin (whispering to you)` reads as `Lin`.
    """
    looks = as_it_looks(name)
    remarks = re.finditer(r"\(", looks) if ":" in subject else ()
    bare = (looks[: remark.start()].strip() for remark in remarks)
    return list(dict.fromkeys([fold(name), looks, *filter(None, bare)]))


def plain_name(name: str) -> str:
    """Without what could pass for the markup around a name."""
    return one_line(_MARKUP.sub(" ", name), _MAX_NAME) or "?"
