// The dialog of saved games, with PGN in and out.

import { address, savedGames } from "./api.js";
import { button, byId, dialog, element, field } from "./dom.js";
import { explain, localDate, say, tell } from "./language.js";
import { act, send, switchGame } from "./model.js";
import { nameOf } from "./panel.js";

/** @import { SavedGame } from "./wire.js" */

/** As many as the server lists at a time. */
const PAGE = 100;

export function connectGames() {
  byId("download").setAttribute("href", address("game.pgn"));
  byId("games").onclick = async () => {
    report([]);
    await list();
    dialog("games-dialog").showModal();
  };
  byId("import-form").onsubmit = (event) => {
    event.preventDefault();
    void paste();
  };
}

/** @param {string[]} messages */
function report(messages) {
  byId("import-error").replaceChildren(...messages.map((message) => element("p", "", message)));
  if (messages.length) byId("import-error").scrollIntoView({ block: "nearest" });
}

async function paste() {
  const { refusal, pasted, state } = await switchGame({ action: "import", pgn: field("pgn").value });
  const notes = pasted?.notes.map(({ cause }) => tell(cause)) ?? [];
  if (refusal) return report(notes.length ? [say("noneTaken"), ...notes] : [explain(refusal)]);
  // With something to report, the dialog stays open, and the text stays to be corrected.
  if (notes.length) {
    await list();
    report([say("taken", { count: pasted?.taken ?? 0 }), ...notes]);
  } else {
    field("pgn").value = "";
    dialog("games-dialog").close();
  }
  // A download of a game under way brings back that very game, which cannot be reviewed yet.
  if (state?.over) await act({ action: "review" });
}

/** @param {number} [before] continues the list, from below this number */
async function list(before) {
  const games = await savedGames(before);
  if (typeof games === "string") return report([say(games === "offline" ? "no-answer" : games)]);
  const rows = games.map(row);
  if (!before) byId("saved").replaceChildren();
  byId("saved").append(...rows);
  if (before) rows[0]?.querySelector("button")?.focus();
  byId("saved").querySelector(".older")?.remove();
  if (games.length === PAGE) {
    const older = button("older", () => void list(games[PAGE - 1].game), say("older"));
    older.addEventListener("click", () => older.toggleAttribute("disabled", true));
    byId("saved").append(older);
  }
}

/** @param {SavedGame} saved @returns {[string, string]} a title, and a line of facts */
function describe(saved) {
  if (saved.cause.length) return [say("damaged", { count: saved.game }), tell(saved.cause)];
  const facts = [
    localDate(saved.date),
    saved.result === "*" ? say("unfinished") : saved.result,
    say("moveCount", { count: Math.ceil(saved.plies / 2) }),
    saved.holdsMore ? say("holdsMore") : "",
  ];
  const names = `${nameOf(saved, saved.engine, "white")} – ${nameOf(saved, saved.engine, "black")}`;
  return [names, facts.filter(Boolean).join(" · ")];
}

/** @param {SavedGame} saved @returns {HTMLElement} */
function row(saved) {
  const [title, facts] = describe(saved);
  const open = async () => {
    const { refusal } = await switchGame({ action: "open", game: saved.game });
    if (refusal) report([explain(refusal)]);
    else dialog("games-dialog").close();
  };
  const remove = async () => {
    const { refusal } = await send({ action: "delete", game: saved.game });
    if (refusal) return report([explain(refusal)]);
    const neighbour = made.nextElementSibling ?? made.previousElementSibling;
    (neighbour?.querySelector("button") ?? byId("download")).focus();
    made.remove();
  };
  /** @param {HTMLElement[]} parts the last gets the focus, since it is the one that does no harm */
  const show = (parts) => {
    made.replaceChildren(...parts);
    parts.at(-1)?.focus();
  };
  const ask = () =>
    show([
      element("span", "", say("ask-delete", { name: title }), element("small", "", facts)),
      button("danger", remove, say("delete")),
      button("cancel", () => show(usual), say("cancel")),
    ]);
  const bin = Object.assign(button("delete", ask, "✕"), { title: say("delete"), ariaLabel: say("delete") });
  const usual = [button("open", open, title, element("small", saved.cause.length ? "error" : "", facts)), bin];
  const made = element("div", "row", ...usual);
  made.dataset.game = String(saved.game);
  return made;
}
