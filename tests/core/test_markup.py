from tagwright.core.markup import as_html, coloured
from tagwright.core.spans import Span
from tagwright.tasks.spans.results import draw_spans


def test_users_text_stays_text():
    text = "<script>\x1b[2J"
    lines = draw_spans(text * 2, [Span(0, 12, text, 1, text)], [text])
    assert "<script>" not in as_html(lines)
    assert "\x1b[2J" not in coloured(lines)
