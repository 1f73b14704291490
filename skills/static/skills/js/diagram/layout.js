// Where each node, arrow and label goes.
import { Graph, layout } from "../../vendor/dagre-3.1.5/dagre.esm.js";

const MARGIN = 16;
const LINE = 18;
const LOOP_WIDTH = 26;
const MARKERS = { start: [72, 26], finish: [72, 26], missing: [150, 26] };

function nodeSize(node, hasNotes) {
  const [width, height] = MARKERS[node.type] ?? [184, 50 + LINE * (hasNotes + Boolean(node.aside))];
  return { width, height };
}

/** In a few fixed sizes, so that typing in a condition seldom moves anything. */
function labelSize({ label }) {
  if (!label) return { width: 0, height: 0 };
  if (label.length <= 10) return { width: 76, height: 20 };
  return label.length <= 17 ? { width: 132, height: 20 } : { width: 150, height: 36 };
}

/** Two graphs with the same shape have the same layout. */
export function shapeOf({ nodes, edges }, hasNotes) {
  return {
    nodes: nodes.map((node) => ({ key: node.key, ...nodeSize(node, hasNotes) })),
    edges: edges.map((edge) => ({ from: edge.from, to: edge.to, ...labelSize(edge) })),
  };
}

/** Boxes by their centres, in the order of the shape's nodes and edges. */
export function layOut({ nodes, edges }) {
  const graph = new Graph().setGraph({ nodesep: 14, edgesep: 12, ranksep: 30, marginx: MARGIN, marginy: MARGIN });
  // A step that leads to itself is widened, to hold the loop and its label at its side.
  const loops = new Map(edges.filter(({ from, to }) => from === to).map((edge) => [edge.from, edge]));
  const room = (key) => (loops.has(key) ? LOOP_WIDTH + loops.get(key).width : 0);
  for (const { key, width, height } of nodes) graph.setNode(key, { width: width + room(key), height });
  for (const { from, to, width, height } of edges) {
    if (from !== to) graph.setEdge(from, to, { width, height, labelpos: "c" });
  }
  layout(graph);

  const boxes = new Map(
    nodes.map(({ key, width, height }) => {
      const { x, y } = graph.node(key);
      return [key, { x: x - room(key) / 2, y, width, height }];
    }),
  );
  const { width, height } = graph.graph();
  return {
    width,
    height,
    nodes: [...boxes.values()],
    edges: edges.map((edge) =>
      edge.from === edge.to
        ? loop(boxes.get(edge.from), edge)
        : arrow(boxes.get(edge.from), boxes.get(edge.to), graph.edge(edge.from, edge.to)),
    ),
  };
}

function loop(box, { width, height }) {
  const [x, reach] = [box.x + box.width / 2, LOOP_WIDTH + 4];
  return {
    curve: `M${x},${box.y + 12} c${reach},8 ${reach},-32 0,-24`,
    label: { x: x + LOOP_WIDTH + width / 2, y: box.y, width, height },
  };
}

function arrow(from, to, { points, x, y, width, height }) {
  const bends = points.slice(1, -1);
  const [start, ...rest] = [port(from, bends[0]), ...bends, port(to, bends.at(-1))];
  const curves = rest.map((point, index) => {
    const last = rest[index - 1] ?? start;
    const middle = (last.y + point.y) / 2;
    return `C${last.x},${middle} ${point.x},${middle} ${point.x},${point.y}`;
  });
  return { curve: `M${start.x},${start.y} ${curves.join(" ")}`, label: { x, y, width, height } };
}

/** The place on a box's top or bottom that faces a point. */
function port(box, toward) {
  const reach = Math.max(0, box.width / 2 - 30);
  const offset = Math.max(-reach, Math.min(reach, toward.x - box.x));
  return { x: box.x + offset, y: box.y + (Math.sign(toward.y - box.y) * box.height) / 2 };
}
