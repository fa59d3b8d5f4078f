import pytest

from xllexeme.archive.formats.inline_markup import without_markup


@pytest.mark.parametrize(
    ("marked", "text"),
    [
        ('<p class="x">Bread &amp; jam.</p>\n<p>Tea.<br>Milk.</p>', "Bread & jam.\n\nTea.\nMilk."),
        ("One.<P>Two.<p>Three.", "One.\n\nTwo.\n\nThree."),
        ("<b>W</b>ater at <a href=/x?a=1 download>the mill</a>.", "Water at the mill."),
        ("&lt;p&gt;Bread &amp;amp; jam.&lt;/p&gt;", "Bread & jam."),
        ("&amp;gt; it&#39;s caf&eacute; &#x41; &amp;c. AT&amp;T;", "> it's café A &c. AT&T;"),
        ("<p>Write &lt;br&gt; there.</p>", "Write <br> there."),
        ("<style>p {color: red}</style>Rain<!-- <b>ad</b> --><script>if (a<b) go()</script>.", "Rain."),
        ("<lead>Fog</lead><place>Hull</place>'s pier <img src='a.png'/>", "Fog Hull's pier"),
        ("<ruby>汽車<rp>(</rp><rt>きしゃ</rt><rp>)</rp></ruby>が", "汽車が"),
        ("<![CDATA[<i>Snow</i> <sic> fell]]>", "Snow <sic> fell"),
    ],
)
def test_tags_and_entities_are_taken_out(marked, text):
    assert without_markup(marked) == text


@pytest.mark.parametrize(
    "text",
    [
        "a < b,  and c > d\n\n\n",
        "if a <b and c> d",
        "AT&T; R&D, &c. x&copy=1 & so on",
        "teh <sic> mill <laughter> I <3 it",
        "Ann <ann@example.org> at <https://example.org/a>",
        "copy <input> <output>, List<String>, <<Bonjour>>",
    ],
)
def test_plain_text_is_left_as_it_is(text):
    assert without_markup(text) == text


@pytest.mark.parametrize("unit", ["<!--", "<a b='", "<a b=c ", "&amp", "<![CDATA[", "<a ", "<script>"])
def test_long_runs_of_unfinished_markup_are_text(unit):
    assert without_markup(unit * 50_000) == unit * 50_000
