"""Turns the fake's log of calls into what a person would see and hear."""

from functools import cache

from PIL import Image, ImageDraw, ImageFont

BASELINES = {9: 8, 12: 10, 18: 14, 24: 19}
HEIGHTS = {9: 10, 12: 13, 18: 18, 24: 25}


@cache
def font(size):
    """The board's fonts are bitmaps of this one."""
    return ImageFont.truetype("DejaVuSans.ttf", size, layout_engine=ImageFont.Layout.BASIC)


def advances(size):
    return bytes(int(font(size).getlength(chr(code), mode="1")) for code in range(32, 127))


def rgb(colour):
    return tuple(colour.to_bytes(3))


def picture(calls):
    image = Image.new("RGB", (320, 240))
    draw = ImageDraw.Draw(image)
    draw.fontmode = "1"
    size, ink, paper = 12, 0xFFFFFF, 0
    for call in calls:
        match call:
            case ["fillRect", x, y, w, h, colour]:
                draw.rectangle((x, y, x + w - 1, y + h - 1), rgb(colour))
            case ["fillRoundRect", x, y, w, h, radius, colour]:
                draw.rounded_rectangle((x, y, x + w - 1, y + h - 1), radius, rgb(colour))
            case ["fillCircle", x, y, radius, colour]:
                draw.ellipse((x - radius, y - radius, x + radius, y + radius), rgb(colour))
            case ["fillEllipse", x, y, rx, ry, colour]:
                draw.ellipse((x - rx, y - ry, x + rx, y + ry), rgb(colour))
            case ["fillTriangle", *corners, colour]:
                draw.polygon(corners, rgb(colour))
            case ["drawLine", *ends, colour]:
                draw.line(ends, rgb(colour))
            case ["setFont", size]:
                pass
            case ["setTextColor", ink, paper]:
                pass
            case ["drawString", text, x, y] if text:
                right, bottom = x + font(size).getlength(text, mode="1"), y + HEIGHTS[size]
                assert x >= 0 and right <= 320 and bottom <= 240, f"{text!r} runs off the screen"
                draw.rectangle((x, y, right - 1, bottom - 1), rgb(paper))
                draw.text((x, y + BASELINES[size]), text, rgb(ink), font(size), anchor="ls")
    return image


def words(calls):
    """The text that has not been painted over, in reading order."""
    showing = {}
    for call in calls:
        match call:
            case ["fillRect", x, y, w, h, _]:
                showing = {at: text for at, text in showing.items() if not (y <= at[0] < y + h and x <= at[1] < x + w)}
            case ["drawString", text, x, y] if text:
                showing[y, x] = text
    return " ".join(text for _, text in sorted(showing.items()))


def passes(calls):
    """The calls up to the end of each pass of the loop that did anything."""
    return [calls[: at + 1] for at, call in enumerate(calls) if call == ["update"]]


def written(calls):
    return [call[1] for call in calls if call[0] == "drawString"]


def tones(calls):
    return [call[1] for call in calls if call[0] == "tone"]


def lit(calls):
    """How many LEDs are on."""
    return sum(map(bool, {call[1]: call[2] for call in calls if call[0] == "set_color"}.values()))
