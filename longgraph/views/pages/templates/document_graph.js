const sentences = new Map(data.sentences.map((sentence) => [sentence.id, sentence]));
const percent = (share) => `${(100 * share).toFixed(share < 0.1 ? 1 : 0)}%`;
let view;

function sentenceNode({ id, text, shade, number }, size) {
  const node = { id, title: tooltip(text) };
  if (number) {
    const font = { color: paper, size: 1.5 * size };
    return { ...node, shape: "circle", label: `${number}`, font, color: filled(accent) };
  }
  const color = filled(`hsl(${46 - 18 * shade}, ${25 + 75 * Math.sqrt(shade)}%, ${80 - 28 * shade}%)`);
  return { ...node, size: size * (0.6 + 0.6 * shade), color };
}

// `graph` has nodes, edges as [source, target, attention], and the words for its panel.
function show(graph) {
  view?.network.destroy();
  for (const button of document.querySelectorAll("nav button")) {
    button.setAttribute("aria-pressed", button.id === graph.button);
  }
  byId("legend").textContent = graph.legend;
  const strongest = Math.max(1e-4, ...graph.edges.filter(graph.isUsual).map((edge) => edge[2]));

  function edgesAround(selected) {
    return graph.edges.flatMap((edge, id) => {
      const [from, to, attention] = edge;
      const own = graph.touches(edge, selected);
      if (from === to || !(own || graph.isUsual(edge))) return [];
      const weight = Math.min(attention / strongest, 1);
      const opacity = own ? 0.9 : selected === undefined ? 0.2 + 0.5 * weight : 0.1;
      const color = { color: own ? accent : faint, opacity };
      return [{ id, from, to, color, width: own ? 1 + 7 * weight : 0.5 + 3 * weight }];
    });
  }

  function redraw(selected) {
    view.edges.clear();
    view.edges.add(edgesAround(selected));
    view.network.selectNodes(selected === undefined ? [] : [selected]);
  }

  function select(id) {
    redraw(id);
    const sentence = sentences.get(id);
    const rows = graph.edges
      .filter((edge) => graph.touches(edge, id))
      .sort((one, other) => other[2] - one[2])
      .map(([from, to, attention]) => {
        const other = to === id ? from : to;
        const share = element("span", { className: "share" }, percent(attention));
        const text = other === id ? "itself" : shorten(graph.name(other), 110);
        return entry(share, text, "", () => select(other));
      });
    const [title, detail] = sentence ? describe(sentence) : graph.describe(id);
    const given = graph.edges.reduce((sum, [, to, share]) => sum + (to === id ? share : 0), 0);
    showPanel(
      back(overview),
      heading(title),
      prose(graph.name(id)),
      note(detail),
      heading(graph.listHeading(id)),
      ...rows,
      given > 0 && given < 0.99 && note(`${percent(1 - given)} goes to nodes that are not shown.`),
    );
  }

  function overview() {
    redraw();
    const rows = data.sentences
      .filter((sentence) => sentence.number)
      .map((each) => entry(badge(each.number), each.text, describe(each)[1], () => select(each.id)));
    showPanel(heading("Summary"), ...rows);
  }

  view = draw(byId("graph"), graph.nodes, edgesAround(), graph.forces);
  onClick(view, select, overview);
  overview();
}

function describe(sentence) {
  const facts = [place(sentence), `score ${sentence.score.toFixed(3)}`];
  return [`Sentence ${sentence.id + 1}`, facts.filter(Boolean).join(" · ")];
}

// Sentences stand on a ring in reading order, with their part's heading outside it.
function sentenceGraph() {
  const parts = new Map();
  for (const sentence of data.sentences) {
    parts.set(sentence.part, [...(parts.get(sentence.part) ?? []), sentence]);
  }
  const partName = (id) => parts.get(id)[0].section ?? `Part ${id - data.total + 1}`;
  const slots = sentences.size + parts.size + data.sentences.filter((each) => each.number).length;
  const radius = Math.max(260, 2.6 * slots);
  const at = (slot, distance) => {
    const angle = (2 * Math.PI * slot) / slots;
    return { x: distance * Math.sin(angle), y: -distance * Math.cos(angle) };
  };
  const box = { shape: "box", color: filled(paper, rule), font: { size: radius / 28 } };
  const nodes = [{ ...box, id: data.whole, label: "Document", x: 0, y: 0 }];
  let slot = 0;
  let labelled = -slots / 40;
  for (const [id, members] of parts) {
    const first = slot;
    for (const sentence of members) {
      const room = sentence.number ? 2 : 1;
      const size = sentence.number ? Math.max(11, radius / 38) : 11;
      nodes.push({ ...sentenceNode(sentence, size), ...at(slot + room / 2, radius) });
      slot += room;
    }
    const middle = (first + slot) / 2;
    const part = { ...box, id, title: tooltip(partName(id)) };
    // Headings take more room around the ring at its top and foot than at its sides.
    const apart = (slots * (1 + 1.6 * Math.cos((2 * Math.PI * middle) / slots) ** 8)) / 48;
    if (middle - labelled >= apart && slots - middle >= apart / 2) {
      const { x, y } = at(middle, 1.13 * radius);
      nodes.push({ ...part, label: shorten(partName(id), 20), x: 1.16 * x, y });
      labelled = middle;
    } else {
      nodes.push({ ...part, shape: "square", size: 4, ...at(middle, 1.055 * radius) });
    }
    slot += 1;
  }

  const isDistant = ([from, to]) => sentences.has(from) && sentences.has(to) && Math.abs(from - to) > 2;
  const best = new Map();
  for (const link of data.links.filter(isDistant)) {
    if (!(best.get(link[1])?.[2] >= link[2])) best.set(link[1], link);
  }
  const which = sentences.size < data.total ? ", those that score highest," : "";
  return {
    button: "show-sentences",
    nodes,
    edges: data.links,
    isUsual: (link) => best.get(link[1]) === link,
    touches: ([, to], id) => to === id,
    name: (id) => sentences.get(id)?.text ?? (parts.has(id) ? partName(id) : "The whole document"),
    describe: (id) => [
      parts.has(id) ? "Part" : "Document",
      "Distant sentences hear of each other through this node.",
    ],
    listHeading: () => "Attends to",
    legend:
      `Showing ${portion(sentences.size, data.total, "sentence")}${which} clockwise from the top. ` +
      "Larger and more orange means a higher score; the numbered ones are the summary. A line joins each " +
      "to the distant sentence that it attends to most. Click a node for its edges.",
  };
}

function wordGraph() {
  const words = new Map(data.words.map((word) => [`word ${word.id}`, word]));
  const wordNodes = [...words].map(([id, { text, chance }]) => ({
    id,
    shape: "box",
    label: shorten(text, 24),
    margin: 3,
    color: filled(paper),
    font: { size: 15 + 13 * chance },
  }));
  return {
    button: "show-words",
    nodes: [...data.wordSentences.map((id) => sentenceNode(sentences.get(id), 15)), ...wordNodes],
    edges: data.wordEdges.map(([word, sentence, attention]) => [`word ${word}`, sentence, attention]),
    forces: { gravitationalConstant: -70, centralGravity: 0.02, springLength: 60, avoidOverlap: 0.6 },
    isUsual: () => true,
    touches: ([from, to], id) => from === id || to === id,
    name: (id) => (sentences.get(id) ?? words.get(id)).text,
    describe: (id) => [
      "Word",
      `in ${count(words.get(id).sentences, "sentence")} · ` +
        `${percent(words.get(id).chance)} likely to be in a good summary`,
    ],
    listHeading: (id) => (words.has(id) ? "Attended to by" : "Attends to"),
    legend:
      `Showing ${portion(data.wordSentences.length, data.total, "sentence")} and ` +
      `${portion(words.size, data.totalWords, "word")}: the highest scores, and what they attend to ` +
      "most. A thicker line is more attention; a larger word is likelier in a good summary.",
  };
}

byId("show-sentences").onclick = () => show(sentenceGraph());
byId("show-words").onclick = () => show(wordGraph());
show(sentenceGraph());
