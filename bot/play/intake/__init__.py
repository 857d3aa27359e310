"""Taking what players post into the story."""
