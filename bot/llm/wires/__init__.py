"""Each provider API's way to write a request and to read its answer."""
