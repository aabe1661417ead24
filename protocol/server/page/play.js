// The Board tab: a game against the engine, or one to analyse.
import { Analysis } from "./analysis.js";
import { Board } from "./board.js";
import { find, messageOf, on, saveFile, show } from "./dom.js";
import { Engine, Refusal } from "./engine.js";
import { GAMES } from "./games.js";
import { gamesIn, titleOf } from "./loading.js";
import { drawMoves, numbered } from "./move_list.js";
import { afterMove, atPly, lineOf, newRecord, pgnOf, setupOf, takenBack, withMoves } from "./record.js";
import { drawReview, reviewOf } from "./review.js";

/**
 * @typedef {import("./record.js").GameRecord} GameRecord
 *
 * @typedef {object} State The answer to `query state`.
 * @property {string} position
 * @property {boolean} p1turn
 * @property {string} result
 * @property {string} board
 * @property {string[]} moves
 * @property {boolean} [check]
 * @property {string} [score]
 *
 * @typedef {object} Shown A record that the engine has accepted.
 * @property {GameRecord} record
 * @property {State} state
 * @property {import("./move_list.js").Score} score
 */

const STORAGE_KEY = "foxhound-board-1";

/** @type {Record<string, number | undefined>} */
const STEP_KEYS = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

/** @type {(id: string) => HTMLSelectElement} */
const select = (id) => find(id, HTMLSelectElement);
const analyseBox = () => find("analyse", HTMLInputElement);
const isPlaying = () => select("side").value !== "both";

/** @type {(state: State) => boolean} */
const isUsersTurn = (state) => select("side").value !== (state.p1turn ? "second" : "first");

/**
 * @param {State} state
 * @param {[string, string]} sides
 * @param {boolean} isThinking
 * @returns {string}
 */
function statusOf(state, sides, isThinking) {
  if (state.result === "draw") return "Drawn";
  if (state.result !== "none") return `${sides[state.result === "p1win" ? 0 : 1]} won`;
  return isThinking ? "Foxhound is thinking…" : `${sides[state.p1turn ? 0 : 1]} to move`;
}

export class PlayTab {
  constructor() {
    this.engine = new Engine();
    this.board = new Board((move) => {
      if (this.shown) this.goTo(afterMove(this.shown.record, move, isPlaying()), { replies: true });
    });
    this.analysis = new Analysis((move) => this.board.showBest(move));
    // The last one asked for, which the board may not show yet.
    this.record = newRecord("chess");
    /** @type {Shown | undefined} */
    this.shown = undefined;
    /** @type {import("./loading.js").Loaded[]} */
    this.loaded = [];
    this.isTurned = false;
    this.isReviewing = false;
    // Answers to an earlier turn are dropped.
    this.turn = 0;

    select("game").append(...Object.entries(GAMES).map(([name, look]) => new Option(look.title, name)));
    this.listenToGame();
    this.listenToSteps();
    this.restore();
    this.goTo(this.record);
  }

  listenToGame() {
    const restart = () => {
      if (isPlaying()) analyseBox().checked = false;
      this.offerGames([]);
      this.goTo(newRecord(select("game").value));
    };
    on("game", "change", restart);
    on("new", "click", restart);
    on("side", "change", () => {
      if (isPlaying()) {
        analyseBox().checked = false;
        this.isTurned = select("side").value === "second";
      }
      this.goTo(this.record, { replies: true });
    });
    on("strength", "change", () => this.store());
    on("analyse", "change", () => this.goTo(this.record));
    on("hint", "click", () => this.goTo(this.record, { hints: true }));
    on("undo", "click", () => {
      const plies = isPlaying() && this.shown && isUsersTurn(this.shown.state) ? 2 : 1;
      this.goTo(takenBack(this.record, plies));
    });
    const text = find("position", HTMLTextAreaElement);
    on("position-form", "submit", () => this.load(new Blob([text.value])));
    text.onkeydown = (event) => {
      if (event.key !== "Enter" || event.shiftKey) return;
      event.preventDefault();
      text.form?.requestSubmit();
    };
    const file = find("file", HTMLInputElement);
    on("open", "click", () => file.click());
    on("file", "change", () => {
      if (file.files?.length) this.load(file.files[0]);
      file.value = "";
    });
    on("games", "change", () => this.open(this.loaded[select("games").selectedIndex]));
    on("review", "click", () => this.review());
    on("download", "click", () => saveFile("game.pgn", this.shown?.record.review?.pgn ?? this.pgn()));
  }

  listenToSteps() {
    const step = (/** @type {number} */ plies) => this.goTo(atPly(this.record, this.record.ply + plies));
    const flip = () => {
      this.isTurned = !this.isTurned;
      this.goTo(this.record);
    };
    const buttons = { first: -Infinity, previous: -1, next: 1, last: Infinity };
    for (const [id, plies] of Object.entries(buttons)) on(id, "click", () => step(plies));
    on("flip", "click", flip);
    on("leave-line", "click", () =>
      this.goTo({ ...this.record, ply: this.record.branch?.ply ?? 0, branch: undefined }));
    on("keep-line", "click", () => this.goTo(withMoves(this.record, lineOf(this.record))));
    document.addEventListener("keydown", (event) => {
      const isTyping = event.target instanceof Element && event.target.matches("textarea, select");
      const isTaken = event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey;
      if (isTyping || isTaken || find("play", HTMLElement).hidden) return;
      if (event.key === "f") flip();
      const plies = STEP_KEYS[event.key];
      if (!plies) return;
      event.preventDefault();
      step(plies);
    });
  }

  store() {
    const [side, strength] = [select("side").value, select("strength").value];
    const { isTurned, shown } = this;
    const kept = { record: shown?.record, side, strength, isTurned, analyses: analyseBox().checked };
    try {
      localStorage.setItem(STORAGE_KEY, JSON.stringify(kept));
    } catch (error) {
      show("notice", `This browser will not keep the game: ${messageOf(error)}`);
    }
  }

  restore() {
    try {
      const kept = JSON.parse(localStorage.getItem(STORAGE_KEY) ?? "{}");
      if (!(kept.record?.name in GAMES)) return;
      this.record = atPly(kept.record, kept.record.ply);
      this.isTurned = kept.isTurned;
      select("side").value = kept.side;
      select("strength").value = kept.strength;
      analyseBox().checked = kept.analyses;
    } catch {
      // What cannot be read back gives a new game.
    }
  }

  /** @param {Blob} source */
  async load(source) {
    try {
      const games = await gamesIn(source, this.record);
      this.offerGames(games);
      await this.open(games[0]);
    } catch (error) {
      show("notice", messageOf(error));
    }
  }

  /** @param {import("./loading.js").Loaded[]} games */
  offerGames(games) {
    this.loaded = games;
    select("games").replaceChildren(...games.map(({ record }, each) =>
      new Option(`${each + 1}. ${titleOf(record)}`)));
    select("games").hidden = games.length < 2;
  }

  /** @param {import("./loading.js").Loaded} game */
  open({ record, notice }) {
    return this.goTo(record, { notice, startsAnalysis: true });
  }

  /** @returns {string} */
  pgn() {
    if (!this.shown) return "";
    const { record, score } = this.shown;
    const players = ["second", "first"].map((other) => (select("side").value === other ? "Foxhound" : "?"));
    return pgnOf(record, numbered(score.moves, score.firstPly), players);
  }

  async review() {
    const { moves } = this.record;
    this.isReviewing = true;
    this.drawButtons();
    // The server's threads go to the review.
    this.analysis.engine.stop();
    try {
      const review = await reviewOf(this.pgn());
      if (moves === this.record.moves) this.goTo({ ...this.record, review }, { startsAnalysis: true });
    } catch (error) {
      show("notice", messageOf(error));
    }
    this.isReviewing = false;
    this.drawButtons();
  }

  /**
   * @param {GameRecord} record
   * @param {string[]} notes Gets what the engine says of it.
   * @returns {Promise<Shown>}
   */
  async describe(record, notes) {
    const { branch } = record;
    /** @type {[State, string[], string[], State]} */
    const [start, moves, side, state] = await Promise.all([
      this.engine.query(setupOf(record, 0), "state", notes),
      this.engine.query([], `san ${record.moves.join(" ")}`),
      branch ? this.engine.query(setupOf(record, branch.ply), `san ${branch.moves.join(" ")}`) : [],
      this.engine.query(setupOf(record), "state"),
    ]);
    if (!record.chess960 && notes.some((note) => note.includes("UCI_Chess960"))) {
      notes.splice(0);
      return this.describe({ ...record, chess960: true }, notes);
    }
    const number = record.name === "chess" ? Number(start.position.split(" ")[5]) : 1;
    const score = { moves, branch: side, firstPly: 2 * (number - 1) + (start.p1turn ? 0 : 1) };
    const isAtEnd = !branch && record.ply === record.moves.length;
    const result = isAtEnd ? state.result : record.result;
    const isFen = record.name === "chess" && record.start !== "startpos";
    const text = isFen ? `fen ${start.position}` : record.start;
    return { record: { ...record, start: text, result }, state, score };
  }

  /**
   * A record that the engine refuses leaves the present one as it is.
   * @param {GameRecord} record
   * @param {{notice?: string, replies?: boolean, hints?: boolean, startsAnalysis?: boolean}} how
   *     With `replies` the engine moves in its turn even before the end of the line.
   */
  async goTo(record, { notice = "", replies = false, hints = false, startsAnalysis = false } = {}) {
    const turn = ++this.turn;
    this.record = record;
    this.engine.stop();
    this.analysis.clear(analyseBox().checked);
    /** @type {string[]} */
    const notes = [];
    try {
      const shown = await this.describe(record, notes);
      if (turn !== this.turn) return;
      if (startsAnalysis) [select("side").value, analyseBox().checked] = ["both", true];
      const { state, score } = (this.shown = shown);
      this.record = shown.record;
      const isOver = state.result !== "none";
      const isThinking = !isOver && !isUsersTurn(state) && (replies || record.ply === lineOf(record).length);
      const showsLines = hints || analyseBox().checked;
      show("notice", notice || notes.join("; "));
      this.store();
      this.draw(shown, isThinking);
      if (isOver) this.analysis.showResult(state.result);
      else if (isThinking) await this.reply(turn);
      else if (showsLines) await this.analysis.run(this.record, score.firstPly + record.ply);
    } catch (error) {
      if (turn !== this.turn) return;
      const last = this.shown?.record ?? newRecord("chess");
      if (error instanceof Refusal && last !== record) await this.goTo(last, { notice: error.message });
      else show("notice", messageOf(error));
    }
  }

  /**
   * @param {Shown} shown
   * @param {boolean} isThinking
   */
  draw({ record, state, score }, isThinking) {
    const title = record.chess960 && record.name === "chess" ? "chess960" : record.name;
    const look = GAMES[title];
    const isTurned = look.steps && this.isTurned;
    const tab = find("play", HTMLElement);
    tab.dataset.look = look.style;
    tab.classList.toggle("turned", isTurned);
    select("game").value = title;
    this.board.draw({
      look,
      diagram: state.board,
      moves: state.result === "none" && isUsersTurn(state) ? state.moves : [],
      lastMove: lineOf(record)[record.ply - 1] ?? "",
      isTurned,
      firstIsChecked: state.check ? state.p1turn : undefined,
    });
    look.sides.forEach((side, index) => { select("side").options[index].text = side; });
    show("status", statusOf(state, look.sides, isThinking));
    show("score", state.score ? `Area with komi: ${state.score}` : "");
    show("title", titleOf(record) || "Moves");
    drawMoves(record, score, (next) => this.goTo(next));
    drawReview(record, (ply) => this.goTo({ ...record, ply, branch: undefined }));
    find("flip", HTMLElement).hidden = !look.steps;
    this.drawButtons();
    const position = find("position", HTMLTextAreaElement);
    if (document.activeElement !== position) position.value = state.position;
  }

  drawButtons() {
    const { name, moves, ply } = this.record;
    const isAtEnd = ply === lineOf(this.record).length;
    const disabled = { undo: ply === 0, first: ply === 0, previous: ply === 0, next: isAtEnd, last: isAtEnd };
    for (const [id, isOff] of Object.entries(disabled)) find(id, HTMLButtonElement).disabled = isOff;
    for (const id of ["review", "download"]) find(id, HTMLElement).hidden = name !== "chess";
    find("review", HTMLButtonElement).disabled = this.isReviewing || moves.length === 0;
    show("review", this.isReviewing ? "Reviewing…" : "Review");
  }

  /** @param {number} turn */
  async reply(turn) {
    const elo = select("strength").value;
    const commands = [`setoption name UCI_LimitStrength value ${elo !== ""}`, "go movetime 1500"];
    if (elo !== "") commands.unshift(`setoption name UCI_Elo value ${elo}`);
    const [, move] = (await this.engine.ask(commands, "bestmove")).split(" ");
    if (turn === this.turn) await this.goTo(afterMove(this.record, move, true));
  }
}
