"""The tables. A change here needs a migration; a test compares the two."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
)

metadata = MetaData()

stories = Table(
    "stories",
    metadata,
    Column("id", Text, primary_key=True),
    Column("server", Text, nullable=False),
    Column("channel", Text, nullable=False, index=True),
    Column("title", Text, nullable=False),
    Column("created_at", BigInteger, nullable=False),
    Column("active", Boolean, nullable=False),  # `/rp off` holds on every branch.
    Column("head", Integer),
    Column("length", Integer, nullable=False),
    Column("parent", Text),  # The story it was forked or cloned from, and where.
    Column("parent_seq", Integer),
    Column("project", Text),  # The folder that an imported log was recorded in.
    # Copies of what the head's view says, so stories can be found without replaying them.
    Column("lead", Text),
    Column("waiting_at", BigInteger),
)

entries = Table(
    "entries",
    metadata,
    Column("story", Text, ForeignKey("stories.id"), primary_key=True),
    Column("seq", Integer, primary_key=True),
    Column("parent", Integer),
    Column("id", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("version", Integer, nullable=False),
    Column("at", BigInteger, nullable=False),
    Column("audience", JSON(none_as_null=True)),
    Column("body", JSON, nullable=False),
    Column("hash", Text, nullable=False),
    Column("ref", Text, index=True),  # See `story.entries.reference`.
)

edits = Table(
    "edits",
    metadata,
    Column("story", Text, ForeignKey("stories.id"), primary_key=True),
    Column("entry", Text, primary_key=True),
    Column("text", Text, nullable=False),
    Column("said_at", BigInteger, nullable=False),
    Column("at", BigInteger, nullable=False),
)

posts = Table(
    "posts",
    metadata,
    Column("channel", Text, primary_key=True),
    Column("slot", Text, primary_key=True),
    Column("parts", JSON, nullable=False),
    Column("at", BigInteger, nullable=False),  # Counts up in each channel.
)

snapshots = Table(
    "snapshots",
    metadata,
    Column("story", Text, ForeignKey("stories.id"), primary_key=True),
    Column("seq", Integer, primary_key=True),
    Column("data", LargeBinary, nullable=False),
)

cards = Table(
    "cards",
    metadata,
    Column("channel", Text, primary_key=True),  # Where it was posted.
    Column("message", Text, primary_key=True),
    Column("review", Text, primary_key=True, index=True),
    Column("number", Integer, nullable=False),
    Column("place", JSON, nullable=False),  # Where its story is played.
)

channels = Table(
    "channels",
    metadata,
    Column("id", Text, primary_key=True),
    Column("platform", Text, nullable=False),
    Column("place", JSON, nullable=False),
    Column("story", Text, ForeignKey("stories.id"), nullable=False),
)

settings = Table(
    "settings",
    metadata,
    Column("scope", Text, primary_key=True),
    Column("key", Text, primary_key=True),
    Column("value", JSON, nullable=False),
)

receipts = Table(
    "receipts",
    metadata,
    Column("channel", Text, primary_key=True),
    Column("message", Text, primary_key=True),
    Column("at", BigInteger, nullable=False),
)

outbox = Table(
    "outbox",
    metadata,
    Column("id", Text, primary_key=True),
    Column("channel", Text, nullable=False, index=True),
    Column("created_at", BigInteger, nullable=False),
    Column("message", JSON, nullable=False),
    Column("parts", JSON, nullable=False),
)

assets = Table(  # A server's own library, as the files that it would be on disk.
    "assets",
    metadata,
    Column("server", Text, primary_key=True),
    Column("path", Text, primary_key=True),
    Column("data", LargeBinary, nullable=False),
)

media = Table(  # Pictures and recordings.
    "media",
    metadata,
    Column("server", Text, primary_key=True),
    Column("digest", Text, primary_key=True),
    Column("size", Integer, nullable=False),
    Column("media_type", Text, nullable=False),
    Column("data", LargeBinary, nullable=False),
    Index("ix_media_size", "server", "size"),  # So that a quota is measured without the files.
)

media_uses = Table(  # A file stays while a story has it, on any branch.
    "media_uses",
    metadata,
    Column("story", Text, ForeignKey("stories.id"), primary_key=True),
    Column("read_aloud", Text, primary_key=True),  # The reply that it is a reading of, or empty.
    Column("digest", Text, primary_key=True, index=True),
    Column("sender", Text, primary_key=True),  # An account, or empty for a persona.
    Column("unasked_at", BigInteger),  # When a picture came that nobody has asked about since.
)

# Recall's caches. They follow from the ledger, so they can be emptied at any time.

recall_blocks = Table(
    "recall_blocks",
    metadata,
    Column("story", Text, primary_key=True),
    Column("start", Integer, primary_key=True),
    Column("version", Integer, nullable=False),
    Column("last", Integer, nullable=False),  # The last entry that it covers, and that one's hash.
    Column("hash", Text, nullable=False),
    Column("data", LargeBinary, nullable=False),
    info={"cache": True},
)

vectors = Table(
    "vectors",
    metadata,
    Column("story", Text, primary_key=True),
    Column("model", Text, primary_key=True),
    Column("digest", BigInteger, primary_key=True),  # Of the text.
    Column("vector", LargeBinary, nullable=False),
    info={"cache": True},
)

# What processes that share a database agree through.

firings = Table(  # The last firing of each scheduled job that some process has claimed.
    "firings",
    metadata,
    Column("job", Text, primary_key=True),
    Column("due", BigInteger, nullable=False),
)

accounts = Table(  # The bot's own, with when the process of each was last known to be alive.
    "accounts",
    metadata,
    Column("id", Text, primary_key=True),
    Column("seen_at", BigInteger, nullable=False),
)

holders = Table(  # The account that serves a chat which several can hear.
    "holders",
    metadata,
    Column("channel", Text, primary_key=True),
    Column("account", Text, nullable=False),
)

# What is kept about imported stories beside their ledgers.

sources = Table(
    "sources",
    metadata,
    Column("channel", Text, primary_key=True),  # Where it was imported, wherever it is now.
    Column("key", Text, primary_key=True),
    Column("story", Text, ForeignKey("stories.id"), nullable=False),
    Column("head", Integer),  # Where the import left the story. Anywhere else, it has been played.
    Column("messages", Integer, nullable=False),
)

source_files = Table(  # Every version of a file that has been read.
    "source_files",
    metadata,
    Column("channel", Text, primary_key=True),
    Column("digest", Text, primary_key=True),
    Column("parser", Integer, primary_key=True),
    Column("key", Text, nullable=False),
)

source_fields = Table(  # What a file said that play has no use for. A header is the root entry's.
    "source_fields",
    metadata,
    Column("story", Text, ForeignKey("stories.id"), primary_key=True),
    Column("entry", Text, primary_key=True),
    Column("fields", Text, nullable=False),  # JSON, which may hold what a JSON column refuses.
)

# What the models were asked, and the counts that limits are checked against.

DIMENSIONS = ("day", "server", "channel", "player", "purpose", "model")
AMOUNTS = ("calls", "failed", "estimated", "input", "cached", "output", "money")
MEASURES = ("turns", "calls", "tokens", "money")

usage = Table(  # A call that answers several players is shared out, so amounts are fractions.
    "usage",
    metadata,
    *(Column(name, Text, primary_key=True) for name in DIMENSIONS),
    *(Column(name, Double, nullable=False) for name in AMOUNTS),
)

tallies = Table(  # A day's use by a player, a server or everyone, with what is reserved.
    "tallies",
    metadata,
    Column("day", Text, primary_key=True),
    Column("scope", Text, primary_key=True),
    *(Column(name, Double, nullable=False) for name in MEASURES),
)

paces = Table(
    "paces",
    metadata,
    Column("scope", Text, primary_key=True),
    Column("recent", Text, nullable=False),  # The times of the last minute's turns.
    Column("at", BigInteger, nullable=False),
)

announcements = Table(
    "announcements",
    metadata,
    Column("subject", Text, primary_key=True),
    Column("until", BigInteger, nullable=False),
)
