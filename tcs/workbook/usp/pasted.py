"""Text as it comes out of a forum or an e-mail, made plain."""

import html
import quopri
import re

from tcs.support.text import plain_characters, tidy
from tcs.workbook.usp.lines import Line

_TAGS = "b|i|u|s|code|pre|tt|font|size|color|colour|url|center|left|indent|spoiler|p|div|span|strong|em|html|body"
_MARKUP = re.compile(rf"\[/?(?:{_TAGS})(?:[= ][^\]]*)?\]|</?(?:{_TAGS})(?: [^<>]*)?>|\*\*|^```\w*|```$", re.IGNORECASE)
_QUOTE = re.compile(r"[\[<](/?)(?:block)?quote(?:[= ][^\]>]*)?[\]>]", re.IGNORECASE)
_FIGURE = re.compile(r"\b(crew|tl|cargo|low|fuel|ep|agility|passengers|marines|troops) ?=\d", re.IGNORECASE)


def plain_lines(text: str) -> list[Line]:
    # E-mail writes "=" as "=3D" and a space at a line's end as "=20", which "Crew=20" must not be taken for.
    if "=3D" in text or (re.search(r"=20\r?$", text, re.MULTILINE) and not _FIGURE.search(text)):
        text = quopri.decodestring(text.encode("utf-8")).decode("utf-8", "replace")
    lines, depth, has_markup = [], 0, re.search(r"\[/\w+\]|</\w+>|\*\*|```", text)
    for number, typed in enumerate(text.splitlines(), 1):
        for piece in re.split(r"(?i)<br ?/?>", typed):
            ends = _QUOTE.findall(piece)
            piece = html.unescape(piece) if re.search(r"&(nbsp|amp|gt|lt|quot|#\d+);", piece) else piece
            plain = tidy(plain_characters(_MARKUP.sub("", _QUOTE.sub("", piece)) if has_markup else piece))
            lines.append(Line(number, plain.lstrip("> "), bool(depth or "" in ends or plain.startswith(">"))))
            depth = max(0, depth + ends.count("") - ends.count("/"))
    return lines
