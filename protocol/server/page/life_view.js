// Life's canvas: drawing, panning and zooming.
import { ARROWS, find } from "./dom.js";
import { Cells } from "./life_cells.js";

export class LifeView {
  /** @param {() => void} onEdit */
  constructor(onEdit) {
    this.onEdit = onEdit;
    this.canvas = find("field", HTMLCanvasElement);
    this.cells = new Cells();
    this.centre = { x: 0, y: 0 };
    this.scale = 14;
    this.canvas.onpointerdown = (event) => this.startDrag(event);
    this.canvas.onkeydown = (event) => this.takeKey(event);
    this.canvas.onfocus = this.canvas.onblur = () => this.draw();
    this.canvas.onwheel = (event) => {
      event.preventDefault();
      this.zoom(event.deltaY < 0 ? 1.2 : 1 / 1.2);
    };
    new ResizeObserver(() => this.draw()).observe(this.canvas);
  }

  /** @param {number} factor */
  zoom(factor) {
    this.scale = Math.min(48, Math.max(0.1, this.scale * factor));
    this.draw();
  }

  fit() {
    if (this.cells.runs.length === 0) return;
    let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
    for (const [x, y, length] of this.cells.runs) {
      [left, right] = [Math.min(left, x), Math.max(right, x + length)];
      [top, bottom] = [Math.min(top, y), Math.max(bottom, y + 1)];
    }
    this.centre = { x: (left + right) / 2, y: (top + bottom) / 2 };
    const { clientWidth, clientHeight } = this.canvas;
    this.scale = Math.min(14, clientWidth / (right - left + 8), clientHeight / (bottom - top + 8));
    this.zoom(1);
  }

  /**
   * @param {PointerEvent} event
   * @returns {[number, number]}
   */
  cellAt(event) {
    return [
      Math.floor(this.centre.x + (event.offsetX - this.canvas.clientWidth / 2) / this.scale),
      Math.floor(this.centre.y + (event.offsetY - this.canvas.clientHeight / 2) / this.scale),
    ];
  }

  /** @param {PointerEvent} start */
  startDrag(start) {
    const pans = find("tool", HTMLSelectElement).value === "pan";
    const isAlive = this.cells.runAt(...this.cellAt(start)) < 0;
    const from = this.centre;
    /** @param {PointerEvent} event */
    const follow = (event) => {
      if (pans) {
        this.centre = {
          x: from.x - (event.clientX - start.clientX) / this.scale,
          y: from.y - (event.clientY - start.clientY) / this.scale,
        };
      } else {
        this.cells.set(...this.cellAt(event), isAlive);
        this.onEdit();
      }
      this.draw();
    };
    this.canvas.setPointerCapture(start.pointerId);
    this.canvas.onpointermove = follow;
    this.canvas.onpointerup = this.canvas.onpointercancel = () => { this.canvas.onpointermove = null; };
    follow(start);
  }

  /** @param {KeyboardEvent} event */
  takeKey(event) {
    const arrow = ARROWS[event.key];
    const [x, y] = [Math.floor(this.centre.x), Math.floor(this.centre.y)];
    if (arrow) {
      this.centre = { x: this.centre.x + arrow[0], y: this.centre.y + arrow[1] };
    } else if (event.key === "Enter" || event.key === " ") {
      this.cells.set(x, y, this.cells.runAt(x, y) < 0);
      this.onEdit();
    } else {
      return;
    }
    event.preventDefault();
    this.draw();
  }

  draw() {
    const { canvas, scale, centre } = this;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    canvas.width = width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    const pen = canvas.getContext("2d");
    if (!pen) return;
    const [left, top] = [width / 2 - centre.x * scale, height / 2 - centre.y * scale];
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.fillStyle = "#211d1a";
    pen.fillRect(0, 0, width, height);
    pen.fillStyle = "#f58a45";
    for (const [x, y, length] of this.cells.runs) {
      pen.fillRect(left + x * scale, top + y * scale, Math.max(length * scale, 1), Math.max(scale, 1));
    }
    if (scale >= 6) {
      pen.fillStyle = "#38322d";
      for (let x = left % scale; x < width; x += scale) pen.fillRect(x, 0, 1, height);
      for (let y = top % scale; y < height; y += scale) pen.fillRect(0, y, width, 1);
    }
    if (!canvas.matches(":focus-visible")) return;
    pen.strokeStyle = "#fff";
    pen.strokeRect(left + Math.floor(centre.x) * scale, top + Math.floor(centre.y) * scale, scale, scale);
  }
}
