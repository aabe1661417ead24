// Dragging a piece, by mouse, pen or finger.

const LEAST_PIXELS = 5;

/**
 * @param {HTMLElement} board Whose cells that may be dragged from have the class `movable`.
 * @param {(cell: string) => void} onLift
 * @param {(cell: string) => void} onDrop Gets "" for a place off the board.
 */
export function allowDragging(board, onLift, onDrop) {
  /** @type {{cell: HTMLElement, x: number, y: number, isLifted: boolean} | undefined} */
  let held;

  board.addEventListener("pointerdown", ({ target, clientX, clientY, button }) => {
    const cell = target instanceof Element ? target.closest(".movable") : null;
    const isHeld = cell instanceof HTMLElement && button === 0;
    held = isHeld ? { cell, x: clientX, y: clientY, isLifted: false } : undefined;
  });

  board.addEventListener("pointermove", ({ clientX, clientY, pointerId, buttons }) => {
    if (!held || buttons === 0) return;
    const [across, down] = [clientX - held.x, clientY - held.y];
    if (!held.isLifted && Math.hypot(across, down) < LEAST_PIXELS) return;
    if (!held.isLifted) {
      held.isLifted = true;
      board.setPointerCapture(pointerId);
      held.cell.classList.add("lifted");
      onLift(held.cell.dataset.cell ?? "");
    }
    held.cell.style.setProperty("--moved", `translate(${across}px, ${down}px)`);
  });

  /** @param {PointerEvent} event */
  const release = ({ type, clientX, clientY }) => {
    const lifted = held?.isLifted ? held.cell : undefined;
    held = undefined;
    if (!lifted) return;
    lifted.classList.remove("lifted");
    const cell = type === "pointerup" ? document.elementFromPoint(clientX, clientY)?.closest(".cell") : null;
    onDrop(cell instanceof HTMLElement ? cell.dataset.cell ?? "" : "");
  };
  board.addEventListener("pointerup", release);
  board.addEventListener("pointercancel", release);
}
