"""Ways to print the same paragraphs. Each takes a list of paragraphs and gives a text."""

import re
import string
import textwrap

from xllexeme.contexts.lexicon import Lexicon

_ROMAN = [(100, "c"), (90, "xc"), (50, "l"), (40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")]
PARAGRAPHS = [
    "The public will show its complete trust in the country. Nobody doubts that the harbour was finished in "
    "1945. It cost 300 million dollars, which the Secretary-General thought a fair price.",
    "Sovereignty belongs to the people of every nation. Mr. A. Smith of the United Nations said so on "
    "20 September, under resolution 242 (1967). Is that difficult to believe?",
    'We heard the captain\'s answer: "The vessel is flooding. Leave it at once." Then the passengers '
    "left--all of them--for the shore, where self-government had been declared.",
    "Farmers brought their harvest to the market in October. They sold wheat, barley and flax; they bought "
    "ploughs. A long-term loan paid for the rest.",
    "Nothing in this report concerns the railway. 50 States have signed the treaty since. The others are "
    "waiting for their parliaments to decide.",
    "Children learn quickly when their teachers are patient. Every village should therefore have a school, "
    "and every school a library.",
]
_KNOWS = Lexicon("en", True).knows


def roman(number):
    if not number:
        return ""
    value, letters = next(pair for pair in _ROMAN if pair[0] <= number)
    return letters + roman(number - value)


def plain(paragraphs):
    return "\n\n".join(paragraphs)


def labelled(label, gap="\n", then=str):
    return lambda paragraphs: gap.join(then(label(n) + text) for n, text in enumerate(paragraphs, 1))


def wrapped(width, gap="\n\n", **options):
    options = {"break_long_words": False} | options
    return lambda paragraphs: gap.join(textwrap.fill(text, width, **options) for text in paragraphs)


def hyphenated(width, mark="-"):
    def fill(text):
        lines = [""]
        for word in text.split():
            room = width - len(lines[-1]) - 1
            if len(word) > room >= 3 and len(word) - room >= 3 and word.isalpha() and _KNOWS(word):
                lines[-1] += f" {word[:room]}{mark}"
                lines.append(word[room:])
            elif len(word) > room:
                lines.append(word)
            else:
                lines[-1] += f" {word}"
        return "\n".join(line.strip() for line in lines)

    return lambda paragraphs: plain(map(fill, paragraphs))


def by_line(change, layout):
    def printed(paragraphs):
        return "\n".join(change(n, line) for n, line in enumerate(layout(paragraphs).split("\n"), 1))

    return printed


def paged(furniture, layout):
    return by_line(lambda n, line: line if n % 7 else line + furniture.format(n // 7), layout)


def replaced(pattern, replacement, layout=plain):
    return lambda paragraphs: re.sub(pattern, replacement, layout(paragraphs))


def curly(paragraphs):
    text = re.sub(r'(?<![^\s(\[-])"', "“", plain(paragraphs)).replace('"', "”")
    return re.sub(r"(?<![^\s(\[“])'", "‘", text).replace("'", "’")


def numbered_sentences(label):
    def printed(paragraphs):
        numbers = iter(range(1, 10**6))
        return re.sub(
            r"(?:\A|(?<=[a-z]{5}\.\s)\s*)(?=[A-Z])",
            lambda m: m[0] + label.format(next(numbers)),
            plain(paragraphs),
        )

    return printed


def _letter(number):
    return string.ascii_lowercase[(number - 1) % 26]


WRAPPED = wrapped(60)
LAYOUTS = {
    "204 tab": labelled(lambda n: f"{n + 203}.\t"),
    "1. space": labelled(lambda n: f"{n}. "),
    "1998. blank": labelled(lambda n: f"{n + 1997}. ", "\n\n"),
    "1. wrapped": labelled(lambda n: f"{n}. ", then=lambda text: wrapped(50)([text])),
    "1. run in": labelled(lambda n: f"{n}. ", " "),
    "bare": labelled(lambda n: f"{n} "),
    "bare, unordered": labelled(lambda n: f"{n * 37 % 100} "),
    "1)": labelled(lambda n: f"{n}) "),
    "(1)": labelled(lambda n: f"({n}) "),
    "[1]": labelled(lambda n: f"[{n}] "),
    "[0001]": labelled(lambda n: f"[{n:04}] "),
    "1:": labelled(lambda n: f"{n}: "),
    "1 -": labelled(lambda n: f"{n} - "),
    "1.-": labelled(lambda n: f"{n}.- "),
    "(a)": labelled(lambda n: f"({_letter(n)}) "),
    "a.": labelled(lambda n: f"{_letter(n)}. "),
    "A.": labelled(lambda n: f"{_letter(n).upper()}. ", "\n\n"),
    "I.": labelled(lambda n: f"{roman(n).upper()}. "),
    "(iv)": labelled(lambda n: f"({roman(n)})\t"),
    "1.1": labelled(lambda n: f"{n // 4 + 1}.{n % 4 + 1} "),
    "1.1.1.": labelled(lambda n: f"2.{n // 4 + 1}.{n % 4 + 1}. "),
    "1. (a)": labelled(lambda n: f"{n}. ({_letter(n)}) "),
    "§": labelled(lambda n: f"§ {n} "),
    "§.": labelled(lambda n: f"§{n}. "),
    "¶": labelled(lambda n: f"¶ {n} "),
    "Section": labelled(lambda n: f"Section {n}: "),
    "chapter and verse": labelled(lambda n: f"3:{n} "),
    "verses": numbered_sentences("{} "),
    **{f"bullet {mark}": labelled(lambda n, mark=mark: f"{mark} ") for mark in "•*-–—·>"},
    "hanging bullets": wrapped(50, "\n", initial_indent="  - ", subsequent_indent="    "),
    "quoted": by_line(lambda n, line: f"> {line}", WRAPPED),
    "quoted twice": by_line(lambda n, line: f"> > {line}", hyphenated(50)),
    "indented": labelled(lambda n: "\t"),
    "line a paragraph": "\n".join,
    "one line": " ".join,
    "line a sentence": replaced(r"(?<=[.!?])\s+", "\n"),
    "paragraph a sentence": replaced(r"(?<=[.!?])\s+", "\n\n"),
    "line a word": replaced(" ", "\n"),
    **{f"width {width}": wrapped(width) for width in (12, 30, 72, 150)},
    "wrapped without blank lines": wrapped(45, "\n"),
    "hyphenated": hyphenated(40),
    "soft hyphens at line ends": hyphenated(55, "\xad"),
    "CRLF": replaced("\n", "\r\n", hyphenated(64)),
    "CR": replaced("\n", "\r", WRAPPED),
    "trailing spaces": replaced("\n", " \n", WRAPPED),
    "double-spaced": replaced("\n", "\n\n", WRAPPED),
    "double spaces": replaced(" ", "  ", WRAPPED),
    "tabs": replaced(" ", "\t"),
    "no-break spaces": replaced(r" (?=\w{4})", "\xa0"),
    "soft hyphens": replaced(r"(?<=[a-z]{3})(?=[a-z]{4})", "\xad"),
    "ligatures": replaced("fi|fl", lambda found: {"fi": "ﬁ", "fl": "ﬂ"}[found[0]]),
    "long s": replaced(r"s(?=[a-z])", "ſ", hyphenated(70)),
    "curly": curly,
    "em dashes": replaced(r"(?<=\w)--(?=\w)", "—", plain),
    "line numbers": by_line(lambda n, line: f"{n} {line}", WRAPPED),
    "line numbers with tabs": by_line(lambda n, line: f"{n:6}\t{line}", hyphenated(60)),
    "fifth lines": by_line(lambda n, line: f"{'' if n % 5 else n:>4}  {line}", WRAPPED),
    "right margin": by_line(lambda n, line: line if n % 5 else f"{line:64}{n}", WRAPPED),
    "form feeds": paged("\n\f", WRAPPED),
    "page numbers": paged("\n{}", WRAPPED),
    "pages": paged("\n\n- {} -\n\f", hyphenated(60)),
    "Page 1": paged("\n\nPage {} of 90\n", WRAPPED),
    "running heads": paged("\n\n\fANNUAL MESSAGE {}\n", WRAPPED),
    "notes [1]": replaced(r"(?<=[a-z]{5}[.,])(?= )", "[12]"),
    "notes ¹": replaced(r"(?<=[a-z]{5}[.,])(?= )", "¹²"),
    "notes ^1": replaced(r"(?<=[a-z]{5}[.,])(?= )", "^7"),
    "pages run in": replaced(r" (?=[a-z]{9})", " [Pg 12] "),
    "notes *": replaced(r"(?<=[a-z]{7})(?= )", "*"),
    "notes 1": replaced(r"(?<=[a-z]{5}\.)(?= )", "3"),
    "bold": replaced(r"(?<!\S)([A-Za-z]{7})(?=[ .,])", r"**\1**"),
    "italics": replaced(r"(?<!\S)([a-z]{3} [a-z]{5})(?=[ .,])", r"_\1_", WRAPPED),
}
