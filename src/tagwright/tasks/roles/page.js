// Frames on the server's page: the text, and below it a line for each.
const parameters = {};

function paragraphs({ texts, answer }) {
  const lines = answer.filter(isSure).map((frame) => {
    const spans = [frame, ...frame.arguments].sort((a, b) => a.start - b.start);
    return element("p", withSpans(texts[0], spans, spans[0].start, spans.at(-1).end), "frame");
  });
  return [element("p", [texts[0]]), ...lines];
}
