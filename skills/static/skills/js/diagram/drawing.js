// The SVG of a graph that has been laid out. Texts are HTML inside it, which wraps, cuts and turns them for us.
import { element, icon } from "../dom.js";

const ARROWHEADS = ["plain", "failure", "lit"];

export function draw(graph, places, notes) {
  const titles = new Map(graph.nodes.map((node) => [node.key, node.title]));
  const exits = new Map(graph.nodes.map((node) => [node.key, []]));
  for (const { from, to, label } of graph.edges) exits.get(from).push(`${label || "then"}: ${titles.get(to)}`);

  const edges = graph.edges.map((edge, index) => drawEdge(edge, places.edges[index]));
  const nodes = graph.nodes.map((node) =>
    "id" in node
      ? drawStep(node, notes.get(node.id), exits.get(node.key))
      : element("div", { class: `diagram-marker ${node.type}`, title: node.title }, element("bdi", {}, node.title)),
  );
  const boxes = nodes.map((node, index) => inBox(places.nodes[index], node));
  const svg = element("svg:svg", { viewBox: `0 0 ${places.width} ${places.height}` }, ARROWHEADS.map(arrowhead), edges, boxes);
  return { svg, nodes, edges };
}

export function lightEdge(drawn, isLit) {
  drawn.classList.toggle("lit", isLit);
  const head = isLit ? "lit" : drawn.matches(".failure") ? "failure" : "plain";
  drawn.firstChild.setAttribute("marker-end", `url(#arrowhead-${head})`);
}

function drawStep(node, note, exits) {
  return element(
    "button",
    {
      type: "button",
      class: `diagram-step type-${node.type}`,
      "data-step": node.id,
      title: [node.title, node.hint].filter(Boolean).join("\n"),
      "aria-description": [node.type_name, ...exits].join("; "),
    },
    element("span", { class: "diagram-icon" }, icon(node.type === "unknown" ? "alert" : node.type)),
    element(
      "span",
      { class: "grow" },
      element("strong", { dir: "auto" }, node.title),
      element("span", { dir: "auto" }, node.hint || node.type_name),
      note != null && element("em", { dir: "auto" }, note),
    ),
  );
}

function drawEdge({ label, is_failure }, place) {
  const words = element("div", { class: "diagram-label", title: label }, element("span", { dir: "auto" }, label));
  return element(
    "svg:g",
    { class: `diagram-edge ${is_failure ? "failure" : ""}` },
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
