// What no saved test reaches, as a flag on each node and edge of a graph.

export function withMarks({ nodes, edges }, untested = { nodes: [], edges: [] }) {
  const marked = new Set([...untested.nodes, ...untested.edges]);
  return {
    nodes: nodes.map((node) => ({ ...node, is_untested: marked.has(node.key) })),
    edges: edges.map((edge) => ({ ...edge, is_untested: marked.has(`${edge.from}>${edge.to}`) })),
  };
}

/** Stays the same while only texts are edited. */
export function outlineOf({ nodes, edges }) {
  return JSON.stringify([nodes.map(({ id }) => id), edges.map(({ from, to }) => [from, to])]);
}
