// The window on a drawing: it scrolls, is dragged, and zooms.
import { element } from "../dom.js";

const READABLE = 0.72;
const WORTH_FITTING = 0.6; // a little small is better than cut off
const [SMALLEST, LARGEST] = [0.02, 2];
const ZOOM_STEP = 1.25;

export class Viewport {
  #svg;
  #scale = 1;
  #chosenScale = null; // until the operator zooms, the drawing follows the window's width

  constructor() {
    this.window = element("div", { class: "diagram-window", role: "group", "aria-label": "Flow diagram" });
    const button = (text, label, onclick) =>
      element("button", { type: "button", class: "button quiet small", "aria-label": label, title: label, onclick }, text);
    this.controls = element(
      "div",
      { class: "diagram-zoom" },
      button("−", "Zoom out", () => this.#zoom(this.#scale / ZOOM_STEP)),
      button("+", "Zoom in", () => this.#zoom(this.#scale * ZOOM_STEP)),
      button("Fit", "Fit the whole flow, or return to reading size", () => this.#toggleFit()),
      document.fullscreenEnabled && button("Expand", "Expand to the full screen, or return", () => this.#toggleFullScreen()),
    );
    this.window.addEventListener("pointerdown", (event) => this.#drag(event));
    this.window.addEventListener("wheel", (event) => this.#pinch(event), { passive: false });
  }

  show(svg) {
    const { scrollLeft, scrollTop } = this.window;
    this.#svg = svg;
    this.window.replaceChildren(svg);
    this.resize();
    this.window.scrollTo(scrollLeft, scrollTop);
  }

  resize() {
    if (!this.#svg) return;
    const { width, height } = this.#svg.viewBox.baseVal;
    const fitting = Math.min(1, this.window.clientWidth / width);
    this.#scale = this.#chosenScale ?? (fitting >= WORTH_FITTING ? fitting : READABLE);
    this.#svg.setAttribute("width", Math.floor(width * this.#scale));
    this.#svg.setAttribute("height", Math.floor(height * this.#scale));
  }

  /** Scrolls this window only, never the page. */
  centre(node) {
    const [inner, outer] = [node.getBoundingClientRect(), this.window.getBoundingClientRect()];
    this.window.scrollBy(
      inner.x + inner.width / 2 - outer.x - this.window.clientWidth / 2,
      inner.y + inner.height / 2 - outer.y - this.window.clientHeight / 2,
    );
  }

  #toggleFit() {
    const { width, height } = this.#svg.viewBox.baseVal;
    const whole = Math.max(SMALLEST, Math.min(1, this.window.offsetWidth / width, this.window.offsetHeight / height));
    this.#zoom(this.#chosenScale === whole ? null : whole);
  }

  #toggleFullScreen() {
    this.#chosenScale = null;
    if (document.fullscreenElement) document.exitFullscreen();
    else this.window.parentElement.requestFullscreen();
  }

  #zoom(scale) {
    const { scrollLeft, scrollTop, scrollWidth, scrollHeight, clientWidth, clientHeight } = this.window;
    this.#chosenScale = scale && Math.max(SMALLEST, Math.min(LARGEST, scale));
    this.resize();
    this.window.scrollTo(
      ((scrollLeft + clientWidth / 2) / scrollWidth) * this.window.scrollWidth - clientWidth / 2,
      ((scrollTop + clientHeight / 2) / scrollHeight) * this.window.scrollHeight - clientHeight / 2,
    );
  }

  #pinch(event) {
    if (!event.ctrlKey) return;
    event.preventDefault();
    this.#zoom(this.#scale * Math.exp(-event.deltaY / 300));
  }

  #drag({ target, pointerId, pointerType, button }) {
    const svg = this.#svg;
    if (pointerType !== "mouse" || button !== 0 || !svg?.contains(target) || target.closest("button")) return;
    svg.setPointerCapture(pointerId);
    svg.onpointermove = ({ movementX, movementY }) => this.window.scrollBy(-movementX, -movementY);
    svg.onlostpointercapture = () => (svg.onpointermove = null);
  }
}
