#!/usr/bin/env python3
"""Measures UCI_Elo: against Stockfish's where that reaches, by self-play below. Writes to docs/performance.md."""

from common import build, elo_text, match, match_parser, peer, score_text, table, write_section

# Ratings, each with the depth that Stockfish searches to. A fixed depth plays alike on any machine,
# and these reach the one at which it picks its weakened move.
AGAINST_STOCKFISH = {1400: 2, 1800: 6, 2100: 9}
AGAINST_ITSELF = [(600, 1000), (1000, 1400), (2450, 2100), (2800, 2450)]


def main() -> None:
    args = match_parser(__doc__, games=200).parse_args()
    vezir, stockfish, rows = build("vezir"), peer("stockfish"), []
    pairings = [(elo, "Stockfish", elo, stockfish, depth) for elo, depth in AGAINST_STOCKFISH.items()]
    pairings += [(elo, "Vezir", other, vezir, 99) for elo, other in AGAINST_ITSELF]
    for elo, name, other, program, depth in pairings:
        flags = ["--option=UCI_LimitStrength=true", f"--first-option=UCI_Elo={elo}", f"--second-option=UCI_Elo={other}"]
        # Weak players throw won games away, so nobody resigns.
        flags += ["--limit=depth=99", f"--second-limit=depth={depth}", "--resign=0", "--option=Hash=1"]
        result = match(vezir, program, args, flags)
        rows.append([elo, f"{name} at {other}", score_text(result), f"{elo - other:+}", elo_text(result)])
    head = ["`UCI_Elo`", "Opponent", "Games", "Expected lead", "Measured (95%)"]
    write_section("performance.md", "calibration", table(head, rows))


if __name__ == "__main__":
    main()
