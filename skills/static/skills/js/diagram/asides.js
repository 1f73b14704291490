/**
 * Many steps fail to one place, and an arrow from each would bury the flow. So such a failure
 * becomes an `aside`, written in its step's box, as long as another arrow leads to that place.
 */
export function withAsides({ nodes, edges }) {
  const titles = new Map(nodes.map(({ key, title }) => [key, title]));
  const reached = new Set(edges.filter((edge) => !edge.is_failure).map(({ to }) => to));
  const asides = new Map();
  for (const edge of edges.toReversed()) {
    if (!edge.is_failure || edge.from === edge.to) continue;
    if (reached.has(edge.to)) asides.set(edge.from, { ...edge, title: titles.get(edge.to) });
    reached.add(edge.to);
  }
  return {
    nodes: nodes.map((node) => ({ ...node, aside: asides.get(node.key) })),
    edges: edges.filter((edge) => !(edge.is_failure && asides.has(edge.from))),
  };
}
