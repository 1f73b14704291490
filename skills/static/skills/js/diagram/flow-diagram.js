// <flow-diagram> draws a flow, lights a path through it, and dispatches `step-selected`.
import { withAsides } from "./asides.js";
import { draw, lightEdge, patch } from "./drawing.js";
import { layOut, shapeOf } from "./layout.js";
import { outlineOf, withMarks } from "./marks.js";
import { Viewport } from "./viewport.js";

const STEP_KEYS = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1, End: Infinity, Home: -Infinity };

class FlowDiagram extends HTMLElement {
  #viewport;
  #given; // what `show` was last called with
  #untested;
  #graph;
  #shown; // the graph and notes that are drawn, as text
  #shape; // likewise, what was laid out
  #places;
  #drawn = { nodes: [], edges: [] };
  #trail = { path: [] };
  #needsCentring = true;

  connectedCallback() {
    if (this.#viewport) return;
    const [graph, path, notes] = [...this.querySelectorAll("script")].map((data) => JSON.parse(data.textContent));
    this.#viewport = new Viewport();
    this.replaceChildren(this.#viewport.window, this.#viewport.controls);
    this.addEventListener("click", (event) => this.#select(event));
    this.addEventListener("keydown", (event) => this.#move(event));
    new ResizeObserver(() => requestAnimationFrame(() => this.#settle())).observe(this);
    this.#trail = { path: path || [], current: this.dataset.current, finished: "finished" in this.dataset };
    this.show(graph || { nodes: [], edges: [] }, notes || {});
  }

  /** `notes` has a few words for any step, by its id. */
  show(graph, notes = {}) {
    // Marks go by position, so those of another flow would sit on the wrong steps.
    if (this.#given && outlineOf(this.#given[0]) !== outlineOf(graph)) this.#untested = undefined;
    this.#given = [graph, notes];
    const shown = JSON.stringify([graph, notes, this.#untested]);
    if (shown === this.#shown) return;
    [this.#shown, this.#graph] = [shown, withAsides(withMarks(graph, this.#untested))];
    this.hidden = graph.nodes.length === 0;
    if (this.hidden) return;

    const shape = shapeOf(this.#graph, Object.keys(notes).length > 0);
    const hasMoved = JSON.stringify(shape) !== this.#shape;
    if (hasMoved) [this.#shape, this.#places] = [JSON.stringify(shape), layOut(shape)];
    const focused = this.#steps.indexOf(document.activeElement);
    if (hasMoved) {
      this.#drawn = draw(this.#graph, this.#places, notes);
      this.#viewport.show(this.#drawn.svg);
    } else {
      patch(this.#drawn, this.#graph, this.#places, notes);
    }
    this.#makeTabStop(this.#steps[focused] ?? this.#steps[0]);
    this.#steps[focused]?.focus({ preventScroll: true });
    this.#paint();
    if (hasMoved) this.#settle();
  }

  /** `untested` has the keys of the `nodes`, and the "from>to" of the `edges`, that no saved test reaches. */
  mark(untested) {
    this.#untested = untested;
    this.show(...this.#given);
  }

  /** `path` has step ids in order; `finished` says that it ran on to the flow's end. */
  light({ path = [], current = null, finished = false }) {
    this.#trail = { path, current, finished };
    this.#needsCentring = true;
    if (this.hidden) return;
    this.#paint();
    this.#settle();
  }

  get #steps() {
    return this.#drawn.nodes.filter((node) => node.matches("button"));
  }

  #paint() {
    const { nodes, edges } = this.#graph;
    const { path, current, finished } = this.#trail;
    const keys = new Map(nodes.map((node) => [node.id, node.key]));
    const walk = path.length ? ["start", ...path.map((id) => keys.get(id))] : [];
    if (finished) {
      const ends = new Set(nodes.filter(({ type }) => type === "finish").map(({ key }) => key));
      walk.push(edges.find(({ from, to }) => from === walk.at(-1) && ends.has(to))?.to);
    }
    const visited = new Set(walk);
    const moves = new Set(walk.slice(1).map((key, index) => `${walk[index]}>${key}`));
    nodes.forEach(({ id, key }, index) => {
      this.#drawn.nodes[index].classList.toggle("lit", visited.has(key));
      this.#drawn.nodes[index].ariaCurrent = current && id === current ? "step" : null;
    });
    edges.forEach(({ from, to }, index) => lightEdge(this.#drawn.edges[index], moves.has(`${from}>${to}`)));
  }

  #settle() {
    if (!this.clientWidth) return;
    this.#viewport.resize();
    if (!this.#needsCentring) return;
    const { current, path } = this.#trail;
    const latest = this.#steps.find((step) => step.dataset.step === (current || path.at(-1)));
    this.#viewport.centre(latest ?? this.#drawn.nodes[0]);
    this.#needsCentring = false;
  }

  async #select({ target }) {
    const step = target.closest("[data-step]");
    if (!step) return;
    this.#makeTabStop(step);
    if (document.fullscreenElement) await document.exitFullscreen();
    this.dispatchEvent(new CustomEvent("step-selected", { bubbles: true, detail: { id: step.dataset.step } }));
  }

  /** The steps are one stop for Tab, and the arrow keys move among them. */
  #move(event) {
    const steps = this.#steps;
    const index = steps.indexOf(event.target);
    if (index < 0 || !(event.key in STEP_KEYS)) return;
    event.preventDefault();
    const next = steps[Math.max(0, Math.min(steps.length - 1, index + STEP_KEYS[event.key]))];
    this.#makeTabStop(next);
    next.focus();
  }

  #makeTabStop(chosen) {
    for (const step of this.#steps) {
      const tabIndex = step === chosen ? 0 : -1;
      if (step.tabIndex !== tabIndex) step.tabIndex = tabIndex;
    }
  }
}

customElements.define("flow-diagram", FlowDiagram);
