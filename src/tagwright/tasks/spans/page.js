// Spans on the server's page.
const parameters = {};

function paragraphs({ texts, answer }) {
  return [element("p", withSpans(texts[0], answer))];
}
