// The evaluation bar, the best lines and the node rates. Scores are shown for the first side.
import { find, make, rateText, show } from "./dom.js";
import { Engine } from "./engine.js";
import { numbered } from "./move_list.js";
import { setupOf } from "./record.js";

const LINES = 3;
const SOLVED = 20000;
const MILLISECONDS = 10000;

/**
 * @param {string[]} words
 * @param {string} name
 * @returns {number} NaN if there is no such field.
 */
function field(words, name) {
  return words.includes(name) ? Number(words[words.indexOf(name) + 1]) : NaN;
}

/** @param {number} share */
function fillBar(share) {
  find("bar", HTMLElement).classList.remove("unknown");
  find("bar-fill", HTMLElement).style.height = `${100 * share}%`;
}

export class Analysis {
  /** @param {(move: string) => void} onBestMove */
  constructor(onBestMove) {
    this.onBestMove = onBestMove;
    this.engine = new Engine();
    // The first answers nothing while it searches.
    this.namer = new Engine();
    this.turn = 0;
    this.gpuNodes = 0;
  }

  /** @param {boolean} keepsBar Until the next score comes. */
  clear(keepsBar) {
    this.turn += 1;
    this.engine.stop();
    this.gpuNodes = 0;
    find("lines", HTMLElement).replaceChildren();
    if (!keepsBar) find("bar", HTMLElement).classList.add("unknown");
    for (const id of ["depth", "cpu-rate", "gpu-rate"]) show(id, "–");
  }

  /** @param {string} result As the engine spells it. */
  showResult(result) {
    fillBar(result === "p1win" ? 1 : result === "p2win" ? 0 : 0.5);
  }

  /**
   * @param {import("./record.js").GameRecord} record
   * @param {number} ply Of its position, counted from the first side's first move.
   * @returns {Promise<string>}
   */
  run(record, ply) {
    const { turn } = this;
    const setup = setupOf(record);
    const commands = [...setup, `setoption name MultiPV value ${LINES}`, `go movetime ${MILLISECONDS}`];
    return this.engine.ask(commands, "bestmove", async (line) => {
      const words = line.split(" ");
      if (turn !== this.turn) return;
      if (words[2] === "gpu") this.gpuNodes = field(words, "nodes");
      if (words[1] !== "depth" || !words.includes("pv")) return;
      const moves = words.slice(words.indexOf("pv") + 1);
      const names = await this.namer.query(setup, `san ${moves.join(" ")}`).catch(() => moves);
      if (turn !== this.turn) return;
      if (field(words, "multipv") === 1) this.onBestMove(moves[0]);
      this.take(words, ply % 2 === 0 ? 1 : -1, numbered(names, ply).join(" "));
    });
  }

  /**
   * @param {string[]} words
   * @param {number} sign
   * @param {string} line
   */
  take(words, sign, line) {
    const mate = sign * field(words, "mate");
    const points = mate ? mate * Infinity : sign * field(words, "cp");
    const size = Math.abs(points) > SOLVED ? "win" : (Math.abs(points) / 100).toFixed(2);
    const score = mate ? `#${mate}` : (points < 0 ? "-" : "+") + size;
    const list = find("lines", HTMLElement);
    if (field(words, "multipv") === 1) {
      const seconds = Math.max(field(words, "time"), 1) / 1000;
      list.replaceChildren();
      fillBar(1 / (1 + 10 ** (-points / 400)));
      show("depth", words[2]);
      show("cpu-rate", rateText((field(words, "nodes") - this.gpuNodes) / seconds));
      show("gpu-rate", this.gpuNodes > 0 ? rateText(this.gpuNodes / seconds) : "not in use");
    }
    list.append(make("li", make("b", score), line));
  }
}
