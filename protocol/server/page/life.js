// The Life tab. The server runs every generation, and its back ends take turns.
import { find, make, messageOf, on, rateText, show } from "./dom.js";
import { serverUrl } from "./engine.js";
import { Cells } from "./life_cells.js";
import { LifeView } from "./life_view.js";

/**
 * @typedef {object} Answer
 * @property {string} rle
 * @property {string} rule
 * @property {number} cell_updates_per_second
 * @property {string[]} backends
 * @property {string[]} warnings
 */

/** @type {Record<string, string>} */
const BACK_ENDS = { thread: "One thread", threads: "All threads", gpu: "GPU" };
const R_PENTOMINO = "b2o$2o$bo!";
const SOUP_SIDE = 256;
const FRAME_MILLISECONDS = 30;

/**
 * @param {string} pattern
 * @param {Record<string, string>} parameters
 * @returns {Promise<Answer>}
 */
async function post(pattern, parameters) {
  const url = serverUrl("life");
  for (const [name, value] of Object.entries(parameters)) url.searchParams.set(name, value);
  const answer = await (await fetch(url, { method: "POST", body: pattern })).json();
  if (answer.error) throw new Error(answer.error);
  return answer;
}

/** @returns {string} */
function soup() {
  const row = () => Array.from({ length: SOUP_SIDE }, () => (Math.random() < 0.5 ? "O" : ".")).join("");
  return Array.from({ length: SOUP_SIDE }, row).join("\n");
}

export class LifeTab {
  constructor() {
    this.view = new LifeView(() => this.noteChange());
    this.rule = find("rule", HTMLInputElement);
    this.generation = 0;
    // An answer is dropped if the pattern has changed since the question.
    this.changes = 0;
    this.runs = 0;
    this.isRunning = false;
    this.steps = 0;
    /** @type {Map<string, number>} */
    this.speeds = new Map([["thread", 0]]);

    on("run", "click", () => this.setRunning(!this.isRunning));
    on("step", "click", () => this.step());
    on("soup", "click", () => this.load(soup(), { rule: this.rule.value }));
    on("clear", "click", () => this.replace(new Cells(), 0));
    on("zoom-in", "click", () => this.view.zoom(1.5));
    on("zoom-out", "click", () => this.view.zoom(1 / 1.5));
    on("fit", "click", () => this.view.fit());
    on("pattern-form", "submit", () => this.load(find("pattern", HTMLTextAreaElement).value));
    this.load(R_PENTOMINO);
  }

  noteChange() {
    this.changes += 1;
    show("census", `Generation ${this.generation}, population ${this.view.cells.population()}`);
  }

  /**
   * @param {Cells} cells
   * @param {number} generation
   */
  replace(cells, generation) {
    this.view.cells = cells;
    this.generation = generation;
    this.view.draw();
    this.noteChange();
  }

  /** @param {Answer} answer */
  showSpeeds(answer) {
    show("life-notice", answer.warnings.join("; "));
    this.speeds = new Map(answer.backends.map((name) => [name, this.speeds.get(name) ?? 0]));
    find("speeds", HTMLElement).replaceChildren(...[...this.speeds].map(([name, speed]) =>
      make("div", make("dt", BACK_ENDS[name]), make("dd", speed > 0 ? rateText(speed) : "–"))));
  }

  /**
   * @param {string} pattern
   * @param {Record<string, string>} parameters
   */
  async load(pattern, parameters = {}) {
    try {
      const answer = await post(pattern, { ...parameters, generations: "0" });
      this.rule.value = answer.rule;
      this.replace(new Cells(answer.rle), 0);
      this.view.fit();
      this.showSpeeds(answer);
    } catch (error) {
      show("life-notice", messageOf(error));
    }
  }

  async step() {
    const { changes } = this;
    const generations = find("stride", HTMLSelectElement).value;
    const backend = [...this.speeds.keys()][this.steps++ % this.speeds.size];
    try {
      const answer = await post(this.view.cells.text(), { generations, backend, rule: this.rule.value });
      if (changes !== this.changes) return;
      this.replace(new Cells(answer.rle), this.generation + Number(generations));
      this.speeds.set(backend, answer.cell_updates_per_second);
      this.showSpeeds(answer);
    } catch (error) {
      show("life-notice", messageOf(error));
      this.setRunning(false);
    }
  }

  /** @param {boolean} isRunning */
  async setRunning(isRunning) {
    const run = ++this.runs;
    this.isRunning = isRunning;
    show("run", isRunning ? "Pause" : "Run");
    while (isRunning && run === this.runs) {
      await Promise.all([this.step(), new Promise((wake) => { setTimeout(wake, FRAME_MILLISECONDS); })]);
    }
  }
}
