// Draws a position, and turns clicks, taps and keys into one of the engine's legal moves.
import { ARROWS, find, make } from "./dom.js";
import { CHESS_MEN } from "./games.js";

/**
 * @typedef {import("./games.js").Cell} Cell
 * @typedef {object} View
 * @property {import("./games.js").Look} look
 * @property {string} diagram
 * @property {string[]} moves Those that the user may play now.
 * @property {string} lastMove
 * @property {boolean} isTurned
 */

const SVG = "http://www.w3.org/2000/svg";

/**
 * @param {import("./games.js").Piece} piece
 * @returns {SVGElement}
 */
function drawing(piece) {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", "0 0 100 100");
  svg.classList.add(piece.isFirst ? "first" : "second");
  svg.appendChild(document.createElementNS(SVG, "use")).setAttribute("href", `#${piece.shape}`);
  return svg;
}

export class Board {
  /** @param {(move: string) => void} onMove */
  constructor(onMove) {
    this.onMove = onMove;
    this.element = find("board", HTMLElement);
    this.chosen = "";
    /** @type {HTMLButtonElement[]} */
    this.buttons = [];
    this.cursor = 0;
  }

  /**
   * @param {View} view
   * @param {string} chosen The cell that a step would start from.
   */
  draw(view, chosen = "") {
    const hadFocus = this.element.contains(document.activeElement);
    this.chosen = chosen;
    this.buttons = [];
    const grids = view.look.read(view.diagram);
    if (view.isTurned) grids[0].reverse().forEach((row) => row.reverse());
    this.element.replaceChildren(...grids.map((rows) => this.grid(view, rows)));
    this.moveCursor(this.cursor, hadFocus);
    this.offer(view.moves.includes("pass") ? [["Pass", "pass"]] : []);
  }

  /**
   * @param {View} view
   * @param {Cell[][]} rows
   * @returns {HTMLElement}
   */
  grid(view, rows) {
    const width = rows[0].length;
    const grid = make("div");
    grid.className = "grid";
    grid.style.setProperty("--columns", String(width));
    rows.forEach((row, y) => row.forEach((cell, x) => {
      const button = this.button(view, cell, width);
      // Where a column's cells share a name, only the ends of its pile are marked.
      const [above, below] = [rows[y - 1]?.[x], rows[y + 1]?.[x]];
      const isPile = (above ?? below).name === cell.name;
      if (isPile && (cell.piece || (below && !below.piece))) button.classList.remove("legal");
      if (isPile && (!cell.piece || above?.piece)) button.classList.remove("last");
      const edges = { left: x === 0, right: x === width - 1, top: !above, bottom: !below };
      for (const [edge, isOn] of Object.entries(edges)) button.classList.toggle(edge, isOn);
      button.classList.toggle("dark", (x + y) % 2 === 1);
      if (!isPile && (edges.left || edges.bottom)) button.dataset.label = cell.name;
      grid.append(button);
    }));
    return grid;
  }

  /**
   * @param {View} view
   * @param {Cell} cell
   * @param {number} width
   * @returns {HTMLButtonElement}
   */
  button(view, { name, piece }, width) {
    const { steps, sides } = view.look;
    const moves = view.moves.filter((move) =>
      steps ? this.chosen !== "" && move.startsWith(this.chosen + name) : move === name);
    const isMovable = steps && view.moves.some((move) => move.startsWith(name));
    const lastCells = steps ? [view.lastMove.slice(0, 2), view.lastMove.slice(2, 4)] : [view.lastMove];
    const button = piece ? make("button", drawing(piece)) : make("button");
    const contents = piece ? `, ${sides[piece.isFirst ? 0 : 1]} ${piece.shape}` : "";
    button.setAttribute("aria-label", name + contents + (moves.length > 0 ? ", legal move" : ""));
    button.dataset.cell = button.title = name;
    button.className = "cell";
    button.classList.toggle("legal", moves.length > 0);
    button.classList.toggle("movable", isMovable && this.chosen === "");
    button.classList.toggle("chosen", name === this.chosen);
    button.classList.toggle("last", lastCells.includes(name));
    const place = this.buttons.push(button) - 1;
    button.onclick = () => {
      this.cursor = place;
      if (moves.length === 1) this.onMove(moves[0]);
      else if (moves.length > 1) this.offer(moves.map((move) => [CHESS_MEN[move[4]], move]))[0].focus();
      else this.draw(view, isMovable && name !== this.chosen ? name : "");
    };
    button.onkeydown = (event) => {
      const arrow = ARROWS[event.key];
      if (!arrow) return;
      event.preventDefault();
      const next = place + arrow[0] + arrow[1] * width;
      if (this.buttons[next]) this.moveCursor(next, true);
    };
    return button;
  }

  /**
   * The Tab key stops at one cell only.
   * @param {number} place
   * @param {boolean} takesFocus
   */
  moveCursor(place, takesFocus) {
    this.cursor = Math.min(place, this.buttons.length - 1);
    this.buttons.forEach((button, each) => { button.tabIndex = each === this.cursor ? 0 : -1; });
    if (takesFocus) this.buttons[this.cursor].focus({ preventScroll: true });
  }

  /**
   * Moves that no cell stands for.
   * @param {string[][]} choices Each a label and a move.
   * @returns {HTMLButtonElement[]}
   */
  offer(choices) {
    const buttons = choices.map(([label, move]) => {
      const button = make("button", label[0].toUpperCase() + label.slice(1));
      button.onclick = () => {
        this.moveCursor(this.cursor, true);
        this.onMove(move);
      };
      return button;
    });
    find("choices", HTMLElement).replaceChildren(...buttons);
    return buttons;
  }
}
