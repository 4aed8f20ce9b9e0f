// The dialog that sets up a game. The browser's own checks of a form are off: they speak the browser's
// language instead of the page's, and fail in silence on a field that is hidden.

import { byId, dialog, field } from "./dom.js";
import { explain, say } from "./language.js";
import { other, page, switchGame } from "./model.js";

/** @import { NewGame, PlyView } from "./wire.js" */

/** The step above the highest rating stands for no limit. */
const FULL_STRENGTH = 2900;
/** The fields that keep their values from one visit to the next. */
const REMEMBERED = [
  "your-name",
  "white-name",
  "black-name",
  "opponent",
  "rating",
  "colour",
  "time",
  "minutes",
  "increment",
];

/** Whether the position was filled in for playing on, and so is not the player's choice for later games. */
let filledIn = false;

/** @param {PlyView} [from] a position to play on from, against Vezir */
export function openNewGame(from) {
  if (from) {
    const values = {
      opponent: "engine",
      colour: page.state?.engine ? other(page.state.engine.side) : from.turn,
      start: "fen",
      // Past fifty moves that nobody claimed, the new game would be drawn at once. So the count starts again.
      fen: from.fen.replace(/ \d{3} (\d+)$/, " 0 $1"),
    };
    for (const [id, value] of Object.entries(values)) field(id).value = value;
    field("fen960").checked = Boolean(page.state?.chess960);
  } else if (filledIn) {
    field("start").value = "usual";
  }
  filledIn = Boolean(from);
  byId("new-error").textContent = "";
  showRelevantFields();
  dialog("new-dialog").showModal();
}

export function connectNewGame() {
  for (const id of REMEMBERED) field(id).value = localStorage.getItem(id) ?? field(id).value;
  byId("new").onclick = () => openNewGame();
  byId("new-form").oninput = showRelevantFields;
  byId("new-form").onsubmit = async (event) => {
    event.preventDefault();
    for (const id of REMEMBERED) localStorage.setItem(id, field(id).value);
    const game = chosenGame();
    const { refusal } =
      typeof game === "string" ? { refusal: { reason: game } } : await switchGame({ action: "new", ...game });
    byId("new-error").textContent = refusal ? explain(refusal) : "";
    if (refusal) byId("new-error").scrollIntoView({ block: "nearest" });
    else dialog("new-dialog").close();
  };
}

/** @returns {number[] | null} minutes for the game, and seconds for each move */
function chosenTime() {
  const time = field("time").value;
  if (time === "none") return null;
  return time === "custom"
    ? [field("minutes").valueAsNumber, field("increment").valueAsNumber]
    : time.split("+").map(Number);
}

function showRelevantFields() {
  const chosen = ["opponent", "time", "start"].map((id) => field(id).value);
  for (const part of byId("new-form").querySelectorAll("[data-for]"))
    part.toggleAttribute("hidden", !chosen.includes(part.getAttribute("data-for") ?? ""));
  const rating = Number(field("rating").value);
  byId("rating-shown").textContent =
    rating === FULL_STRENGTH ? say("fullStrength") : `${rating}${rating <= 800 ? ` · ${say("beginner")}` : ""}`;
  const [minutes, seconds] = chosenTime() ?? [NaN, NaN];
  byId("time-shown").textContent =
    minutes > 0 && seconds >= 0 ? say(seconds ? "timeWithIncrement" : "timeAlone", { minutes, seconds }) : "";
}

/** Only the fields on show count. @returns {NewGame | "bad-clock" | "bad-number"} */
function chosenGame() {
  const time = chosenTime();
  const start = field("start").value;
  const number = field("number960").value.trim();
  if (time && !time.every((part) => Number.isFinite(60 * part))) return "bad-clock";
  if (start === "chess960" && !/^\d{0,3}$/.test(number)) return "bad-number";
  return {
    ...chosenPlayers(),
    clock: time && [time[0] * 60, time[1]],
    fen: start === "fen" ? field("fen").value : null,
    variant: start === "fen" && field("fen960").checked ? "chess960" : null,
    chess960: start === "chess960" ? Number(number || Math.floor(Math.random() * 960)) : null,
  };
}

/** @returns {NewGame} */
function chosenPlayers() {
  if (field("opponent").value !== "engine")
    return { white: field("white-name").value, black: field("black-name").value };
  const colour = field("colour").value;
  const rating = Number(field("rating").value);
  const isWhite = colour === "random" ? Math.random() < 0.5 : colour === "white";
  const side = isWhite ? "white" : "black";
  return { engine: other(side), rating: rating === FULL_STRENGTH ? null : rating, [side]: field("your-name").value };
}
