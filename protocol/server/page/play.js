// The Play tab: a game against the engine.
import { Analysis } from "./analysis.js";
import { Board } from "./board.js";
import { find, messageOf, on, show } from "./dom.js";
import { Engine } from "./engine.js";
import { GAMES } from "./games.js";

/**
 * @typedef {object} Game
 * @property {string} name
 * @property {string} start As `position` takes it.
 * @property {string[]} moves
 *
 * @typedef {object} State The answer to `query state`.
 * @property {string} position
 * @property {boolean} p1turn
 * @property {string} result
 * @property {string} board
 * @property {string[]} moves
 */

/** @type {(id: string) => string} */
const choice = (id) => find(id, HTMLSelectElement).value;

/** @type {(state: State) => boolean} */
const isUsersTurn = (state) => choice("side") !== (state.p1turn ? "second" : "first");

/** @type {(game: Game) => string[]} */
const setupOf = ({ name, start, moves }) => [
  `setoption name UCI_Variant value ${name}`,
  `position ${start} moves ${moves.join(" ")}`,
];

/**
 * @param {State} state
 * @param {[string, string]} sides
 * @returns {string}
 */
function statusOf(state, sides) {
  if (state.result === "draw") return "Drawn";
  if (state.result !== "none") return `${sides[state.result === "p1win" ? 0 : 1]} won`;
  return isUsersTurn(state) ? `${sides[state.p1turn ? 0 : 1]} to move` : "Foxhound is thinking…";
}

export class PlayTab {
  constructor() {
    this.engine = new Engine();
    this.analysis = new Analysis();
    this.board = new Board((move) => this.goTo({ ...this.game, moves: [...this.game.moves, move] }));
    /** @type {Game} */
    this.game = { name: "chess", start: "startpos", moves: [] };
    /** @type {State | undefined} */
    this.state = undefined;
    // Answers to an earlier turn are dropped.
    this.turn = 0;

    const games = Object.entries(GAMES).map(([name, look]) => new Option(look.title, name));
    find("game", HTMLSelectElement).append(...games);
    const restart = () => this.goTo({ name: choice("game"), start: "startpos", moves: [] });
    on("game", "change", restart);
    on("new", "click", restart);
    on("side", "change", () => this.goTo(this.game));
    on("analyse", "change", () => this.goTo(this.game));
    on("undo", "click", () => this.undo());
    on("position-form", "submit", () => this.setUp(find("position", HTMLInputElement).value));
    restart();
  }

  // Back to the user's last turn.
  undo() {
    const plies = choice("side") !== "both" && this.state && isUsersTurn(this.state) ? 2 : 1;
    this.goTo({ ...this.game, moves: this.game.moves.slice(0, -plies) });
  }

  /** @param {string} text A position, and perhaps `moves` and a list of them. */
  setUp(text) {
    const words = text.trim().split(/\s+/);
    const end = words.includes("moves") ? words.indexOf("moves") : words.length;
    const position = words.slice(0, end).join(" ");
    const start = position === "" || position === "startpos" ? "startpos" : `fen ${position}`;
    this.goTo({ ...this.game, start, moves: words.slice(end + 1) });
  }

  /**
   * A game that the engine refuses leaves the present one as it is.
   * @param {Game} game
   * @param {string} notice
   */
  async goTo(game, notice = "") {
    const turn = ++this.turn;
    this.engine.stop();
    this.analysis.clear();
    /** @type {string[]} */
    const notes = [];
    try {
      const response = await this.engine.ask([...setupOf(game), "query state"], "response", (line) => {
        notes.push(line.slice("info string ".length));
      });
      if (turn !== this.turn) return;
      if (response === "response none") {
        if (game !== this.game) await this.goTo(this.game, notes[0]);
        return;
      }
      show("notice", notice || notes.join("; "));
      /** @type {State} */
      const state = JSON.parse(response.slice("response ".length));
      this.game = game;
      this.state = state;
      this.draw(state);
      await this.think(state, turn);
    } catch (error) {
      show("notice", messageOf(error));
    }
  }

  /** @param {State} state */
  draw(state) {
    const look = GAMES[this.game.name];
    const isTurned = look.steps && choice("side") === "second";
    const tab = find("play", HTMLElement);
    tab.dataset.look = look.style;
    tab.classList.toggle("turned", isTurned);
    const moves = state.result === "none" && isUsersTurn(state) ? state.moves : [];
    const lastMove = this.game.moves[this.game.moves.length - 1] ?? "";
    this.board.draw({ look, diagram: state.board, moves, lastMove, isTurned });
    look.sides.forEach((side, index) => { find("side", HTMLSelectElement).options[index].text = side; });
    show("status", statusOf(state, look.sides));
    show("moves", this.game.moves.join(" "));
    find("moves", HTMLElement).scrollTop = 1e9;
    find("undo", HTMLButtonElement).disabled = this.game.moves.length === 0;
    const position = find("position", HTMLInputElement);
    if (document.activeElement !== position) position.value = state.position;
  }

  /**
   * @param {State} state
   * @param {number} turn
   */
  async think(state, turn) {
    const isAnalysing = find("analyse", HTMLInputElement).checked;
    if (state.result !== "none" || !isAnalysing) this.analysis.showResult(state.result);
    if (state.result !== "none") return;
    if (isUsersTurn(state)) {
      if (isAnalysing) await this.analysis.run(setupOf(this.game), state.p1turn);
      return;
    }
    const elo = choice("strength");
    const commands = [`setoption name UCI_LimitStrength value ${elo !== ""}`, "go movetime 1500"];
    if (elo !== "") commands.unshift(`setoption name UCI_Elo value ${elo}`);
    const [, move] = (await this.engine.ask(commands, "bestmove")).split(" ");
    if (turn === this.turn) await this.goTo({ ...this.game, moves: [...this.game.moves, move] });
  }
}
