// The window on a drawing: it scrolls, is dragged, and zooms.
import { element } from "../dom.js";

const WORTH_FITTING = 0.6; // a little small is better than cut off
const [SMALLEST, LARGEST] = [0.02, 2];
const ZOOM_STEP = 1.25;

export class Viewport {
  #svg;
  #scale = 1;
  #chosenScale = null; // set once the operator zooms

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

  /** Until the operator zooms, no step is beyond the sides, nor below if all can still be read. */
  resize() {
    if (!this.#svg) return;
    if (this.#chosenScale) return this.#drawAt(this.#chosenScale);
    const { width, height } = this.#svg.viewBox.baseVal;
    const smallest = Number(getComputedStyle(this.window).getPropertyValue("--smallest-scale")) || SMALLEST;
    const across = () => Math.max(smallest, Math.min(1, this.window.clientWidth / width));
    this.#drawAt(across()); // which settles the window's height, and whether it has a scroll bar
    const down = this.window.clientHeight / height;
    const isTooTall = this.window.scrollHeight > this.window.clientHeight;
    this.#drawAt(isTooTall && down >= Math.max(smallest, WORTH_FITTING) ? Math.min(across(), down) : across());
  }

  #drawAt(scale) {
    const { width, height } = this.#svg.viewBox.baseVal;
    this.#scale = scale;
    this.#svg.setAttribute("width", Math.floor(width * scale));
    this.#svg.setAttribute("height", Math.floor(height * scale));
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
    this.#zoom(Math.abs(this.#scale / whole - 1) < 0.05 ? 1 : whole);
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
