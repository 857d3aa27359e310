"""Pictures and recordings."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.create_table(
        "media",
        sa.Column("server", sa.Text, primary_key=True),
        sa.Column("digest", sa.Text, primary_key=True),
        sa.Column("size", sa.Integer, nullable=False),
        sa.Column("media_type", sa.Text, nullable=False),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
    op.create_index("ix_media_size", "media", ["server", "size"])
    op.create_table(
        "media_uses",
        sa.Column("story", sa.Text, sa.ForeignKey("stories.id"), primary_key=True),
        sa.Column("read_aloud", sa.Text, primary_key=True),
        sa.Column("digest", sa.Text, primary_key=True, index=True),
        sa.Column("sender", sa.Text, primary_key=True),
        sa.Column("unasked_at", sa.BigInteger),
    )
