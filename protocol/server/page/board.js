// Draws a position, and turns clicks, taps, drags and keys into one of the engine's legal moves.
import { ARROWS, find, make, shape } from "./dom.js";
import { allowDragging } from "./drag.js";
import { CHESS_MEN } from "./games.js";

/**
 * @typedef {import("./games.js").Cell} Cell
 * @typedef {object} View
 * @property {import("./games.js").Look} look
 * @property {string} diagram
 * @property {string[]} moves Those that the user may play now.
 * @property {string} lastMove
 * @property {boolean} isTurned
 * @property {boolean | undefined} firstIsChecked Undefined if neither king is in check.
 *
 * @typedef {object} DrawnCell
 * @property {string} name
 * @property {string} label
 * @property {HTMLButtonElement} button
 * @property {boolean} showsMove
 */

const PROMOTIONS = "qrbn";

/**
 * @param {import("./games.js").Piece} piece
 * @returns {SVGElement}
 */
function drawing(piece) {
  const svg = shape("svg", { viewBox: "0 0 100 100", class: piece.isFirst ? "first" : "second" });
  svg.append(shape("use", { href: `#${piece.shape}` }));
  return svg;
}

export class Board {
  /** @param {(move: string) => void} onMove */
  constructor(onMove) {
    this.onMove = onMove;
    this.element = find("board", HTMLElement);
    /** @type {View | undefined} */
    this.view = undefined;
    // The cell that a step would start from.
    this.chosen = "";
    /** @type {DrawnCell[]} */
    this.cells = [];
    this.cursor = 0;
    allowDragging(this.element, (name) => this.choose(name), (name) => {
      if (name !== this.chosen && !this.moveTo(name)) this.choose("");
    });
    // Only the keyboard focuses a cell, so that after a click the arrow keys step through the game.
    this.element.onmousedown = (event) => {
      event.preventDefault();
      if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    };
  }

  /** @param {View} view */
  draw(view) {
    const hadFocus = this.element.contains(document.activeElement);
    this.view = view;
    this.cells = [];
    const grids = view.look.read(view.diagram);
    if (view.isTurned) grids[0].reverse().forEach((row) => row.reverse());
    this.element.replaceChildren(...grids.map((rows) => this.grid(view, rows)));
    this.moveCursor(this.cursor, hadFocus);
    this.choose("");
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
      const drawn = this.addCell(view, cell, width);
      const { classList, dataset } = drawn.button;
      // Where a column's cells share a name, only the ends of its pile are marked.
      const [above, below] = [rows[y - 1]?.[x], rows[y + 1]?.[x]];
      const isPile = (above ?? below).name === cell.name;
      if (isPile && (cell.piece || (below && !below.piece))) drawn.showsMove = false;
      if (isPile && (!cell.piece || above?.piece)) classList.remove("last");
      const edges = { left: x === 0, right: x === width - 1, top: !above, bottom: !below };
      for (const [edge, isOn] of Object.entries(edges)) classList.toggle(edge, isOn);
      classList.toggle("dark", (x + y) % 2 === 1);
      if (!isPile && (edges.left || edges.bottom)) dataset.label = cell.name;
      grid.append(drawn.button);
    }));
    if (view.look.style === "go") {
      const ruler = (/** @type {string} */ kind, /** @type {string[]} */ names) =>
        Object.assign(make("div", ...names.map((name) => make("span", name))), { className: kind });
      grid.append(ruler("columns", rows[0].map(({ name }) => name[0])),
        ruler("rows", rows.map(([{ name }]) => name.slice(1))));
    }
    return grid;
  }

  /**
   * @param {View} view
   * @param {Cell} cell
   * @param {number} width
   * @returns {DrawnCell}
   */
  addCell(view, { name, piece }, width) {
    const { steps, sides } = view.look;
    const isMovable = steps && view.moves.some((move) => move.startsWith(name));
    const isChecked = piece?.shape === "king" && piece.isFirst === view.firstIsChecked;
    const lastCells = steps ? [view.lastMove.slice(0, 2), view.lastMove.slice(2, 4)] : [view.lastMove];
    const button = piece ? make("button", drawing(piece)) : make("button");
    const contents = piece ? `, ${sides[piece.isFirst ? 0 : 1]} ${piece.shape}` : "";
    const drawn = { name, label: name + contents + (isChecked ? ", in check" : ""), button, showsMove: true };
    button.dataset.cell = button.title = name;
    button.className = "cell";
    button.classList.toggle("movable", isMovable);
    button.classList.toggle("check", isChecked);
    button.classList.toggle("last", lastCells.includes(name));
    const place = this.cells.push(drawn) - 1;
    button.onclick = () => {
      this.cursor = place;
      if (!this.moveTo(name)) this.choose(isMovable && name !== this.chosen ? name : "");
    };
    button.onkeydown = (event) => {
      const arrow = ARROWS[event.key];
      if (!arrow) return;
      event.preventDefault();
      const next = place + arrow[0] + arrow[1] * width;
      if (this.cells[next]) this.moveCursor(next, true);
    };
    return drawn;
  }

  /** @type {(name: string) => string[]} */
  movesTo(name) {
    const steps = this.view?.look.steps;
    return (this.view?.moves ?? []).filter((move) =>
      steps ? this.chosen !== "" && move.slice(0, 4) === this.chosen + name : move === name);
  }

  /**
   * @param {string} name
   * @returns {boolean} Whether any move goes there.
   */
  moveTo(name) {
    const moves = this.movesTo(name).sort((a, b) => PROMOTIONS.indexOf(a[4]) - PROMOTIONS.indexOf(b[4]));
    if (moves.length === 1) this.onMove(moves[0]);
    if (moves.length > 1) this.offer(moves.map((move) => [CHESS_MEN[move[4]], move]))[0].focus();
    return moves.length > 0;
  }

  /** @param {string} chosen */
  choose(chosen) {
    this.chosen = chosen;
    for (const { name, label, button, showsMove } of this.cells) {
      const isLegal = this.movesTo(name).length > 0;
      button.setAttribute("aria-label", label + (isLegal ? ", legal move" : ""));
      button.classList.toggle("legal", isLegal && showsMove);
      button.classList.toggle("chosen", name === chosen);
    }
    this.offer(this.view?.moves.includes("pass") ? [["Pass", "pass"]] : []);
  }

  /**
   * As an arrow, or a ring where a move names one cell.
   * @param {string} move
   */
  showBest(move) {
    this.element.querySelector("#arrow")?.remove();
    for (const { name, button, showsMove } of this.cells) {
      button.classList.toggle("best", name === move && showsMove);
    }
    if (!this.view?.look.steps) return;
    const [[x1, y1], [x2, y2]] = [move.slice(0, 2), move.slice(2, 4)].map((name) => {
      const place = this.cells.findIndex((cell) => cell.name === name);
      return [(place % 8) + 0.5, Math.floor(place / 8) + 0.5];
    });
    const arrow = shape("svg", { id: "arrow", viewBox: "0 0 8 8", role: "img" });
    arrow.setAttribute("aria-label", `Best: ${move}`);
    const neck = Math.hypot(x2 - x1, y2 - y1) - 0.42;
    arrow.append(shape("path", {
      d: `M.2-.09H${neck}v-.17l.42 .26-.42 .26v-.17H.2z`,
      transform: `translate(${x1} ${y1}) rotate(${(180 / Math.PI) * Math.atan2(y2 - y1, x2 - x1)})`,
    }));
    this.element.firstElementChild?.append(arrow);
  }

  /**
   * The Tab key stops at one cell only.
   * @param {number} place
   * @param {boolean} takesFocus
   */
  moveCursor(place, takesFocus) {
    this.cursor = Math.min(place, this.cells.length - 1);
    this.cells.forEach(({ button }, each) => { button.tabIndex = each === this.cursor ? 0 : -1; });
    if (takesFocus) this.cells[this.cursor].button.focus({ preventScroll: true });
  }

  /**
   * Moves that no cell stands for.
   * @param {string[][]} choices Each a label and a move.
   * @returns {HTMLButtonElement[]}
   */
  offer(choices) {
    const buttons = choices.map(([label, move]) => {
      const button = make("button", label[0].toUpperCase() + label.slice(1));
      button.onclick = ({ detail: clicks }) => {
        this.moveCursor(this.cursor, clicks === 0);
        this.onMove(move);
      };
      return button;
    });
    find("choices", HTMLElement).replaceChildren(...buttons);
    return buttons;
  }
}
