// The second click of a double click does nothing, if a button has a part in it. Otherwise it would take back
// a second move, or land on whatever has taken the button's place: on Take back after Yes, or on the queen
// after a pawn's last step. Only a button with the class `repeats` can be pressed in quick succession.

/** The usual limit of a double click, in milliseconds. */
const INTERVAL = 500;
/** How far the pointer may stray between the two, in pixels. A finger is less exact. */
const SLIP = { mouse: 6, touch: 24 };

/** @typedef {{button: Element | null, x: number, y: number, time: number}} Press */

/** @param {PointerEvent} event @returns {Press} */
function pressOf({ target, clientX, clientY, timeStamp }) {
  const button = target instanceof Element ? target.closest("button, a") : null;
  return { button, x: clientX, y: clientY, time: timeStamp };
}

/** @param {Press} first @param {Press} second @param {number} slip @returns {boolean} */
function isStray(first, second, slip) {
  const isNear = Math.hypot(second.x - first.x, second.y - first.y) <= slip;
  const isSoon = second.time - first.time < INTERVAL;
  const hasButton = Boolean(first.button ?? second.button);
  const isMeant = first.button === second.button && second.button?.matches(".repeats");
  return isNear && isSoon && hasButton && !isMeant;
}

export function dropStrayClicks() {
  /** The last press that counted. @type {Press | null} */
  let last = null;
  let dropping = false;

  /** @param {PointerEvent} event */
  function judge(event) {
    const press = pressOf(event);
    const slip = event.pointerType === "mouse" ? SLIP.mouse : SLIP.touch;
    dropping = last !== null && isStray(last, press, slip);
    if (!dropping) last = press;
  }

  /** @param {MouseEvent} event */
  function drop(event) {
    const isFromKeyboard = event.type === "click" && event.detail === 0;
    if (!dropping || isFromKeyboard) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  addEventListener("pointerdown", judge, true);
  for (const type of /** @type {const} */ (["pointerdown", "pointerup", "click"])) addEventListener(type, drop, true);
}
