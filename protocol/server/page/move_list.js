// The moves of a game and of its side line, each of which leads to its position.
import { find, make } from "./dom.js";
import { MARKS } from "./review.js";

/**
 * @typedef {import("./record.js").GameRecord} GameRecord
 *
 * @typedef {object} Score A game as people write it.
 * @property {string[]} moves
 * @property {string[]} branch
 * @property {number} firstPly Of the game's start, counted from the first side's first move.
 */

/**
 * @param {string[]} names
 * @param {number} firstPly
 * @returns {string[]} Such as "7... Nf6", "8. O-O" and "d6".
 */
export function numbered(names, firstPly) {
  return names.map((name, each) => {
    const ply = firstPly + each;
    const number = Math.floor(ply / 2) + 1;
    return ply % 2 === 0 ? `${number}. ${name}` : each === 0 ? `${number}... ${name}` : name;
  });
}

/**
 * @param {string} id
 * @param {string[]} texts
 * @param {(each: number, button: HTMLButtonElement) => void} dress
 */
function fill(id, texts, dress) {
  const list = find(id, HTMLElement);
  const hadFocus = list.contains(document.activeElement);
  list.replaceChildren(...texts.flatMap((text, each) => {
    const button = make("button", text);
    dress(each, button);
    return [button, " "];
  }));
  const current = list.querySelector("[aria-current]");
  if (!(current instanceof HTMLElement)) return;
  list.scrollTop = current.offsetTop - list.clientHeight / 2;
  if (hadFocus) current.focus({ preventScroll: true });
}

/**
 * @param {GameRecord} record
 * @param {Score} score
 * @param {(record: GameRecord) => void} goTo
 */
export function drawMoves(record, score, goTo) {
  const fork = record.branch?.ply ?? Infinity;
  fill("moves", numbered(score.moves, score.firstPly), (each, button) => {
    const mark = record.review?.moves[each]?.mark;
    if (mark) {
      button.append(mark);
      button.className = MARKS[mark].toLowerCase();
    }
    if (each + 1 === record.ply && each < fork) button.setAttribute("aria-current", "step");
    const branch = each < fork ? record.branch : undefined;
    button.onclick = () => goTo({ ...record, ply: each + 1, branch });
  });
  fill("branch", numbered(score.branch, score.firstPly + fork), (each, button) => {
    if (fork + each + 1 === record.ply) button.setAttribute("aria-current", "step");
    button.onclick = () => goTo({ ...record, ply: fork + each + 1 });
  });
  find("side-line", HTMLElement).hidden = !record.branch;
}
