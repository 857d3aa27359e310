"""Pictures and sounds for tests, and ways to read them back."""

import base64
import io
import subprocess

import numpy as np
import soundfile
from PIL import Image, ImageColor

COLOURS = ("red", "green", "blue", "yellow", "teal", "black", "white")


def picture(colour="red", size=(64, 48), form="PNG", **details):
    Image.new("RGB", size, colour).save(output := io.BytesIO(), form, **details)
    return output.getvalue()


def colour_of(data):
    """Gives the nearest of the `COLOURS`, since JPEG changes one a little."""
    pixel = Image.open(io.BytesIO(data)).convert("RGB").getpixel((0, 0))
    return min(COLOURS, key=lambda name: np.abs(np.subtract(pixel, ImageColor.getrgb(name))).sum())


def tone(seconds=1.0, rate=24_000, form="WAV", codec=None):
    samples = 0.3 * np.sin(np.arange(int(seconds * rate)) * 2 * np.pi * 220 / rate)
    soundfile.write(output := io.BytesIO(), samples, rate, codec, format=form)
    return output.getvalue()


def opus(seconds=1.0):
    """As Discord's clients record it."""
    return tone(seconds, 48_000, "OGG", "OPUS")


def seconds_of(data):
    return round(soundfile.info(io.BytesIO(data)).duration, 1)


def speech(words):
    command = ["espeak-ng", "-v", "en-us", "-s", "150", "--stdout", words]
    return subprocess.run(command, capture_output=True, check=True).stdout


def pictures_in(body):
    """Gives the bytes of each picture in a request to a model."""
    contents = (message["content"] for message in body["messages"])
    parts = (part for content in contents if isinstance(content, list) for part in content)
    addresses = (part["image_url"]["url"] for part in parts if part["type"] == "image_url")
    return [base64.b64decode(address.partition(",")[2]) for address in addresses]


def is_description(body):
    return len(body["messages"]) == 1 and bool(pictures_in(body))
