// How each game looks. The engine's diagrams say what stands where, and it alone knows the rules.

/**
 * @typedef {object} Piece
 * @property {string} shape The id of its drawing.
 * @property {boolean} isFirst
 *
 * @typedef {object} Cell
 * @property {string} name As moves spell it.
 * @property {Piece | undefined} piece
 *
 * @typedef {object} Look
 * @property {string} title
 * @property {string} style
 * @property {[string, string]} sides
 * @property {boolean} steps Whether a move names two cells.
 * @property {(diagram: string) => Cell[][][]} read Grids, of rows from the top.
 */

/** @type {Record<string, string>} */
export const CHESS_MEN = { p: "pawn", n: "knight", b: "bishop", r: "rook", q: "queen", k: "king" };

/** @typedef {(letter: string) => Piece | undefined} ReadPiece */

/** @type {ReadPiece} */
const chessMan = (letter) => {
  const shape = CHESS_MEN[letter.toLowerCase()];
  return shape ? { shape, isFirst: letter < "a" } : undefined;
};

/**
 * @param {string} letters The first side's, and the second's.
 * @param {string[]} shapes
 * @returns {ReadPiece}
 */
function twoKinds(letters, shapes = ["disc", "disc"]) {
  return (letter) => {
    const side = letters.indexOf(letter);
    return side < 0 ? undefined : { shape: shapes[side], isFirst: side === 0 };
  };
}

/**
 * A diagram's last line names its columns, and most start each row with its name.
 * @param {ReadPiece} readPiece
 * @param {number} layers Side by side.
 * @returns {Look["read"]}
 */
function grids(readPiece, layers = 1) {
  return (diagram) => {
    const rows = diagram.trimEnd().split("\n").map((line) => line.trim().split(/ +/));
    const columns = rows.pop() ?? [];
    const ranks = rows.map((row) => (row.length > columns.length ? row.shift() : ""));
    const width = columns.length / layers;
    return Array.from({ length: layers }, (_, z) =>
      rows.map((row, y) =>
        row.slice(z * width, (z + 1) * width).map((letter, x) => ({
          name: `${columns[x]}${ranks[y]}${layers > 1 ? z + 1 : ""}`,
          piece: readPiece(letter),
        })),
      ),
    );
  };
}

/**
 * @param {string} title
 * @param {string} style
 * @param {[string, string]} sides
 * @param {Look["read"]} read
 * @returns {Look}
 */
function look(title, style, sides, read = grids(twoKinds("XO"))) {
  return { title, style, sides, read, steps: style === "chess" || style === "fox" };
}

/** @type {(title: string, size: number) => Look} */
const cube = (title, size) => look(title, "cube", ["Orange", "Blue"], grids(twoKinds("XO"), size));
const foxOrHound = twoKinds("Fh", ["fox", "hound"]);

/** @type {Record<string, Look>} */
export const GAMES = {
  chess: look("Chess", "chess", ["White", "Black"], grids(chessMan)),
  chess960: look("Chess960", "chess", ["White", "Black"], grids(chessMan)),
  "fox-and-hounds": look("Fox and Hounds", "fox", ["Fox", "Hounds"], grids(foxOrHound)),
  connect4: look("Connect Four", "connect4", ["Red", "Yellow"]),
  reversi: look("Reversi", "reversi", ["Black", "White"]),
  cube3: cube("Tic-tac-toe, 3×3×3", 3),
  cube4: cube("Qubic, 4×4×4", 4),
  cube5: cube("Tic-tac-toe, 5×5×5", 5),
  go9: look("Go, 9×9", "go", ["Black", "White"]),
  go13: look("Go, 13×13", "go", ["Black", "White"]),
  go19: look("Go, 19×19", "go", ["Black", "White"]),
  synthetic: look("The synthetic game", "chess", ["White", "Black"], grids(twoKinds("Wb"))),
};
