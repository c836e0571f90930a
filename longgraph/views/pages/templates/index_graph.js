const QUESTION = "question";
const segments = new Map(data.segments.map((segment) => [segment.id, segment]));
const sources = [...new Set(data.segments.map((segment) => segment.source))].sort();
const passages = data.answer?.passages ?? [];
const holder = (passage) => segments.get(passage.path.at(-1).id);
const heldBy = (segment) => passages.filter((passage) => holder(passage) === segment);
const cite = (segment, page = segment.page) =>
  [segment.source, place({ ...segment, page })].filter(Boolean).join(" · ");
let local;

// Steps of the golden angle keep any number of hues apart.
function colourOf(source) {
  const at = sources.indexOf(source);
  return `hsl(${(212 + 137.5 * at) % 360}, 62%, ${[56, 44, 66][at % 3]}%)`;
}

function swatch(source) {
  const made = element("span", { className: "swatch" });
  made.style.background = colourOf(source);
  return made;
}

function segmentNode(segment) {
  const color = filled(colourOf(segment.source), paper);
  const node = { id: segment.id, size: 12, color, title: tooltip(`${cite(segment)}: ${segment.text}`) };
  const label = heldBy(segment).map((passage) => passages.indexOf(passage) + 1).join(",");
  if (!label) return node;
  const font = { size: 30, strokeWidth: 5, strokeColor: paper };
  const ring = { shape: "circle", mass: 3, margin: 8, borderWidth: 4 };
  return { ...node, ...ring, label, font, color: { ...color, border: ink } };
}

function pathEdges() {
  const steps = passages.flatMap(({ path }) =>
    path.map(({ id, via }, at) => ({ from: at ? path[at - 1].id : QUESTION, to: id, label: via })),
  );
  const font = { size: 18, color: ink, strokeWidth: 6, strokeColor: paper, align: "middle" };
  const look = { arrows: "to", width: 4, color: ink, font, length: 260 };
  return [...new Map(steps.map((step) => [`${step.from} ${step.to}`, { ...step, ...look }])).values()];
}

// Points of a sunflower's spiral, which fill a disc evenly.
function spiral(at, spacing) {
  const distance = spacing * Math.sqrt(at);
  return { x: distance * Math.cos(2.4 * at), y: distance * Math.sin(2.4 * at) };
}

// Starting each document's segments together lets the layout settle in a few steps.
function startOf(segment) {
  const own = data.segments.filter((other) => other.source === segment.source);
  const centre = spiral(sources.indexOf(segment.source), 55 * Math.sqrt(segments.size / sources.length));
  const offset = spiral(own.indexOf(segment), 30);
  return { x: centre.x + offset.x, y: centre.y + offset.y };
}

function globalGraph() {
  const nodes = data.segments.map((segment) => ({ ...segmentNode(segment), ...startOf(segment) }));
  if (data.answer) {
    const font = { size: 28, color: paper };
    nodes.push({ id: QUESTION, shape: "box", label: "Question", mass: 8, margin: 10, font, color: filled(ink) });
  }
  const color = { color: faint, opacity: 0.4 };
  const edges = [
    ...data.edges.map(([from, to, cosine]) => ({ from, to, color, width: 0.5 + 3 * cosine ** 2 })),
    ...data.segments
      .filter((segment) => segments.has(segment.next))
      .map(({ id, next }) => ({ from: id, to: next, color, dashes: [2, 5] })),
    ...pathEdges(),
  ];
  return draw(byId("graph"), nodes, edges, { centralGravity: 0.02, springLength: 50 }, 70);
}

function emphasize(source) {
  const opacity = (segment) => (source === undefined || segment.source === source ? 1 : 0.15);
  view.nodes.update(data.segments.map((segment) => ({ id: segment.id, opacity: opacity(segment) })));
}

function leave() {
  local?.network.destroy();
  local = undefined;
  emphasize();
}

function markedText(segment) {
  const wanted = new Set(data.answer?.found ? heldBy(segment).map((passage) => passage.text) : []);
  let parts = [segment.text];
  for (const sentence of wanted) {
    const around = (text, at) => (at ? [element("mark", {}, sentence), text] : [text]);
    parts = parts.flatMap((part) => part.split?.(sentence).flatMap(around) ?? [part]);
  }
  return prose(...parts);
}

function select(id) {
  if (id === QUESTION) return overview();
  leave();
  view.network.selectNodes([id]);
  const segment = segments.get(id);
  const { words, edges, totalWords, totalEdges } = segment.local;
  const neighbours = data.edges
    .filter(([from, to]) => from === id || to === id)
    .sort((one, other) => other[2] - one[2])
    .map(([from, to, cosine]) => {
      const other = segments.get(from === id ? to : from);
      const detail = `${cite(other)} · cosine ${cosine.toFixed(2)}`;
      return entry(swatch(other.source), shorten(other.text, 110), detail, () => select(other.id));
    });
  showPanel(
    back(overview),
    heading(`Segment ${segment.position + 1}`),
    note(cite(segment)),
    element("div", { id: "local" }),
    note(
      `Local graph, with ${portion(words.length, totalWords, "word")} and ` +
        `${portion(edges.length, totalEdges, "edge")}: the best connected, and the strongest.`,
    ),
    heading("Text"),
    markedText(segment),
    neighbours.length && heading("Global edges"),
    ...neighbours,
  );
  const look = { shape: "box", margin: 2, color: filled(paper), font: { size: 22 } };
  local = draw(
    byId("local"),
    words.map((word, at) => ({ id: at, label: shorten(word, 18), ...look })),
    edges.map(([from, to]) => ({ from, to, width: 2, color: colourOf(segment.source) })),
    { centralGravity: 0.035, springLength: 50, avoidOverlap: 0.4 },
  );
}

function overview() {
  leave();
  view.network.unselectAll();
  const found = passages.map((passage, at) => {
    const path = ["question", ...passage.path.map((step) => step.via)].join(" → ");
    const detail = `${cite(holder(passage), passage.page)} · ${path}`;
    return entry(badge(at + 1), passage.text, detail, () => select(holder(passage).id));
  });
  const documents = sources.map((source) => {
    const shown = data.segments.filter((segment) => segment.source === source).length;
    return entry(swatch(source), source, `${count(shown, "segment")} shown`, () => emphasize(source));
  });
  const verdict = data.answer?.found ? "Passages" : "Not in these documents. The closest passages";
  showPanel(data.answer && heading(verdict), ...found, heading("Documents"), ...documents);
}

const view = globalGraph();
onClick(view, select, overview);
overview();
