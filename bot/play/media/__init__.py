"""Pictures and voice in play: taking them in, seeing, showing, reading aloud and drawing."""
