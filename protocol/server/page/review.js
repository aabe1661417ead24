// A game's review: each side's figures, the graph, and the verdict on the move on the board.
import { find, make, shape, show } from "./dom.js";
import { postForLines } from "./engine.js";

/**
 * @typedef {object} ReviewedSide
 * @property {string} name
 * @property {number | null} accuracy
 * @property {number | null} average_loss
 * @property {number} inaccuracies
 * @property {number} mistakes
 * @property {number} blunders
 *
 * @typedef {object} ReviewedMove
 * @property {string} san
 * @property {string | null} best_san
 * @property {number} white_points
 * @property {string | null} mark
 *
 * @typedef {object} Review The answer to POST /review.
 * @property {ReviewedSide} white
 * @property {ReviewedSide} black
 * @property {ReviewedMove[]} moves
 * @property {string} pgn
 * @property {string} [error]
 */

/** @type {Record<string, string>} */
export const MARKS = { "?!": "Inaccuracy", "?": "Mistake", "??": "Blunder" };

const WIDTH = 320;
const HEIGHT = 90;

/**
 * @param {string} pgn
 * @returns {Promise<Review>}
 */
export async function reviewOf(pgn) {
  /** @type {Review[]} */
  const [review] = await postForLines("review", pgn);
  if (review.error) throw new Error(review.error);
  return review;
}

/**
 * @param {ReviewedMove[]} moves
 * @param {number} ply
 * @param {(ply: number) => void} goTo
 */
function drawGraph(moves, ply, goTo) {
  const x = (/** @type {number} */ plies) => (WIDTH * plies) / (moves.length + 1);
  const y = (/** @type {ReviewedMove} */ move) => 4 + (HEIGHT - 8) * (1 - move.white_points);
  const curve = moves.map((move, each) => `L${x(each + 1)} ${y(move)}`).join("");
  const graph = find("graph", SVGElement);
  graph.replaceChildren(
    shape("path", { class: "white", d: `M0 ${HEIGHT}V${y(moves[0])}${curve}H${WIDTH}V${HEIGHT}z` }),
    shape("path", { class: "level", d: `M0 ${HEIGHT / 2}H${WIDTH}` }),
    shape("path", { class: "here", d: `M${x(ply)} 0V${HEIGHT}` }),
    ...moves.flatMap((move, each) => move.mark
      ? [shape("circle", { class: MARKS[move.mark].toLowerCase(), cx: x(each + 1), cy: y(move), r: 3.5 })]
      : []),
  );
  graph.onclick = ({ clientX }) => {
    const { left, width } = graph.getBoundingClientRect();
    goTo(Math.min(moves.length, Math.round(((clientX - left) / width) * (moves.length + 1))));
  };
}

/**
 * @param {import("./record.js").GameRecord} record
 * @param {(ply: number) => void} goTo
 */
export function drawReview({ review, ply, branch }, goTo) {
  find("reviewed", HTMLElement).hidden = !review;
  if (!review) return show("verdict", "");
  const place = Math.min(ply, branch?.ply ?? ply);
  drawGraph(review.moves, place, goTo);
  find("figures", HTMLElement).replaceChildren(...[review.white, review.black].map((side, each) => {
    const name = side.name === "?" ? ["White", "Black"][each] : side.name;
    const accuracy = side.accuracy === null ? "–" : `${side.accuracy.toFixed(0)}%`;
    const counts = [side.average_loss?.toFixed(0) ?? "–", side.inaccuracies, side.mistakes, side.blunders];
    return make("tr", ...[name, accuracy, ...counts].map((text) => make("td", String(text))));
  }));
  const move = place === ply ? review.moves[ply - 1] : undefined;
  if (!move?.mark) return show("verdict", "");
  show("verdict", `${move.san}${move.mark} ${MARKS[move.mark]}. ${move.best_san} was best.`);
}
