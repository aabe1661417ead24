// A game, the place in it that the board shows, and one side line. A change makes a new record.

/**
 * @typedef {object} GameRecord
 * @property {string} name The engine's, for the game.
 * @property {boolean} chess960
 * @property {string} start As `position` takes it.
 * @property {string[]} moves
 * @property {number} ply How many moves of the line are on the board.
 * @property {{ply: number, moves: string[]}} [branch] The side line, which leaves after `ply` moves.
 * @property {string} [result] As the engine spells it, once the last move has been on the board.
 * @property {string[][]} [tags] These two are a loaded game's, whose moves never change.
 * @property {string} [pgn]
 * @property {import("./review.js").Review} [review]
 */

/** @returns {string} One of the 960, each as likely. */
function chess960Start() {
  const pick = (/** @type {number} */ count) => Math.floor(Math.random() * count);
  const rank = ["r", "k", "r"];
  for (const man of "qnn") rank.splice(pick(rank.length + 1), 0, man);
  const bishops = [2 * pick(4), 2 * pick(4) + 1].sort();
  for (const file of bishops) rank.splice(file, 0, "b");
  const men = rank.join("");
  return `fen ${men}/pppppppp/8/8/8/8/PPPPPPPP/${men.toUpperCase()} w KQkq - 0 1`;
}

/**
 * @param {string} title The engine's name for a game, or "chess960".
 * @returns {GameRecord}
 */
export function newRecord(title) {
  const chess960 = title === "chess960";
  const start = chess960 ? chess960Start() : "startpos";
  return { name: chess960 ? "chess" : title, chess960, start, moves: [], ply: 0 };
}

/** @type {(record: GameRecord) => string[]} */
export const lineOf = ({ moves, branch }) =>
  branch ? [...moves.slice(0, branch.ply), ...branch.moves] : moves;

/** @type {(record: GameRecord, ply?: number) => string[]} */
export const setupOf = (record, ply = record.ply) => [
  `setoption name UCI_Variant value ${record.name}`,
  `setoption name UCI_Chess960 value ${record.chess960}`,
  `position ${record.start} moves ${lineOf(record).slice(0, ply).join(" ")}`,
];

/** @type {(record: GameRecord, ply: number) => GameRecord} */
export const atPly = (record, ply) => ({ ...record, ply: Math.max(0, Math.min(ply, lineOf(record).length)) });

/** @type {(record: GameRecord, moves: string[]) => GameRecord} */
export const withMoves = ({ name, chess960, start }, moves) =>
  ({ name, chess960, start, moves, ply: moves.length });

/**
 * @param {GameRecord} record
 * @param {string[]} line
 * @returns {GameRecord} At the end of the line, which is a side line where it leaves the game.
 */
function withLine(record, line) {
  const ply = line.findIndex((move, each) => move !== record.moves[each]);
  return { ...record, ply: line.length, branch: ply < 0 ? undefined : { ply, moves: line.slice(ply) } };
}

/**
 * @param {GameRecord} record
 * @param {string} move
 * @param {boolean} isPlaying Against the engine, where another move takes the later ones back.
 * @returns {GameRecord}
 */
export function afterMove(record, move, isPlaying) {
  if (lineOf(record)[record.ply] === move && !isPlaying) return atPly(record, record.ply + 1);
  const line = [...lineOf(record).slice(0, record.ply), move];
  const goesOn = !record.branch && (isPlaying || record.ply === record.moves.length);
  return goesOn && !record.pgn ? withMoves(record, line) : withLine(record, line);
}

/**
 * @param {GameRecord} record
 * @param {number} plies
 * @returns {GameRecord}
 */
export function takenBack(record, plies) {
  const line = lineOf(record).slice(0, Math.max(0, record.ply - plies));
  return record.pgn || record.branch ? withLine(record, line) : withMoves(record, line);
}

/**
 * @param {GameRecord} record Of chess.
 * @param {string[]} numbered Its moves in SAN, with their numbers.
 * @param {string[]} players
 * @returns {string}
 */
export function pgnOf(record, numbered, players) {
  if (record.pgn) return record.pgn;
  /** @type {Record<string, string | undefined>} */
  const results = { p1win: "1-0", p2win: "0-1", draw: "1/2-1/2" };
  const result = results[record.result ?? ""] ?? "*";
  const today = new Date().toLocaleDateString("sv").replace(/-/g, ".");
  const tags = [["Event", "?"], ["Site", "?"], ["Date", today], ["Round", "?"]];
  tags.push(["White", players[0]], ["Black", players[1]], ["Result", result]);
  if (record.chess960) tags.push(["Variant", "Chess960"]);
  if (record.start !== "startpos") tags.push(["SetUp", "1"], ["FEN", record.start.slice("fen ".length)]);
  const movetext = [...numbered, result].join(" ").replace(/(.{1,79})(?: |$)/g, "$1\n");
  return `${tags.map(([name, value]) => `[${name} "${value}"]\n`).join("")}\n${movetext}\n`;
}
