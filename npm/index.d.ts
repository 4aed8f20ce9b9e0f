/** Starts the typed API on a thread of its own. If it cannot be loaded, this rejects with the reason. */
export function createVezir(options?: EngineOptions): Promise<Vezir>;

/** Starts a UCI engine on a thread of its own. If it cannot be loaded, this rejects with the reason. */
export function createEngine(options?: EngineOptions): Promise<Engine>;

export interface EngineOptions {
  /** Where `vezir.wasm` is, if not in the package: a URL in a browser, and a path or file URL in Node. */
  wasm?: string | URL;
  /** In a browser, where `vezir.js` is, if the bundler does not copy it. */
  worker?: string | URL;
  /** Called as the module arrives. */
  onProgress?: (progress: DownloadProgress) => void;
}

/** In bytes of the module itself, however the server compresses it. */
export interface DownloadProgress {
  loaded: number;
  total: number;
}

/**
 * The engine, the rules and game review. Bad input rejects with an `Error` that names the cause. A request that is
 * aborted, replaced or terminated rejects with an `AbortError`, and nothing more is heard of it.
 *
 * There is one thread. Moves and reviews take their turns in order. An analysis gives way to them, and then
 * starts again. `position` is answered at once, even during a search.
 */
export interface Vezir {
  /** Applies the rules to a game. */
  position(game?: Game): Promise<Position>;
  /** Finds the best lines, for a second unless a limit is given. It replaces any analysis that is under way. */
  analyse(options?: AnalyseOptions): Promise<Analysis>;
  /** The move to play, after a second at most unless a limit is given. It is `null` if there is no legal move. */
  chooseMove(options?: MoveOptions): Promise<Move | null>;
  /** Judges each game in a PGN, at 300,000 nodes a position unless a limit is given. */
  review(pgn: string, options?: ReviewOptions): Promise<Review[]>;
  /** Ends the engine at once, and frees its memory. Until then it keeps a Node process alive. */
  terminate(): void;
}

/** Give the moves rather than only the last position, or repetitions cannot be seen. */
export interface Game {
  /** The start, if it is not the usual one. */
  fen?: string;
  /** In SAN or UCI. */
  moves?: readonly string[];
  /** `KQkq` names the outermost rooks, and castling in UCI is the king taking its rook. */
  chess960?: boolean;
}

/** The first limit that is reached ends a search. */
export interface Limits {
  /** In plies. */
  depth?: number;
  nodes?: number;
  /** In milliseconds. */
  time?: number;
}

export interface AnalyseOptions extends Game, Limits {
  /** How many lines to find. The default is 1. */
  lines?: number;
  /** With no limit, goes on until it is aborted or replaced, or can go no deeper. */
  infinite?: boolean;
  /** Called after each depth. */
  onProgress?: (analysis: Analysis) => void;
  signal?: AbortSignal;
}

export interface MoveOptions extends Game, Limits {
  /** Plays as a person of this rating would, from 600 to 2800. The default is full strength. */
  rating?: number;
  signal?: AbortSignal;
}

/** The limits hold for each position. */
export interface ReviewOptions extends Limits {
  /** How many of the best lines to give for each move. The default is 1. */
  lines?: number;
  /** Called with the share that is done, from 0 to 1. */
  onProgress?: (share: number) => void;
  signal?: AbortSignal;
}

export type Color = "white" | "black";

export interface Move {
  /** Such as `Nf3`. */
  san: string;
  /** Such as `g1f3`. */
  uci: string;
  from: string;
  /** For castling it is the king's target, but in Chess960 the rook's square. */
  to: string;
  promotion: "q" | "r" | "b" | "n" | null;
}

export interface Position {
  fen: string;
  turn: Color;
  inCheck: boolean;
  /** A FEN's letter for each square that holds a piece: `{ e1: "K", e8: "k" }`. */
  pieces: Record<string, string | undefined>;
  legalMoves: Move[];
  /** The moves that led here. */
  history: Move[];
  /** `null` while the game goes on. Repetition and fifty moves end it with no claim. */
  outcome: Outcome | null;
  /** The whole game. */
  pgn: string;
}

export interface Outcome {
  winner: Color | null;
  result: "1-0" | "0-1" | "1/2-1/2";
  reason: "checkmate" | "stalemate" | "threefold repetition" | "fifty moves" | "insufficient material";
}

/** For White: centipawns, or the moves to mate, which are negative if Black mates. */
export type Score = { cp: number; mate?: undefined } | { mate: number; cp?: undefined };

export interface Analysis {
  depth: number;
  nodes: number;
  /** In milliseconds. */
  time: number;
  /** Best first. There is none if there is no legal move. */
  lines: Line[];
}

export interface Line {
  score: Score;
  /** There is at least one. */
  moves: Move[];
}

/** What `vezir analyse --json` prints for a game, and `warnings`. */
export interface Review {
  file: null;
  tags: Record<string, string | undefined>;
  /** In percent. It is `null` for a side that made no move. */
  accuracy: Record<Color, number | null>;
  summary: Record<Color, Summary | null>;
  /** The main line, without any null moves. */
  moves: ReviewedMove[];
  /** What the reader of the PGN passed over or assumed. */
  warnings: string[];
}

export interface Summary {
  /** How many moves were judged. */
  moves: number;
  accuracy: number;
  inaccuracies: number;
  mistakes: number;
  blunders: number;
  average_centipawn_loss: number;
}

/** Its moves are in SAN. */
export interface ReviewedMove {
  /** `12.` for White, and `12...` for Black. */
  number: string;
  move: string;
  uci: string;
  /** The position before the move. */
  fen: string;
  /** The mover's seconds left, if the PGN gives them. */
  clock: number | null;
  /** After the move. A checkmate on the board is `{ mate: 0 }`. */
  score: Score;
  /** In points of the mover's chances, out of 100. */
  loss: number;
  mark: "inaccuracy" | "mistake" | "blunder" | null;
  /** The best line, from the position before the move. */
  best: string[];
  lines: { score: Score; moves: string[] }[];
  /** How a marked move is punished. */
  refutation: string[] | null;
  consequence: Consequence | null;
}

export type Consequence = { allows_mate: number } | { misses_mate: number } | MaterialLoss;

/** Such as `{ loses: "rook", and: ["bishop"], for: ["knight"] }`. */
export interface MaterialLoss {
  loses: string;
  and?: string[];
  for?: string[];
}

/** A running UCI engine. It has the shape of a `Worker`, and each message is one line of UCI. */
export interface Engine {
  /** Sends a command, such as `go movetime 1000`. `stop` and `isready` are heard during a search. */
  postMessage(line: string): void;
  /** Called with each line that the engine prints. */
  onmessage: ((event: MessageEvent<string>) => unknown) | null;
  addEventListener(type: "message", listener: (event: MessageEvent<string>) => unknown): void;
  removeEventListener(type: "message", listener: (event: MessageEvent<string>) => unknown): void;
  /** Ends the engine at once, and frees its memory. The command `quit` does so too. */
  terminate(): void;
}
