// Why something was refused or failed, in English and in Turkish. The server sends only the keys.

/** @satisfies {Record<string, [string, string]>} */
export const REASONS = {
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
  "double-check": [
    "This is a double check. No capture or block stops both, so the king must move.",
    "Bu bir çifte şah. Taş almak ya da araya girmek ikisini birden önlemez; şah oynamak zorunda.",
  ],
  "nothing-to-capture": ["There is nothing to capture there.", "O karede alınacak bir taş yok."],
  "no-promotion": [
    "Only a pawn that reaches the last rank is promoted.",
    "Yalnızca son yataya ulaşan piyon terfi eder.",
  ],
  promotion: ["Choose the piece that the pawn becomes.", "Piyonun hangi taşa dönüşeceğini seç."],
  "castling-notation": ["To castle, write O-O or O-O-O.", "Rok için O-O ya da O-O-O yaz."],
  "no-castling-right": [
    "You cannot castle on that side, because the game began without that right.",
    "O tarafa rok yapamazsın, çünkü oyun bu hak olmadan başladı.",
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
  "needs-chess960": [
    "The castling rights in this FEN name a king or a rook that is not on its usual square. Tick Chess960 if that is meant, or correct them.",
    "Bu FEN'deki rok hakları, her zamanki karesinde olmayan bir şahı ya da kaleyi gösteriyor. İstediğin buysa Satranç960'ı işaretle, değilse hakları düzelt.",
  ],
  "bad-name": ["A name may have 80 characters at most.", "Ad en çok 80 karakter olabilir."],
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
  storage: ["That did not work.", "İşlem yapılamadı."],
  "no-key": [
    "Open the address that vezir play printed in its terminal. It ends in ?key= and the key, which is also in the file access-key in the folder of saved games.",
    "vezir play komutunun terminale yazdığı adresi aç. Adres ?key= ve anahtarla biter; anahtar, kayıtlı oyunların klasöründeki access-key dosyasında da yazar.",
  ],
  "no-answer": ["The program did not answer.", "Program yanıt vermedi."],
  offline: [
    "The clocks have stopped. Once vezir play runs again, the game goes on.",
    "Saatler durdu. vezir play yeniden çalışınca oyun sürer.",
  ],

  // Where it happened. What did follows, after a colon.
  "cannot-open": ["{name} cannot be opened", "{name} açılamıyor"],
  "cannot-save": [
    "Not saved yet, and tried again every few seconds. {name}",
    "Henüz kaydedilemedi; birkaç saniyede bir yeniden deneniyor. {name}",
  ],
  "cannot-delete": ["{name} cannot be deleted", "{name} silinemiyor"],
  "left-out": ["Game {count} is left out", "{count}. oyun alınmadı"],
  "at-line": ["line {count}", "{count}. satır"],
  "at-move": ["move {text}", "hamle {text}"],
  "in-fen-tag": ["the FEN tag", "FEN etiketi"],

  "disk-full": ["the disk is full", "disk dolu"],
  "not-allowed": ["it is protected, or another program holds it open", "dosya korumalı ya da başka bir programda açık"],
  "not-found": ["it is not there, or its folder is not", "dosya ya da klasörü yerinde yok"],
  "file-too-large": ["the file is too large", "dosya çok büyük"],
  "system-error": ["the system reports error {count}", "sistem {count} numaralı hatayı bildiriyor"],

  "field-board": ["board", "tahta"],
  "field-piece": ["piece", "taş"],
  "field-side-to-move": ["side to move", "hamle sırası"],
  "field-castling": ["castling field", "rok alanı"],
  "field-en-passant": ["en passant square", "geçerken alma karesi"],
  "field-halfmove-clock": ["halfmove clock", "yarım hamle sayacı"],
  "field-fullmove-number": ["move number", "hamle numarası"],
  "fen-lacks": ["it has no {field}", "{field} eksik"],
  "fen-rank-count": ["the board has {count} ranks instead of 8", "tahtada 8 yerine {count} yatay var"],
  "fen-rank-length": ["rank {rank} has {count} squares instead of 8", "{rank}. yatayda 8 yerine {count} kare var"],
  "fen-invalid": ["'{text}' is not a valid {field}", "'{text}' geçerli bir {field} değil"],
  "fen-trailing": ["'{text}' follows its end", "sonunda fazladan '{text}' var"],
  "king-count": ["{side} has {count} kings instead of one", "{side} tarafın bir yerine {count} şahı var"],
  "pawn-on-back-rank": [
    "there is a pawn on {text}, on the first or last rank",
    "{text} karesinde, yani ilk ya da son yatayda piyon var",
  ],
  "too-many-men": ["{side} has more than sixteen pieces", "{side} tarafın on altıdan çok taşı var"],
  "idle-side-in-check": ["{side} is in check but is not to move", "{side} şah tehdidi altında, ama sıra onda değil"],
  "too-many-checkers": ["{side} is in check from more than two pieces", "{side} tarafa ikiden çok taş şah çekiyor"],

  "not-a-move": ["'{text}' is not a move", "'{text}' bir hamle değil"],
  "illegal-move": ["illegal move '{text}'", "'{text}' kurallara aykırı"],
  "ambiguous-move": ["more than one piece can play '{text}'", "'{text}' hamlesini birden çok taş yapabilir"],
  "not-text": ["this is not plain text", "bu düz metin değil"],
  "too-long": ["the text is too long", "metin çok uzun"],
  "not-a-tag": ["'{text}' is not a tag", "'{text}' bir etiket değil"],
  "unsupported-variant": ["the variant '{text}' is not supported", "'{text}' oyun türü desteklenmiyor"],
  "missing-start": [
    "the moves start at number {count}, but no FEN tag says from which position",
    "hamleler {count} numarasından başlıyor, ama konumu belirten bir FEN etiketi yok",
  ],
  "ambiguous-language": [
    "the piece letters give different games in two languages; write them as K, Q, R, B and N",
    "taş harfleri iki ayrı dilde farklı oyunlar veriyor; harfleri K, Q, R, B ve N olarak yaz",
  ],
  "unclosed-comment": ["a comment is not closed", "bir yorum kapatılmamış"],
  "unclosed-variation": ["a variation is not closed", "bir varyant kapatılmamış"],
  "unopened-variation": ["a ')' closes no variation", "bir ')' hiçbir varyantı kapatmıyor"],
  "nested-too-deep": ["variations are nested more than {count} deep", "iç içe varyant sayısı {count} sınırını aşıyor"],
  "no-game": ["it holds no game", "içinde oyun yok"],
  "null-move": ["a game with null moves cannot be shown", "boş hamle içeren bir oyun gösterilemez"],
  "later-format": [
    "it has format version {text}, which this Vezir cannot read",
    "biçim sürümü {text}; bu Vezir onu okuyamıyor",
  ],
  "bad-tag": ["its {name} tag cannot be read", "{name} etiketi okunamıyor"],

  "passed-over": ["text is passed over, from '{text}'", "'{text}' ile başlayan metin atlandı"],
  "duplicate-tag": [
    "the tag {name} comes again; its first value is kept, not '{text}'",
    "{name} etiketi yineleniyor; '{text}' değil, ilk değeri alındı",
  ],
  "brace-in-comment": [
    "a comment holds a '{', and is taken to end at its first '}'",
    "bir yorumun içinde '{' var; ilk '}' ile bittiği varsayıldı",
  ],
  "variation-kept-as-comment": [
    "'{text}' is no legal variation, and is kept as a comment",
    "'{text}' kurallara uygun bir varyant değil; yorum olarak saklandı",
  ],
  "new-game-assumed": [
    "a new game is taken to start here, though the last had no result",
    "öncekinin sonucu yazılmamış olsa da burada yeni bir oyunun başladığı varsayıldı",
  ],
  "move-number": [
    "the move numbered {written} is move {count}; are some missing?",
    "{written} numaralı hamle aslında {count}. hamle; eksik hamle olabilir mi?",
  ],
  "language-assumed": ["the piece letters are read as {language}", "taş harfleri {language} olarak okundu"],
  "chess960-assumed": [
    "the game is read as Chess960, though no tag says so",
    "hiçbir etiket belirtmese de oyun Satranç960 olarak okundu",
  ],
  "result-changed": ["the result is taken to be {taken}, not '{text}'", "sonuç '{text}' değil, {taken} olarak alındı"],
};
