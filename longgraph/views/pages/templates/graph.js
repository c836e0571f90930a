// What both graph pages share. A document's text enters the page only as text nodes.
"use strict";

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const style = getComputedStyle(document.documentElement);
const [paper, ink, faint, rule, accent] = ["paper", "ink", "faint", "rule", "accent"].map((name) =>
  style.getPropertyValue(`--${name}`).trim(),
);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

const heading = (text) => element("h2", {}, text);
const note = (text) => element("p", { className: "note" }, text);
const prose = (...parts) => element("p", { className: "text", dir: "auto" }, ...parts);
const badge = (number) => element("span", { className: "number" }, `${number}`);
const back = (onclick) => element("button", { className: "entry back", onclick }, "← Overview");
const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const place = ({ page, section }) => [page && `p. ${page}`, section].filter(Boolean).join(" · ");
const tooltip = (text) => element("div", { dir: "auto" }, shorten(text, 240));

function shorten(text, length) {
  const characters = [...text];
  return characters.length > length ? `${characters.slice(0, length - 1).join("")}…` : text;
}

function portion(shown, total, noun) {
  return `${shown < total ? `${shown} of ` : ""}${count(total, noun)}`;
}

function entry(lead, text, detail, onclick) {
  const body = element("span", { dir: "auto" }, text, detail && element("small", {}, detail));
  return element("button", { className: "entry", onclick }, lead, body);
}

function showPanel(...children) {
  byId("panel").replaceChildren(...children.filter(Boolean));
  byId("panel").scrollTop = 0;
}

function filled(background, border = background) {
  const chosen = { background, border: ink };
  return { background, border, highlight: chosen, hover: chosen };
}

// The forces treat nodes as points or discs, which leaves long words lying on each other.
function separate(network, nodes) {
  const boxes = nodes.map(({ id }) => {
    const { left, right, top, bottom } = network.getBoundingBox(id);
    return { id, ...network.getPosition(id), width: right - left, height: bottom - top };
  });
  for (let round = 0; round < 20; round++) {
    boxes.forEach((one, at) => {
      for (const other of boxes.slice(0, at)) {
        const x = (one.width + other.width) / 2 - Math.abs(one.x - other.x);
        const y = (one.height + other.height) / 2 - Math.abs(one.y - other.y);
        if (x <= 0 || y <= 0) continue;
        const axis = x < y ? "x" : "y";
        const step = (Math.min(x, y) / 2) * (one[axis] < other[axis] ? -1 : 1);
        one[axis] += step;
        other[axis] -= step;
      }
    });
  }
  nodes.update(boxes.map(({ id, x, y }) => ({ id, x, y })));
  network.fit();
}

// With `forces`, the nodes are laid out once, and then hold still.
function draw(container, nodes, edges, forces, iterations = 200) {
  const sets = { nodes: new vis.DataSet(nodes), edges: new vis.DataSet(edges) };
  const network = new vis.Network(container, sets, {
    layout: { randomSeed: 1, improvedLayout: false },
    interaction: { hover: true, tooltipDelay: 150, selectConnectedEdges: false },
    nodes: { shape: "dot", font: { color: ink, face: getComputedStyle(document.body).fontFamily } },
    edges: { smooth: false, chosen: false },
    physics: Boolean(forces) && {
      solver: "forceAtlas2Based",
      forceAtlas2Based: forces,
      stabilization: { iterations, updateInterval: iterations },
    },
  });
  network.once("stabilizationIterationsDone", () => {
    network.setOptions({ physics: false });
    separate(network, sets.nodes);
  });
  return { network, ...sets };
}

function onClick(view, select, clear) {
  view.network.on("click", ({ nodes }) => (nodes.length ? select(nodes[0]) : clear()));
}
