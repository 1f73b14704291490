// The SVG of a graph that has been laid out. Texts are HTML inside it, which wraps, cuts and turns them for us.
import { element, icon } from "../dom.js";

const ARROWHEADS = ["plain", "failure", "lit"];
const UNTESTED = " (not tested)";

export function draw(graph, places, notes) {
  const parts = partsOf(graph, places, notes);
  const [nodes, edges] = [parts.nodes.map(drawNode), parts.edges.map(drawEdge)];
  const boxes = nodes.map((node, index) => inBox(places.nodes[index], node));
  const svg = element("svg:svg", { viewBox: `0 0 ${places.width} ${places.height}` }, ARROWHEADS.map(arrowhead), edges, boxes);
  return { svg, nodes, edges, parts };
}

/** Bring a drawing up to date with a graph of the same shape, touching only what differs. */
export function patch(drawn, graph, places, notes) {
  const parts = partsOf(graph, places, notes);
  for (const [kind, drawPart] of Object.entries({ nodes: drawNode, edges: drawEdge })) {
    parts[kind].forEach((part, index) => {
      if (JSON.stringify(part) === JSON.stringify(drawn.parts[kind][index])) return;
      const fresh = drawPart(part);
      drawn[kind][index].replaceWith(fresh);
      drawn[kind][index] = fresh;
    });
  }
  drawn.parts = parts;
}

/** Each node and edge, with all that drawing it takes. */
function partsOf({ nodes, edges }, places, notes) {
  const titles = new Map(nodes.map((node) => [node.key, node.title]));
  const exits = new Map(nodes.map((node) => [node.key, []]));
  for (const { from, to, label, is_untested } of edges) exits.get(from).push(`${label || "then"}: ${titles.get(to)}${is_untested ? UNTESTED : ""}`);
  const noted = new Map(Object.entries(notes));
  return {
    nodes: nodes.map((node) => ({ ...node, note: noted.get(node.id), exits: exits.get(node.key) })),
    edges: edges.map((edge, index) => ({ ...edge, place: places.edges[index] })),
  };
}

export function lightEdge(drawn, isLit) {
  if (drawn.matches(".lit") === isLit && drawn.firstChild.hasAttribute("marker-end")) return;
  drawn.classList.toggle("lit", isLit);
  const head = isLit ? "lit" : drawn.matches(".failure") ? "failure" : "plain";
  drawn.firstChild.setAttribute("marker-end", `url(#arrowhead-${head})`);
}

function drawNode(node) {
  if ("id" in node) return drawStep(node);
  return element("div", { class: `diagram-marker ${node.type}`, title: node.title }, element("bdi", {}, node.title));
}

function drawStep(node) {
  return element(
    "button",
    {
      type: "button",
      class: `diagram-step is-${node.type} ${node.is_untested ? "untested" : ""}`,
      "data-step": node.id,
      title: [node.title, node.hint, node.aside && `${node.aside.label} → ${node.aside.title}`].filter(Boolean).join("\n"),
      "aria-description": [node.type_name, ...node.exits].join("; "),
    },
    element("span", { class: "diagram-icon" }, icon(node.type === "unknown" ? "alert" : node.type)),
    element(
      "span",
      { class: "grow" },
      element("strong", { dir: "auto" }, node.title),
      element("span", { dir: "auto" }, node.hint || node.type_name),
      node.aside && drawAside(node.aside),
      node.note != null && element("em", { dir: "auto" }, node.note),
    ),
    node.is_untested && element("span", { class: "diagram-untested" }, "not tested"),
  );
}

function drawAside({ title, is_untested }) {
  const marked = is_untested ? { class: "untested", title: `If it fails → ${title}${UNTESTED}` } : {};
  return element("small", marked, "if it fails → ", element("bdi", {}, title));
}

function drawEdge({ label, is_failure, is_untested, place }) {
  const words = element("div", { class: "diagram-label", title: label }, element("span", { dir: "auto" }, label));
  return element(
    "svg:g",
    { class: `diagram-edge ${is_failure ? "failure" : ""} ${is_untested ? "untested" : ""}` },
    element("svg:path", { d: place.curve }),
    label !== "" && inBox(place.label, words),
  );
}

function inBox({ x, y, width, height }, content) {
  return element("svg:foreignObject", { x: x - width / 2, y: y - height / 2, width, height }, content);
}

function arrowhead(kind) {
  const size = { markerWidth: 8, markerHeight: 8, refX: 7, refY: 4, markerUnits: "userSpaceOnUse" };
  return element(
    "svg:marker",
    { id: `arrowhead-${kind}`, class: kind, orient: "auto", ...size },
    element("svg:path", { d: "M0,0 L8,4 L0,8 z" }),
  );
}
