// A Life pattern in the page, between the server's RLE and the user's pen.

/** @typedef {[x: number, y: number, length: number]} Run */

export class Cells {
  /** @param {string} rle As the server writes it. Empty for no cells. */
  constructor(rle = "") {
    /** @type {string | undefined} Until it is edited. */
    this.rle = rle || undefined;
    /** @type {Run[]} */
    this.runs = [];
    const [place, , ...rows] = rle.split("\n");
    const [left, top] = place.match(/-?\d+/g)?.map(Number) ?? [];
    let [x, y] = [left, top];
    for (const [, digits, letter] of rows.join("").matchAll(/(\d*)([bo$])/g)) {
      const count = Number(digits || 1);
      if (letter === "o") this.runs.push([x, y, count]);
      [x, y] = letter === "$" ? [left, y + count] : [x + count, y];
    }
  }

  /** @returns {number} */
  population() {
    return this.runs.reduce((sum, run) => sum + run[2], 0);
  }

  /**
   * @param {number} x
   * @param {number} y
   * @returns {number} The index of its run, or -1 for a dead cell.
   */
  runAt(x, y) {
    return this.runs.findIndex((run) => run[1] === y && x >= run[0] && x < run[0] + run[2]);
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {boolean} isAlive
   */
  set(x, y, isAlive) {
    const index = this.runAt(x, y);
    if (isAlive === index >= 0) return;
    this.rle = undefined;
    if (isAlive) {
      this.runs.push([x, y, 1]);
      return;
    }
    const [start, , length] = this.runs[index];
    /** @type {Run[]} */
    const parts = [[start, y, x - start], [x + 1, y, start + length - x - 1]];
    this.runs.splice(index, 1, ...parts.filter((part) => part[2] > 0));
  }

  /** @returns {string} For the server. */
  text() {
    if (this.rle) return this.rle;
    const pairs = this.runs.flatMap(([x, y, length]) =>
      Array.from({ length }, (_, offset) => `${x + offset} ${y}\n`));
    return `#Life 1.06\n${pairs.join("")}`;
  }
}
