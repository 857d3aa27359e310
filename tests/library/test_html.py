"""HTML and cards' own tags, as a chat shows them."""

import pytest

from bot.text.html.tree import MAX_MARKUP
from bot.text.markup import without_html

SHOWN = {
    "tags": (
        '<button onclick="a>b">Go</button> <audio controls src=x></audio><del>no</del>',
        "Go ~~no~~",
    ),
    "page": ("```html\n<!DOCTYPE html><style>" + "p{}" * 9000 + "</style><p>Hi</p>```", "Hi"),
    "entities": ("&quot;Hi&quot; &amp; R&D&#x21; ?a=1&copy=2", '"Hi" & R&D! ?a=1&copy=2'),
    "own tags": ("<Sigh>x <y and <B>z</b></Sigh>", "x <y and **z**"),
    "unseen": ("a<!-- <b>x</b> -->b<svg/>c<script>if (a<b) '<p>'</SCRIPT >d<style>p{", "abcd"),
    "unclosed": ("a<br/>b ![map](maps/a(1).png) <title>c <!-- d", "a\nb c"),
    "cut short": ('Rain. <div style="color: re', "Rain."),
    "paragraphs": ("<p>One</p>\n  <p>Two <i> and </i>three</p>", "One\n\nTwo *and* three"),
    "two columns": (
        "<table><tr><td>体力</td><td>10</td></tr><tr><th>Gold:<td>3</table>",
        "体力：10\nGold: 3",
    ),
    "three columns": (
        "<table><tr><th>Who<th>HP<th>Mood<tr><td>Ann<td><td>calm<br>now</table>",
        "**Who | HP | Mood**\nAnn | — | calm now",
    ),
    "lists": ("<ol><li>a<ul><li>b<li>c</ul><li>d</ol>", "1. a\n  - b\n  - c\n2. d"),
    "definitions": ("<dl><dt>Mood</dt><dd>calm</dd></dl>", "Mood: calm"),
    "bar": ("<div>HP<progress value=7 max=10></progress></div>", "HP 7/10"),
    "side by side": (
        '<div style="display:flex"><div>Day 2</div><div>Rain</div><div>Inn</div></div>',
        "Day 2 · Rain · Inn",
    ),
    "label above value": ("<div><div>Place</div><div>The inn</div></div>", "Place: The inn"),
    "neighbours": ("<div><span>Gold</span><span>12</span></div>", "Gold 12"),
    "letters": ("<div><span>H</span><span>i</span></div>", "Hi"),
    "style sheet": (
        "<style>.x b{display:block}.raw{display:none}@media print{.x{display:none}}</style>"
        '<div class="x"><b>Ann</b>Hello<i class="raw">42</i><u hidden>1</u></div><b>!</b>!',
        "**Ann**\nHello\n**!**!",
    ),
    "details": ("<details><summary>秘密</summary>掌柜是贼</details>", "**秘密**\n||掌柜是贼||"),
    "open details": ("<details open><summary>Map</summary>North</details>", "**Map**\nNorth"),
    "nested details": (
        "<details>a || b<details><summary>c</summary>d|</details></details>",
        "||a  b\n**c**\nd| ||",
    ),
    "program": ("Hi.\n```\n<body>Loading<script>load()</script></body>\n```\nBye.", "Hi.\n\nBye."),
    "unfenced program": ("Hi.<html><p>Loading</p><script>go()</script></html>", "Hi."),
    "wrappers": ("<content>\nRain.\n</content>\n<StatusPlaceHolderImpl/>", "Rain."),
    "Chinese tags": ("雨。\n<状态栏>\n体力：10\n</状态栏>", "雨。\n\n体力：10"),
    "a tile": ("<div><div>14</div><div>Foes slain</div></div>", "Foes slain: 14"),
    "a stressed label": ("<div><i style='display:block'>Day</i><span>3</span></div>", "Day: 3"),
    "two rows": (
        "<div><div><i>At</i> inn</div><div><i>By</i> fire</div></div>",
        "*At* inn\n*By* fire",
    ),
    "a tag alone": ("<MORIARTY_CREATE>", ""),
    "fields": ("<status><hp>7</hp>\n<mood>calm</mood></status>", "hp: 7\nmood: calm"),
    "JSON": ('Rain.<hsr_status>\n```json\n{"hp": 7}\n```</hsr_status>', "Rain."),
    "folded JSON": (
        'Rain.<details><summary>Data</summary><pre>[{"a": 1}]</pre></details>',
        "Rain.\n**Data**\n||• a: 1||",
    ),
    "a folded sheet": (
        '<details><summary>Ann</summary>{"hp": {"now": 7, "max": 9}, "tint": "#ffaa00", "ills": [],'
        '"心情": "好", "is_wet": true, "bag": [{"name": "rope", "size": {"m": 3}}]}</details>',
        "**Ann**\n||hp: 7/9\n心情：好\nis wet: ✓\n**bag**\n• name: rope · size: (m: 3)||",
    ),
    "folded JSON that breaks off": ('Rain.<details><summary>A</summary>{"a": </details>', "Rain."),
    "JSON in the open": ('Rain.<details open><summary>A</summary>{"a": 1}</details>', "Rain."),
    "updates": ("Rain.<UpdateVariable>_.set('hp', 7);</UpdateVariable>", "Rain."),
}


@pytest.mark.parametrize("name", SHOWN)
def test_what_is_shown(name):
    written, shown = SHOWN[name]
    assert without_html(written) == shown


@pytest.mark.parametrize(
    "text",
    [
        "She waits. <sigh> <a long pause> 1 < 2 > 0 <3 >_< 读<三体>",
        "<I don't know> why it's so",
        "<@123> <:cat:456> <t:1700000000> <https://example.com/a> <ann@example.com>",
        "Type `<b>`:\n```python\nif a <b and c> d:\n    print('<p>')\n\n\n```",
        "- a <3\n  - b\n\n> c",
    ],
)
def test_prose_and_markdown_stay_as_they_are(text):
    assert without_html(text) == text


@pytest.mark.parametrize(
    "rest",
    [
        '<state>{"culprit": "Bo"}</state>',
        "<!-- culprit -->",
        '<div style="display:none">culprit</div>',
        "```html\n<div>culprit</div><script>go()</script>\n```",
        "<style>.culprit{}</style>",
    ],
)
def test_no_draft_shows_what_the_finished_text_leaves_out(rest):
    text = f"Rain. {rest}"
    assert {without_html(text[:end], is_draft=True).strip() for end in range(5, len(text))} == {
        "Rain."
    }


def test_past_the_limit_tags_are_dropped_unread():
    shown = without_html("<u>a</u>" * MAX_MARKUP + "<script>x</script><details>y</details>end")
    assert set(shown) == set("a end") and shown.endswith("end")
