// Generated from the server's types: VEZIR_BLESS=1 cargo test --lib play::wire

export type Accuracies = { white: number | null, black: number | null, };

export type Action = { "action": "new" } & NewGame | { "action": "import", pgn: string, } | { "action": "open", game: number, } | { "action": "delete", game: number, } | { "action": "move" } & MoveGesture | { "action": "type", text: string, } | { "action": "take-back" } | { "action": "resume" } | { "action": "resign", side: Side, } | { "action": "offer-draw", side: Side, } | { "action": "answer-draw", accept: boolean, } | { "action": "review" } | { "action": "hint" } | { "action": "explore", attempt?: MoveAttempt, ply: number, line: Array<string>, } | { "action": "evaluate" } & Branch | { "action": "judge" } & Branch;

export type ActionAnswer = {
/**
 * As it is afterwards, also after a refusal.
 */
state: StateView, refusal: Refusal | null, hint: MoveView | null, pasted: Pasted | null, branch: BranchView | null, evaluation: EvaluationView | null, verdict: VerdictView | null, retry: RetryView | null, };

export type Branch = { ply: number, line: Array<string>, };

export type BranchView = {
/**
 * The position after each move that was tried.
 */
plies: Array<PlyView>,
/**
 * For the side to move, whichever it is. A draw by rule does not stop the exploring.
 */
targets: { [key in SquareName]: Array<SquareName> }, outcome: OutcomeView | null, };

export type ClockView = { white: number, black: number,
/**
 * The page counts this side's time down by itself until the next state.
 */
running: Side | null,
/**
 * It will start with the player's next move, or with `resume`.
 */
waits: boolean, };

export type ConsequenceView = { "key": "allows-mate", count: number, } | { "key": "misses-mate", count: number, } | { "key": "loses-exchange" } | { "key": "loses-piece",
/**
 * The most valuable.
 */
role: RoleLetter,
/**
 * Any other pieces that are lost.
 */
also: Array<RoleLetter>,
/**
 * What is won in return.
 */
won: Array<RoleLetter>, };

export type EndingName = "checkmate" | "stalemate" | "repetition" | "fifty-moves" | "insufficient-material" | "agreement" | "resignation" | "time";

export type EngineView = { side: Side,
/**
 * None is full strength.
 */
rating: number | null, };

export type EvaluationView = {
/**
 * For White.
 */
score: VerdictView["score"],
/**
 * The first moves of the best line; none after mate or stalemate.
 */
best: Array<MoveView>, };

export type Explanation = { detail: string | null, cause: Array<Phrase>, };

export type FenPart = "board" | "piece" | "side-to-move" | "castling" | "en-passant" | "halfmove-clock" | "fullmove-number";

export type Heading = { white: string | null, black: string | null,
/**
 * Like `2026.03.01`, with question marks for what is unknown.
 */
date: string | null,
/**
 * `1-0`, `0-1`, `1/2-1/2` or `*`.
 */
result: string, };

export type Mark = "inaccuracy" | "mistake" | "blunder";

export type MoveAttempt = MoveGesture | { text: string, };

export type MoveGesture = { from: SquareName, to: SquareName,
/**
 * `q`, `r`, `b` or `n`. Without it a promotion is refused, which tells the page to ask.
 */
promotion?: string, };

export type MoveView = { from: SquareName, to: SquareName, san: string, };

export type NewGame = {
/**
 * The side that the engine plays.
 */
engine?: Side | null,
/**
 * The engine's; none is full strength.
 */
rating?: number | null,
/**
 * The players' names.
 */
white?: string | null, black?: string | null,
/**
 * Seconds for the game, and for each move.
 */
clock?: [number, number] | null,
/**
 * A position to start from.
 */
fen?: string | null,
/**
 * The rules that `fen` is meant for.
 */
variant?: VariantName | null,
/**
 * The number of a starting position.
 */
chess960?: number | null, };

export type OutcomeView = { winner: Side | null, ending: EndingName,
/**
 * In a stalemate, those that the king may not step to.
 */
squares: Array<SquareName>, };

export type Pasted = {
/**
 * With those that were there already.
 */
taken: number,
/**
 * Each game that was left out, and text that was not taken at its word.
 */
notes: Array<Explanation>, };

export type Phrase = { "key": "cannot-open", name: string, } | { "key": "cannot-save", name: string, } | { "key": "cannot-delete", name: string, } | { "key": "left-out", count: number, } | { "key": "at-line", count: number, } | { "key": "at-move", text: string, } | { "key": "in-fen-tag" } | { "key": "disk-full" } | { "key": "not-allowed" } | { "key": "not-found" } | { "key": "file-too-large" } | { "key": "system-error", count: number, } | { "key": "fen-lacks", field: FenPart, } | { "key": "fen-rank-count", count: number, } | { "key": "fen-rank-length", rank: number, count: number, } | { "key": "fen-invalid", field: FenPart, text: string, } | { "key": "fen-trailing", text: string, } | { "key": "king-count", side: Side, count: number, } | { "key": "pawn-on-back-rank", text: string, } | { "key": "too-many-men", side: Side, } | { "key": "idle-side-in-check", side: Side, } | { "key": "too-many-checkers", side: Side, } | { "key": "not-a-move", text: string, } | { "key": "illegal-move", text: string, } | { "key": "ambiguous-move", text: string, } | { "key": "not-text" } | { "key": "too-long" } | { "key": "not-a-tag", text: string, } | { "key": "unsupported-variant", text: string, } | { "key": "missing-start", count: number, } | { "key": "ambiguous-language" } | { "key": "unclosed-comment" } | { "key": "unclosed-variation" } | { "key": "unopened-variation" } | { "key": "nested-too-deep", count: number, } | { "key": "no-game" } | { "key": "null-move" } | { "key": "later-format", text: string, } | { "key": "bad-tag", name: string, } | { "key": "passed-over", text: string, } | { "key": "duplicate-tag", name: string, text: string, } | { "key": "brace-in-comment" } | { "key": "variation-kept-as-comment", text: string, } | { "key": "new-game-assumed" } | { "key": "move-number", written: number, count: number, } | { "key": "language-assumed", language: string, } | { "key": "chess960-assumed" } | { "key": "result-changed", text: string, taken: string, };

export type PlyView = {
/**
 * A letter for each square from a1 to h8, with `.` for none.
 */
board: string, fen: string, turn: Side,
/**
 * Of the move that is to be made here.
 */
number: number,
/**
 * The square of a king in check.
 */
check: SquareName | null,
/**
 * White's lead, in pawns.
 */
material: number,
/**
 * The move that led here.
 */
move: MoveView | null, captured: RoleLetter | null,
/**
 * The one after the move or, at the start, before the first.
 */
comment: string | null, };

export type Reason = "unreadable" | "ambiguous" | "no-piece" | "opponents-piece" | "shape" | "own-piece" | "blocked" | "pawn-blocked" | "pawn-needs-capture" | "en-passant-passed" | "pinned" | "into-check" | "still-in-check" | "double-check" | "no-castling-right" | "king-moved" | "rook-moved" | "castling-blocked" | "castling-in-check" | "castling-attacked" | "castling-notation" | "nothing-to-capture" | "no-promotion" | "promotion" | "stale" | "game-over" | "not-your-turn" | "not-now" | "draw-declined" | "bad-fen" | "needs-chess960" | "bad-number" | "bad-clock" | "bad-name" | "bad-pgn" | "game-count" | "storage";

export type Refusal = { reason: Reason,
/**
 * The kind of piece that was to move.
 */
role: RoleLetter | null,
/**
 * The squares that the reason is about.
 */
squares: Array<SquareName>, detail: string | null, cause: Array<Phrase>, };

export type RetryView = { standing: Standing,
/**
 * Whether it solves the exercise.
 */
right: boolean,
/**
 * Unlike a verdict's, it is there even if it earns no mark.
 */
consequence: ConsequenceView | null, };

export type ReviewView = {
/**
 * White's chances before the first move.
 */
start: number,
/**
 * One for each move of the game.
 */
moves: Array<VerdictView>, accuracy: Accuracies, };

export type Reviewing = {
/**
 * From 0 to 1.
 */
progress: number, } | ReviewView;

export type RoleLetter = "P" | "N" | "B" | "R" | "Q" | "K";

export type SavedGame = {
/**
 * What `open` and `delete` take.
 */
game: number, engine: EngineView | null, plies: number,
/**
 * Someone has added further games to the file. They are not shown, but a delete takes them too.
 */
holdsMore: boolean, white: string | null, black: string | null,
/**
 * Like `2026.03.01`, with question marks for what is unknown.
 */
date: string | null,
/**
 * `1-0`, `0-1`, `1/2-1/2` or `*`.
 */
result: string, detail: string | null, cause: Array<Phrase>, };

export type Side = "white" | "black";

export type SquareName = string;

export type Standing = "best" | "good" | "inexact" | "same-fault" | "other-fault" | "no-better";

export type StateView = {
/**
 * Changes with the game. An action sends it back.
 */
revision: number,
/**
 * Changes with anything here but a running clock. `?after=` takes it.
 */
version: number,
/**
 * Of the last position.
 */
fen: string, turn: Side,
/**
 * Castling is then by moving the king onto its rook.
 */
chess960: boolean,
/**
 * The start, then the position after each move.
 */
plies: Array<PlyView>,
/**
 * Where each piece may be dropped, if it is a person's turn.
 */
targets: { [key in SquareName]: Array<SquareName> } | null,
/**
 * None for two people.
 */
engine: EngineView | null, heading: Heading,
/**
 * The heading again, if the game is only for looking at.
 */
imported: Heading | null, clock: ClockView | null,
/**
 * The side whose offer stands.
 */
drawOffer: Side | null, canTakeBack: boolean,
/**
 * Also true of a pasted game with no result.
 */
over: boolean,
/**
 * None for a pasted game whose moves do not show how it ended.
 */
outcome: OutcomeView | null, review: Reviewing | null,
/**
 * What is wrong with the saved games, in English and as phrases.
 */
storageProblem: string | null, storageCause: Array<Phrase>, };

export type VariantName = "standard" | "chess960";

export type VerdictView = {
/**
 * After the move, for White: in hundredths of a pawn, or in moves to a mate, which is 0 once it is
 * on the board.
 */
score: { cp: number } | { mate: number },
/**
 * White's, in percent.
 */
chances: number,
/**
 * What follows is there only for a move that has one.
 */
mark: Mark | null,
/**
 * From the position before the move.
 */
better: MoveView | null, consequence: ConsequenceView | null,
/**
 * The reply that mates or wins the piece, from the position after the move.
 */
punishment: MoveView | null, };
