// Choosing between English and Turkish, and putting the server's typed messages into words.

import { REASONS } from "./reasons.js";
import { WORDS } from "./words.js";

/** @import { Phrase } from "./wire.js" */

const TEXTS = { ...WORDS, ...REASONS };
/** Every key that the server can send is checked against these by tsc. @typedef {keyof typeof TEXTS} Key */

const LANGUAGES = ["en", "tr"];
const wishes = [localStorage.getItem("language") ?? "", ...navigator.languages].map((tag) =>
  tag.slice(0, 2).toLowerCase(),
);
let language = wishes.find((wish) => LANGUAGES.includes(wish)) ?? "en";

/**
 * Fills in each `{name}`. A side, a role, a field and a language are words themselves; any other text is the user's.
 * @param {Key} key
 * @param {{side?: import("./wire.js").Side, role?: import("./wire.js").RoleLetter,
 *   field?: import("./wire.js").FenPart, language?: string} & Record<string, string | number | undefined>} values
 * @returns {string}
 */
export function say(key, values = {}) {
  const { side, role, field } = values;
  /** @type {Record<string, string | number | undefined>} */
  const words = {
    ...values,
    side: side && say(side),
    role: role && say(`role-${role}`).toLocaleLowerCase(language),
    language: values.language && new Intl.DisplayNames(language, { type: "language" }).of(values.language),
    field: field && say(`field-${field}`),
  };
  return TEXTS[key][LANGUAGES.indexOf(language)].replace(/{(\w+)}/g, (gap, name) => {
    const word = words[name] ?? gap;
    return typeof word === "number" ? word.toLocaleString(language, { useGrouping: false }) : word;
  });
}

/** @param {Phrase[]} phrases from where it happened to what did @returns {string} */
export function tell(phrases) {
  return phrases.map((phrase) => say(phrase.key, phrase)).join(": ");
}

/** @param {string[]} items @returns {string} them, joined by commas and "and" */
export function listOf(items) {
  return new Intl.ListFormat(language).format(items);
}

/** @param {import("./api.js").Denial} refusal @returns {string} */
export function explain({ reason, role, cause = [] }) {
  return `${say(reason === "shape" ? `shape-${role ?? "P"}` : reason)} ${tell(cause)}`.trim();
}

/** @param {string | null} date as PGN writes it, with question marks for what is unknown @returns {string} */
export function localDate(date) {
  const [, year, month, day] = date?.match(/^(\d{4})\.(\d\d)\.(\d\d)$/)?.map(Number) ?? [];
  const known = new Date(year, month - 1, day);
  if (known.getMonth() !== month - 1) return date?.replace(/\.?\?+/g, "") ?? "";
  const locale = navigator.languages.find((tag) => tag.startsWith(language)) ?? language;
  return known.toLocaleDateString(locale, { dateStyle: "medium" });
}

export function translatePage() {
  const text = (/** @type {Element} */ node, /** @type {string} */ name) =>
    say(/** @type {Key} */ (node.getAttribute(name)));
  document.documentElement.lang = language;
  for (const node of document.querySelectorAll("[data-text]")) node.textContent = text(node, "data-text");
  for (const node of document.querySelectorAll("[data-label]")) {
    node.ariaLabel = text(node, "data-label");
    if (node.matches("button, input, textarea"))
      node.setAttribute(node.matches("button") ? "title" : "placeholder", node.ariaLabel);
  }
}

export function switchLanguage() {
  language = language === "en" ? "tr" : "en";
  localStorage.setItem("language", language);
  translatePage();
}

/**
 * In Turkish the pieces are Ş, V, K, F and A. The last two are files as well, so they must be capitals.
 * @param {string} move @returns {string}
 */
export function toEnglishMove(move) {
  if (language !== "tr") return move;
  const english = (/** @type {string} */ letter) => "KKQRBN"["ŞSVKFA".indexOf(letter.toUpperCase())];
  return move
    .replace(/^(?:[ŞşSsVvKk]|[FA](?=[a-h1-8]?x?[a-h][1-8][+#]?$))/, english)
    .replace(/(?<=[18]=?)[VvKkFfAa](?=[+#]?$)/, english);
}
