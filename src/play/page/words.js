// Everything that the page says, in English and in Turkish. `{}` stands for a name or a number.

/** @type {Record<string, [string, string]>} */
const WORDS = {
  otherLanguage: ["Türkçe", "English"],
  white: ["White", "Beyaz"],
  black: ["Black", "Siyah"],
  you: ["You", "Sen"],
  board: ["Chess board", "Satranç tahtası"],
  "role-Q": ["Queen", "Vezir"],
  "role-R": ["Rook", "Kale"],
  "role-B": ["Bishop", "Fil"],
  "role-N": ["Knight", "At"],

  newGame: ["New game", "Yeni oyun"],
  opponent: ["Opponent", "Rakip"],
  twoPeople: ["Two people, one board", "Aynı tahtada iki kişi"],
  strength: ["Strength", "Güç"],
  beginner: ["beginner", "yeni başlayan"],
  fullStrength: ["full strength", "tam güç"],
  youPlay: ["You play", "Rengin"],
  random: ["Random", "Rastgele"],
  clock: ["Minutes + seconds", "Dakika + saniye"],
  otherTime: ["Another time", "Başka bir süre"],
  noClock: ["No clock", "Saatsiz"],
  minutes: ["Minutes", "Dakika"],
  increment: ["Seconds a move", "Hamle başına saniye"],
  position: ["Position", "Konum"],
  usualStart: ["The usual start", "Normal diziliş"],
  chess960: ["Chess960", "Satranç960"],
  number960: ["Number (empty: any)", "Numara (boş: rastgele)"],
  play: ["Play", "Oyna"],
  cancel: ["Cancel", "Vazgeç"],
  close: ["Close", "Kapat"],
  games: ["Games", "Oyunlar"],
  download: ["Download this game as PGN", "Bu oyunu PGN olarak indir"],
  pastePgn: ["Paste a PGN to review it", "İncelemek için bir PGN yapıştır"],
  unfinished: ["Unfinished", "Bitmedi"],
  moveCount: ["moves: {}", "{} hamle"],

  flip: ["Flip", "Çevir"],
  takeBack: ["Take back", "Geri al"],
  hint: ["Hint", "İpucu"],
  offerDraw: ["Offer draw", "Beraberlik"],
  resign: ["Resign", "Pes et"],
  typeMove: ["Type a move: e4, Nf3, O-O", "Hamle yaz: e4, Af3, O-O"],
  first: ["To the start", "Başa git"],
  previous: ["One move back", "Bir hamle geri"],
  next: ["One move on", "Bir hamle ileri"],
  last: ["To the last move", "Son hamleye git"],
  yes: ["Yes", "Evet"],
  accept: ["Accept", "Kabul et"],
  decline: ["Decline", "Reddet"],
  "ask-resign": ["Resign this game?", "Pes etmek istiyor musun?"],
  "who-resign": ["Who resigns?", "Kim pes ediyor?"],
  "ask-offer-draw": ["Offer a draw?", "Beraberlik önerilsin mi?"],
  "who-offer-draw": ["Who offers a draw?", "Kim beraberlik öneriyor?"],
  offers: ["{} offers a draw.", "{} beraberlik öneriyor."],

  yourMove: ["Your move", "Sıra sende"],
  thinking: ["Vezir is thinking…", "Vezir düşünüyor…"],
  toMove: ["{} to move", "Hamle sırası: {}"],
  check: ["Check!", "Şah!"],
  lookingBack: ["An earlier position. » goes back to the game.", "Önceki bir konum. » oyuna döndürür."],
  wins: ["{} wins", "{} kazandı"],
  draw: ["Draw", "Berabere"],
  "ending-checkmate": ["Checkmate", "Mat"],
  "ending-stalemate": ["Stalemate", "Pat"],
  "ending-repetition": ["Threefold repetition", "Üç kez tekrar"],
  "ending-fifty-moves": ["Fifty-move rule", "50 hamle kuralı"],
  "ending-insufficient-material": ["Insufficient material", "Yetersiz taş"],
  "ending-agreement": ["By agreement", "Anlaşmalı beraberlik"],
  "ending-resignation": ["Resignation", "Pes etme"],
  "ending-time": ["Time is up", "Süre bitti"],
  "why-checkmate": ["{} is in check and has no way out.", "{} şah tehdidi altında ve kurtuluşu yok."],
  "why-stalemate": [
    "{} has no legal move but is not in check. Only a king that is attacked can be mated, so this is not a loss.",
    "{} için kurallara uygun hamle yok, ama şah çekilmiş de değil. Yalnızca tehdit altındaki şah mat olur; bu yüzden pat bir yenilgi değildir.",
  ],
  "why-repetition": ["The same position has come up three times.", "Aynı konum üç kez oluştu."],
  "why-fifty-moves": [
    "Each side made fifty moves with no capture and no pawn move.",
    "İki taraf da elli hamle boyunca taş almadı ve piyon sürmedi.",
  ],
  "why-insufficient-material": [
    "Neither side has the pieces to give mate.",
    "İki tarafın da taşları mat etmeye yetmiyor.",
  ],
  "why-agreement": ["Both sides agreed to a draw.", "İki taraf beraberlikte anlaştı."],
  "why-resignation": ["{} resigned.", "{} pes etti."],
  "why-time": ["{} ran out of time.", "{} süresini doldurdu."],
  "why-time-draw": [
    "{} ran out of time, but a king alone cannot give mate.",
    "{} süresini doldurdu, ama tek başına bir şah mat edemez.",
  ],

  reviewGame: ["Review the game", "Oyunu incele"],
  reviewing: ["Reviewing…", "İnceleniyor…"],
  graph: ["White's chances, move by move", "Hamle hamle Beyaz'ın şansı"],
  evaluation: ["Evaluation, for White", "Beyaz için değerlendirme"],
  accuracy: ["Accuracy", "İsabet"],
  percent: ["{}%", "%{}"],
  inaccuracy: ["Inaccuracy", "Kusur"],
  mistake: ["Mistake", "Hata"],
  blunder: ["Blunder", "Büyük hata"],
  better: ["Better was", "Daha iyisi:"],

  "shape-P": [
    "A pawn doesn't move that way. It goes one square straight ahead, or two on its first move, and captures one square diagonally forward.",
    "Piyon öyle gitmez. Düz bir kare ilerler (ilk hamlesinde iki kare de gidebilir) ve bir kare ön çaprazındaki taşı alır.",
  ],
  "shape-N": [
    "A knight doesn't move that way. It jumps in an L: two squares, then one to the side.",
    "At öyle gitmez. L çizerek atlar: iki kare düz, bir kare yana.",
  ],
  "shape-B": ["A bishop doesn't move that way. It goes along diagonals.", "Fil öyle gitmez. Yalnızca çapraz gider."],
  "shape-R": [
    "A rook doesn't move that way. It goes straight, along a rank or a file.",
    "Kale öyle gitmez. Yalnızca yatay ya da dikey gider.",
  ],
  "shape-Q": [
    "A queen doesn't move that way. It goes in a line, straight or diagonal.",
    "Vezir öyle gitmez. Yatay, dikey ya da çapraz gider.",
  ],
  "shape-K": [
    "A king doesn't move that way. It goes one square in any direction.",
    "Şah öyle gitmez. Her yöne yalnızca bir kare gider.",
  ],
  unreadable: [
    "That is not a move. Write it like e4, Nf3, O-O or e2e4.",
    "Bu bir hamle değil. e4, Af3, O-O ya da e2e4 gibi yaz.",
  ],
  ambiguous: [
    "More than one piece can go there. Say which, as in Nbd2.",
    "Oraya birden çok taş gidebilir. Abd2 gibi, hangisi olduğunu belirt.",
  ],
  "no-piece": ["You have no such piece there.", "Orada öyle bir taşın yok."],
  "opponents-piece": ["That piece is your opponent's.", "O taş rakibinin."],
  "own-piece": ["One of your own pieces stands there.", "O karede kendi taşın duruyor."],
  blocked: [
    "The path is blocked. Only a knight jumps over pieces.",
    "Yol kapalı. Taşların üzerinden yalnızca at atlayabilir.",
  ],
  "pawn-blocked": [
    "The path is blocked. A pawn cannot capture straight ahead, or jump.",
    "Yol kapalı. Piyon önündeki taşı alamaz, üzerinden de atlayamaz.",
  ],
  "pawn-needs-capture": ["A pawn goes diagonally only to capture.", "Piyon yalnızca taş alırken çapraz gider."],
  "en-passant-passed": [
    "There is no chance of en passant now. It is allowed only on the move right after that pawn advances two squares.",
    "Şu an geçerken alma hakkı yok. Bu hak yalnızca o piyon iki kare ilerledikten hemen sonraki hamlede kullanılabilir.",
  ],
  pinned: [
    "That piece is pinned: moving it would leave your king in check.",
    "Bu taş açmazda: oynarsa şahın tehdit altında kalır.",
  ],
  "into-check": ["Your king would be in check there.", "Şahın o karede tehdit altında olur."],
  "still-in-check": [
    "Your king would still be in check. Move it, block the check, or capture the attacker.",
    "Şahın hâlâ tehdit altında olur. Şahı kaç, araya taş koy ya da saldıran taşı al.",
  ],
  "king-moved": ["You cannot castle, because your king has moved.", "Rok yapamazsın, çünkü şahın daha önce oynadı."],
  "rook-moved": [
    "You cannot castle on that side, because the rook has moved or is gone.",
    "O tarafa rok yapamazsın, çünkü kale daha önce oynadı ya da alındı.",
  ],
  "castling-blocked": ["You cannot castle while a piece stands in the way.", "Arada taş varken rok yapamazsın."],
  "castling-in-check": ["You cannot castle out of check.", "Şah çekilmişken rok yapamazsın."],
  "castling-attacked": [
    "You cannot castle, because a square on the king's way is attacked.",
    "Rok yapamazsın, çünkü şahın yolundaki bir kare tehdit altında.",
  ],

  "draw-declined": [
    "Vezir declines the draw: it likes its position.",
    "Vezir beraberliği reddetti: konumunu beğeniyor.",
  ],
  "not-your-turn": ["It is not your turn.", "Sıra sende değil."],
  "game-over": ["The game is over.", "Oyun bitti."],
  "not-now": ["That cannot be done now.", "Bu şu an yapılamaz."],
  stale: ["The game had already moved on, so nothing was done.", "Oyun bu arada ilerlediği için bir şey yapılmadı."],
  "bad-fen": ["This FEN cannot be used:", "Bu FEN kullanılamıyor:"],
  "bad-pgn": ["This PGN cannot be read:", "Bu PGN okunamıyor:"],
  "bad-number": [
    "A Chess960 position has a number from 0 to 959.",
    "Satranç960 konumunun numarası 0 ile 959 arasında olmalı.",
  ],
  "bad-clock": [
    "Choose from a second to a day, and at most an hour a move.",
    "Süre bir saniye ile bir gün arasında, hamle başına ek süre en çok bir saat olmalı.",
  ],
  "game-count": ["Paste from 1 to 50 games.", "1 ile 50 arasında oyun yapıştır."],
  "too-large": ["That is more than 1 MB of text.", "Bu metin 1 MB'tan büyük."],
  storage: ["There is a problem with the saved games:", "Kayıtlı oyunlarla ilgili bir sorun var:"],
  offline: [
    "The program is not running. Start vezir play again, and the game goes on.",
    "Program çalışmıyor. vezir play komutunu yeniden başlatınca oyun sürer.",
  ],
};

const LANGUAGES = ["en", "tr"];
const wishes = [localStorage.getItem("language") ?? "", ...navigator.languages].map((tag) =>
  tag.slice(0, 2).toLowerCase(),
);
let language = LANGUAGES.indexOf(wishes.find((wish) => LANGUAGES.includes(wish)) ?? "en");

/** @param {string} key @param {string | number} value @returns {string} */
export function say(key, value = "") {
  return WORDS[key][language].replace("{}", () => String(value));
}

/** @param {import("./api.js").Refusal} refusal @returns {string} */
export function explain({ reason, role, detail }) {
  return `${say(reason === "shape" ? `shape-${role}` : reason)} ${detail ?? ""}`.trim();
}

export function translatePage() {
  document.documentElement.lang = LANGUAGES[language];
  for (const node of document.querySelectorAll("[data-text]"))
    node.textContent = say(node.getAttribute("data-text") ?? "");
  for (const node of document.querySelectorAll("[data-label]")) {
    node.ariaLabel = say(node.getAttribute("data-label") ?? "");
    if (node.matches("button, input, textarea"))
      node.setAttribute(node.matches("button") ? "title" : "placeholder", node.ariaLabel);
  }
}

export function switchLanguage() {
  language = 1 - language;
  localStorage.setItem("language", LANGUAGES[language]);
  translatePage();
}

/**
 * In Turkish the pieces are Ş, V, K, F and A. The last two are files as well, so they must be capitals.
 * @param {string} move @returns {string}
 */
export function toEnglishMove(move) {
  if (LANGUAGES[language] !== "tr") return move;
  const english = (/** @type {string} */ letter) => "KKQRBN"["ŞSVKFA".indexOf(letter.toUpperCase())];
  return move
    .replace(/^(?:[ŞşSsVvKk]|[FA](?=[a-h1-8]?x?[a-h][1-8][+#]?$))/, english)
    .replace(/(?<=[18]=?)[VvKkFfAa](?=[+#]?$)/, english);
}
