// Users' text enters the page only as text nodes.
// task.js, which the model's task provides, defines `textsPerInput`, `parameters` and `paragraphs`.
const [text, partner, token, least, status, result] = ["text", "partner", "token", "least", "status", "result"].map(
  (id) => document.getElementById(id),
);
const hues = new Map();
let shown, isBusy, isStale;

function element(tag, children, className = "") {
  const node = document.createElement(tag);
  node.className = className;
  if (tag === "p") node.dir = "auto";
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

function render() {
  document.getElementById("least-value").value = least.valueAsNumber.toFixed(2);
  result.replaceChildren(element("div", shown ? paragraphs(shown) : []));
}

async function ask() {
  const texts = [text, partner].slice(0, textsPerInput).map((field) => field.value.toWellFormed?.() ?? field.value);
  if (!texts.some((each) => each.trim())) return null;
  const inputs = texts.length === 2 ? { text: texts[0], text_pair: texts[1] } : texts[0];
  const headers = { "Content-Type": "application/json" };
  if (token.value) headers.Authorization = `Bearer ${token.value}`;
  const body = JSON.stringify({ inputs, parameters: { offsets: "utf-16", ...parameters } });
  const response = await fetch("predict", { method: "POST", headers, body });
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
  isStale = isBusy;
  if (isBusy) return;
  isBusy = true;
  try {
    shown = await ask();
    status.textContent = "";
  } catch (error) {
    shown = null;
    status.textContent = error.message;
  }
  isBusy = false;
  render();
  if (isStale) update();
}

partner.hidden = textsPerInput === 1;
for (const field of [text, partner, token]) field.addEventListener("input", update);
least.addEventListener("input", render);
update();
