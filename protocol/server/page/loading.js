// Turns what a user pastes or opens into games. The server reads PGN.
import { postForLines } from "./engine.js";

/**
 * @typedef {import("./record.js").GameRecord} GameRecord
 *
 * @typedef {object} Loaded
 * @property {GameRecord} record
 * @property {string} notice
 *
 * @typedef {object} ReadGame A line of the answer to POST /games.
 * @property {string[][]} [tags] Missing if the text broke off.
 * @property {string} start
 * @property {boolean} chess960
 * @property {string[]} moves
 * @property {string} pgn
 * @property {string[]} warnings
 * @property {number} [line]
 * @property {string} [error]
 */

/**
 * @param {string} text A position, and perhaps `moves` and a list of them.
 * @param {GameRecord} present
 * @returns {Loaded}
 */
function positionIn(text, { name, chess960 }) {
  const words = text.replace(/^(position\s+)?(fen\s+)?/, "").split(/\s+/);
  const end = words.includes("moves") ? words.indexOf("moves") : words.length;
  const position = words.slice(0, end).join(" ");
  const start = position === "" || position === "startpos" ? "startpos" : `fen ${position}`;
  const moves = words.slice(end + 1);
  return { record: { name, chess960, start, moves, ply: moves.length }, notice: "" };
}

/**
 * @param {Blob} source Whose bytes the server decodes.
 * @param {GameRecord} present
 * @returns {Promise<Loaded[]>}
 */
export async function gamesIn(source, present) {
  const text = (await source.text()).trim();
  const isPosition = /^((position|fen|startpos)\b|[^\s[{]*\/|$)/.test(text);
  if (present.name === "chess" ? isPosition : !text.startsWith("[")) {
    return [positionIn(present.name === "chess" ? text.split("\n")[0].trim() : text, present)];
  }
  /** @type {ReadGame[]} */
  const games = await postForLines("games", source);
  const cut = games.find((game) => !game.tags)?.error;
  const read = games.filter((game) => game.tags && (game.moves.length > 0 || !game.error));
  if (read.length === 0) throw new Error(games[0].error);
  const unread = games.filter((game) => game.tags && !read.includes(game)).map((game) => game.line);
  const skipped = unread.length > 0 ? `the games at lines ${unread.join(", ")} cannot be read` : "";
  return read.map(({ tags, start, chess960, moves, pgn, warnings, line, error }) => ({
    record: { name: "chess", chess960, start: `fen ${start}`, moves, ply: 0, tags, pgn },
    notice: [error && `line ${line}: ${error}`, ...warnings, skipped, cut].filter(Boolean).join("; "),
  }));
}

/** @type {(record: GameRecord) => string} */
export function titleOf({ tags }) {
  const tag = (/** @type {string} */ name) => tags?.find(([each]) => each === name)?.[1] ?? "?";
  return tags ? `${tag("White")} – ${tag("Black")}, ${tag("Result")}` : "";
}
