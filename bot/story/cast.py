"""The personas of a story, where they are, and whose reply each message still waits for."""

from dataclasses import dataclass, field, replace

from bot.story.audience import OPENLY, Audience, Witness
from bot.story.entries import CastChanged, LeadChosen, Replied, Said


@dataclass(frozen=True)
class Seat:
    name: str
    present: bool = True
    narrates: bool = False


@dataclass(frozen=True)
class Queue:
    """The personas who are to answer one message, in order."""

    due: tuple[str, ...]
    answered: tuple[str, ...] = ()
    whispered: bool = False


@dataclass
class Cast:
    seats: dict[str, Seat] = field(default_factory=dict)
    founders: tuple[str, ...] = ()  # The lead first.
    queues: dict[str, Queue] = field(default_factory=dict)  # By the message's entry.
    minors: dict[str, str] = field(default_factory=dict)  # Each with the narrator who voices it.
    kept: list[str] = field(default_factory=list)  # The minors whom a moderator has dealt with.

    @property
    def present(self) -> tuple[str, ...]:
        return tuple(persona for persona, seat in self.seats.items() if seat.present)

    @property
    def audience(self) -> Audience:
        """Of what happens openly now."""
        return None if self.present == self.founders else (OPENLY, *self.present)

    def witness(self, persona: str, reads_minds: bool = False) -> Witness:
        """A narrator also knows what its minor characters do."""
        subjects = frozenset({persona, *self.voiced_by(persona)} - {OPENLY})
        if (seat := self.seats.get(persona)) and seat.narrates:
            return Witness(subjects | {OPENLY}, True, reads_minds)
        return Witness(subjects, persona in self.founders, reads_minds)

    def voiced_by(self, persona: str) -> list[str]:
        return [minor for minor, narrator in self.minors.items() if narrator == persona]

    def begins_a_turn(self, reply: Replied) -> bool:
        """Tells whether it answers a message that nobody else has answered."""
        return any(key not in self.queues or not self.queues[key].answered for key in reply.answers)

    def lead(self, lead: LeadChosen) -> None:
        for former in self.founders[:1]:
            if former != lead.persona:
                self._leave(former, for_good=True)
                self.seats.pop(former, None)
        self.founders = tuple(dict.fromkeys((lead.persona, *self.founders[1:])))
        self.seats = {lead.persona: Seat(lead.name)} | self.seats

    def change(self, change: CastChanged) -> None:
        self.minors.pop(change.persona, None)
        self.seats[change.persona] = Seat(change.name, change.status == "present", change.narrates)
        if change.status != "present":
            self._leave(change.persona, for_good=change.status == "removed")
        if change.status == "removed":
            del self.seats[change.persona]
        if change.founding and change.persona not in self.founders:
            self.founders += (change.persona,)

    def hear(self, entry_id: str, said: Said, whispered: bool) -> None:
        self.queues[entry_id] = Queue(said.to or self.founders[:1], whispered=whispered)

    def reply(self, reply: Replied) -> None:
        """Nobody answers one message twice, so those whom she calls on cannot start a loop."""
        for key in reply.answers:
            if queue := self.queues.pop(key, None):
                answered = (*queue.answered, reply.persona)
                called = reply.calls if key == reply.answers[-1] else ()
                due = tuple(p for p in dict.fromkeys(queue.due + called) if p not in answered)
                if due and reply.persona in queue.due:  # An imported reply may be anyone's.
                    self.queues[key] = Queue(due, answered)

    def _leave(self, persona: str, for_good: bool) -> None:
        """One who is only away still answers whispers."""
        for key, queue in list(self.queues.items()):
            if for_good or not queue.whispered:
                self.queues[key] = replace(queue, due=tuple(p for p in queue.due if p != persona))
                if not self.queues[key].due:
                    del self.queues[key]
