"""Getting saved messages and streamed drafts onto a platform."""
