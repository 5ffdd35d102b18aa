// Users' text enters the page only as text nodes.
const [text, partner, token, least, status, result] = ["text", "partner", "token", "least", "status", "result"].map(
  (id) => document.getElementById(id),
);
const hues = new Map();
let task, shown, isBusy, isStale;

function element(tag, children, className = "") {
  const node = Object.assign(document.createElement(tag), { className }, tag === "p" && { dir: "auto" });
  for (const child of children) node.append(child);
  return node;
}

function mark(content, hue, note, light) {
  const node = element("mark", [content]);
  node.style.setProperty("--hue", hue);
  if (light) node.style.setProperty("--light", `${light}%`);
  if (note) node.dataset.note = note;
  return node;
}

function hueOf(label) {
  if (!hues.has(label)) hues.set(label, (200 + 137 * hues.size) % 360);
  return hues.get(label);
}

const isSure = (item) => item.score >= least.valueAsNumber;

function withSpans(content, spans, start = 0, end = content.length) {
  const parts = [];
  for (const span of spans.filter(isSure)) {
    const note = `${span.entity_group} ${span.score.toFixed(2)}`;
    parts.push(content.slice(start, span.start), mark(span.word, hueOf(span.entity_group), note));
    start = span.end;
  }
  return [...parts, content.slice(start, end)];
}

function withEvidence(content, evidence, strongest) {
  const edges = [...new Set([0, content.length, ...evidence.flatMap((item) => [item.start, item.end])])];
  return edges.sort((a, b) => a - b).slice(1).map((end, index) => {
    const covering = evidence.filter((item) => item.start <= edges[index] && edges[index] < item.end);
    const weight = covering.reduce((sum, item) => sum + item.weight, 0);
    const piece = content.slice(edges[index], end);
    return weight ? mark(piece, weight > 0 ? 130 : 0, "", 96 - 24 * Math.min(1, Math.abs(weight) / strongest)) : piece;
  });
}

function paragraphs({ texts, answer }) {
  if (task === "tag") return [element("p", withSpans(texts[0], answer))];
  if (task === "srl") {
    const frames = answer.filter(isSure).map((frame) => [frame, ...frame.arguments].sort((a, b) => a.start - b.start));
    const lines = frames.map((spans) => withSpans(texts[0], spans, spans[0].start, spans.at(-1).end));
    return [element("p", [texts[0]]), ...lines.map((line) => element("p", line, "frame"))];
  }
  const labels = answer.filter((item) => item.label !== null && isSure(item));
  const chips = labels.flatMap((item) => [mark(item.label, hueOf(item.label), item.score.toFixed(2)), " "]);
  const { evidence } = answer[0];
  const strongest = Math.max(...evidence.map((item) => Math.abs(item.weight)));
  const explained = texts.map((its, part) => withEvidence(its, evidence.filter((e) => e.part === part), strongest));
  return [element("p", chips.length ? chips : ["No label is that likely."]), ...explained.map((its) => element("p", its))];
}

function render() {
  document.getElementById("least-value").value = least.valueAsNumber.toFixed(2);
  result.replaceChildren(element("div", shown ? paragraphs(shown) : []));
}

async function ask() {
  const texts = (task === "pair" ? [text, partner] : [text]).map((field) => field.value.toWellFormed?.() ?? field.value);
  if (!texts.some((each) => each.trim())) return null;
  const inputs = task === "pair" ? { text: texts[0], text_pair: texts[1] } : texts[0];
  const parameters = { offsets: "utf-16", ...(task !== "tag" && task !== "srl" && { explain: true, top_k: 5 }) };
  const headers = { "Content-Type": "application/json", ...(token.value && { Authorization: `Bearer ${token.value}` }) };
  const response = await fetch("predict", { method: "POST", headers, body: JSON.stringify({ inputs, parameters }) });
  if (response.status === 401) {
    document.getElementById("token-field").hidden = false;
    throw new Error("This server needs its token.");
  }
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.detail);
  return { texts, answer };
}

// One request at a time, and then one more for whatever was typed meanwhile.
async function update() {
  if ((isStale = isBusy)) return;
  isBusy = true;
  try {
    task ??= (await (await fetch("health")).json()).task;
    partner.hidden = task !== "pair";
    [shown, status.textContent] = [await ask(), ""];
  } catch (error) {
    [shown, status.textContent] = [null, error.message];
  }
  isBusy = false;
  render();
  if (isStale) update();
}

for (const field of [text, partner, token]) field.addEventListener("input", update);
least.addEventListener("input", render);
update();
