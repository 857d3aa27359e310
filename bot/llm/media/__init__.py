"""Models that hear, speak and draw. Each kind has one protocol, and a wire for each API."""
