// Labels on the server's page, above the texts with their evidence.
const parameters = { explain: true, top_k: 5 };
const [HUE_FOR, HUE_AGAINST] = [130, 0];

function withEvidence(content, evidence, strongest) {
  const edges = [...new Set([0, content.length, ...evidence.flatMap((item) => [item.start, item.end])])];
  edges.sort((a, b) => a - b);
  return edges.slice(1).map((end, index) => {
    const start = edges[index];
    const covering = evidence.filter((item) => item.start <= start && start < item.end);
    const weight = covering.reduce((sum, item) => sum + item.weight, 0);
    const piece = content.slice(start, end);
    if (!weight) return piece;
    const lightness = 96 - 24 * Math.min(1, Math.abs(weight) / strongest);
    return mark(piece, weight > 0 ? HUE_FOR : HUE_AGAINST, "", lightness);
  });
}

function paragraphs({ texts, answer }) {
  const labels = answer.filter((item) => item.label !== null && isSure(item));
  const chips = labels.flatMap((item) => [mark(item.label, hueOf(item.label), item.score.toFixed(2)), " "]);
  const { evidence } = answer[0];
  const strongest = Math.max(...evidence.map((item) => Math.abs(item.weight)));
  const explained = texts.map((content, part) => {
    const itsEvidence = evidence.filter((item) => item.part === part);
    return element("p", withEvidence(content, itsEvidence, strongest));
  });
  return [element("p", chips.length ? chips : ["No label is that likely."]), ...explained];
}
