use super::*;
use crate::chess::san::Language;
use crate::formats::input;

fn read(bytes: impl AsRef<[u8]>) -> Vec<Result<PgnGame, PgnError>> {
    PgnReader::new(input::lines(bytes.as_ref())).collect()
}

fn only(bytes: impl AsRef<[u8]>) -> PgnGame {
    let [game] = read(bytes).try_into().unwrap();
    game.unwrap()
}

const CLEAN: &str = "[White \"Müller\"]\n[Result \"1-0\"]\n\n\
    1. e4 $1 {good} e5 (1... c5 2. Nf3 (2. c3) d6) 2. Nf3 Nc6 3. Bc4 Nf6 4. O-O 1-0\n";

#[test]
fn files_as_people_save_them_read_like_a_clean_one() {
    let utf16: Vec<u8> = format!("\u{feff}{CLEAN}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let latin1: Vec<u8> = CLEAN.chars().map(|c| c as u8).collect();
    let texts = [
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', "\n\n"),
        format!("\u{feff}{CLEAN}\u{1a}"),
        format!("My games (2024)\n[draft]\n1. Introduction\n\n{CLEAN}\nThe end."),
        CLEAN
            .replace("O-O", "0-0")
            .replace(" $1", "!")
            .replace(". ", "."),
        CLEAN
            .replace("Nf3", "Ng1-f3")
            .replace("Nc6", "♞c6")
            .replace("Nf6", "nf6")
            .replace("...", "…"),
        CLEAN.replace(" 1-0\n", ""),
        CLEAN
            .replace("[Result \"1-0\"]\n", "")
            .replace("1-0", "1–0"),
        CLEAN.replace("{good}", "; good\n"),
        CLEAN
            .replace("1-0", "1 - 0")
            .replace("1...", "1. ...")
            .replace("2. ", "2"),
        CLEAN.replace('"', ""),
        CLEAN
            .replace("1. e4 $1", "1. $1 e4")
            .replace("Nf", "Sf")
            .replace("Nc", "Sc")
            .replace("Bc", "Lc"),
        format!("The Italian, 1. e4 e5\n\n{CLEAN}"),
        format!("B12 Caro-Kann\n2024 b1 league\n{CLEAN}"),
    ];
    for bytes in texts
        .map(String::into_bytes)
        .into_iter()
        .chain([utf16, latin1])
    {
        assert_eq!(
            only(&bytes),
            only(CLEAN),
            "{}",
            String::from_utf8_lossy(&bytes)
        );
    }
}

#[test]
fn a_game_is_written_in_export_format_and_reads_back() {
    let text = only(CLEAN).to_string();
    assert!(text.starts_with(
        "[Event \"?\"]\n[Site \"?\"]\n[Date \"????.??.??\"]\n[Round \"?\"]\n[White \"Müller\"]"
    ));
    assert!(
        text.contains(
            "]\n\n1. e4 $1 {good} 1... e5 ( 1... c5 2. Nf3 ( 2. c3 ) 2... d6 ) 2. Nf3 Nc6"
        )
    );
    assert_eq!(only(&text).main, only(CLEAN).main);
}

#[test]
fn text_cannot_break_out_of_a_tag_or_a_comment() {
    for name in ["a\"] [Result \"0-1", "C:\\games\\", "x\\\"]", "“Tal”]"] {
        let mut record = only(CLEAN);
        record.set_tag("Black", name);
        record.main.comments.push("} 1. d4 {\n[Event \"x\"]".into());
        let back = only(record.to_string());
        assert_eq!(
            (back.tag("Black"), back.tag("Result")),
            (Some(name), Some("1-0"))
        );
        assert_eq!(back.main.plies, record.main.plies);
    }
    assert_eq!(
        only("[Site \"C:\\games\\\"]\n[White \"\"Misha\" Tal\"] *").tags[1].1,
        "\"Misha\" Tal"
    );
}

#[test]
fn a_broken_game_is_named_and_the_next_one_is_read() {
    let nested = format!("1. e4 {}", "(1. d4 ".repeat(100_000));
    let damaged_tags = "[a \"b\" c] ".repeat(100_000);
    for (broken, cause) in [
        (
            "1. e4 e5\n2. Ke3 d5 *",
            "line 4: move 2. illegal move 'Ke3'",
        ),
        ("1. e4 {oops e5 *", "line 3: a comment is not closed"),
        ("1. e4 (1. d4 *", "a variation is not closed"),
        ("1. e4 ) *", "closes no variation"),
        ("[FEN \"8/8 w\"] *", "the FEN tag"),
        ("[Variant \"Atomic\"] 1. e4 *", "'atomic' is not supported"),
        ("[White \"x\n[Black \"y\"]\n1. e4 *", "is not a tag"),
        ("[F E N \"k7/8/8/8/8/8/4P3/K7 w\"] 1. e4 *", "is not a tag"),
        ("[Variant \"Atomic] 1. e4 *", "is not a tag"),
        ("[Variant \"Odds\"] 1. e4 *", "'odds' is not supported"),
        (&nested, "limit of 100"),
        (&damaged_tags, "is not a tag"),
    ] {
        let games = read(format!(
            "[Event \"a\"]\n\n{broken}\n\n[Event \"b\"]\n\n1. d4 *"
        ));
        assert!(
            games[0].as_ref().unwrap_err().to_string().contains(cause),
            "{games:?}"
        );
        assert_eq!(
            (games.len(), games[1].as_ref().unwrap().tag("Event")),
            (2, Some("b"))
        );
    }
}

#[test]
fn games_are_told_apart_without_tags_or_results() {
    let lengths = |text| {
        read(text)
            .into_iter()
            .map(|game| game.unwrap().main.plies.len())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        lengths("1. e4 e5 2. f4\n\n1. d4 d5\n\n1. c4 * 1. g3"),
        [3, 2, 1, 1]
    );
    assert_eq!(
        lengths("[Event \"a\"]\n\n[Event \"b\"]\n\n1. e4 -- 2. d4\n[Event \"c\"]"),
        [0, 3, 0]
    );
}

/// Each game's movetext as it is written again, or its error; then every warning.
fn digest(text: &str) -> String {
    let mut reader = PgnReader::new(input::lines(text.as_bytes()));
    let mut parts = vec![];
    let mut warnings = vec![];
    loop {
        let game = reader.next();
        warnings.extend(
            reader
                .warnings()
                .iter()
                .map(|warning| format!("W {warning}")),
        );
        match game {
            Some(Ok(game)) => parts.push(
                game.to_string()
                    .split_once("\n\n")
                    .unwrap()
                    .1
                    .trim()
                    .replace('\n', " "),
            ),
            Some(Err(error)) => parts.push(format!("E {error}")),
            None => return [parts, warnings].concat().join(" | "),
        }
    }
}

#[test]
fn notation_is_read_as_people_write_it() {
    for (text, wanted) in [
        (
            "1. e4+- e5!?± 2. Qh5 Nc6= 3. Qxf7++- ½ - ½",
            "1. e4 $18 e5 $5 $16 2. Qh5 Nc6 $10 3. Qxf7+ $18 1/2-1/2",
        ),
        (
            "1. e4 a6 2. e5 d5 3. exd6 e.p. (3. exd6ep) *",
            "1. e4 a6 2. e5 d5 3. exd6 ( 3. exd6 ) *",
        ),
        (
            "[FEN \"8/P7/7k/8/8/8/8/K7 w - -\"] 1. a8(Q) (a8=(N))",
            "1. a8=Q ( 1. a8=N ) *",
        ),
        (
            "1. e4 (⌓1. d4) -- 2. d4 -- 3. c4",
            "1. e4 ( 1. d4 $142 ) 1... -- 2. d4 -- 3. c4 *",
        ),
        (
            "1. e4 {a {b} c} e5 1-0 {late}\n\n{early}\n1. d4",
            "1. e4 {a (b) c} 1... e5 {late} 1-0 | {early} 1. d4 *",
        ),
        ("1. f3 e5 2. g4 Qh4#0-1", "1. f3 e5 2. g4 Qh4# 0-1"),
        ("1. e4 1. e5 2. Nf3 *", "1. e4 e5 2. Nf3 *"),
    ] {
        assert_eq!(digest(text), wanted);
    }
}

#[test]
fn whatever_is_not_taken_at_its_word_is_named() {
    for (text, wanted) in [
        (
            "Mine: 1. e4 e5\n2. d4 *\nBye\n\nnow",
            "1. e4 e5 2. d4 * | W line 1: passed over 'Mine:' | W line 3: passed over 3 lines of text, from 'Bye'",
        ),
        (
            "Notes\nI like e4 e5",
            "W line 1: passed over 'Notes' | W line 2: passed over 'I like e4 e5'",
        ),
        (
            "1. e4 * 2. d4 d5",
            "1. e4 * | E line 1: the moves start at number 2",
        ),
        (
            "1. e4 e5 3. d4 d5 4. c4",
            "1. e4 e5 2. d4 d5 3. c4 * | W line 1: the move numbered 3 is move 2",
        ),
        (
            "e4 e5\n\nd4 d5",
            "1. e4 e5 * | 1. d4 d5 * | W line 3: a new game",
        ),
        (
            "[Result \"1-0\"] 1. f3 e5 2. g4 Qh4# 0-1",
            "1. f3 e5 2. g4 Qh4# 0-1 | W line 1: the result is taken to be 0-1",
        ),
        (
            "[White \"a\"][white \"b\"] *",
            "* | W line 1: the tag white comes again",
        ),
        (
            "1. e4 (1... e5) e5 (so so) *",
            "1. e4 {(1... e5)} 1... e5 {(so so)} * | W line 1: '(1... e5)' is no legal",
        ),
        (
            "1. e4 {a { b} e5 *",
            "1. e4 {a ( b} 1... e5 * | W line 1: a comment holds",
        ),
        (
            "1. e4 {a e5 *\n\n1. d4 {b} *",
            "E line 1: a comment is not closed | 1. d4 {b} *",
        ),
        (
            "1. e4 (1. d4 *\n\n1. d4 *",
            "E line 1: a variation is not closed | 1. d4 *",
        ),
        (
            "1. Af3 e5 2. Kg1 *",
            "1. Nf3 e5 2. Rg1 * | W line 1: the piece letters are read as Turkish",
        ),
        ("1. Sf3 e5 2. Sf6 *", "E line 1: move 2. illegal move 'Sf6'"),
        ("1. d4 d5 2. Aa3 *", "1. d4 d5 2. Na3 * | W"),
        (
            "1. b3 d5 2. Aa3 *",
            "E line 1: the piece letters give one game in Turkish and another in Spanish",
        ),
        (
            "[My \"best\" one]\n[Event \"a\"] 1. e4 *",
            "1. e4 * | W line 1: passed over '[My \"best\" one]'",
        ),
        (
            "[My \"best\" one\n[Event \"a\"] 1. e4 *",
            "E line 1: '[My \"best\" one' is not a tag | 1. e4 *",
        ),
        ("1. Nf3 e5 2. Kg1 *", "E line 1: move 2. illegal move 'Kg1'"),
        ("1. h4 e5 2. Kh3 *", "E line 1: move 2. illegal move 'Kh3'"),
    ] {
        assert!(digest(text).starts_with(wanted), "{text}\n{}", digest(text));
    }
}

#[test]
fn what_is_no_move_is_passed_over_with_a_warning() {
    for word in [
        "~",
        "D",
        "=/&",
        "$300",
        "\u{fffd}",
        "[#]",
        "[%clk 0:01:00]",
        "Diagram",
    ] {
        assert_eq!(
            digest(&format!("1. e4 {word} e5 2. Nf3 *"))
                .split(" | W line 1: passed over ")
                .next(),
            Some("1. e4 e5 2. Nf3 *"),
            "{word}"
        );
    }
    for (text, wanted) in [
        (
            "1. e4 e5 White resigns 0-1",
            "1. e4 e5 0-1 | W line 1: passed over 'White' | W line 1: passed over 'resigns'",
        ),
        (
            "1. e4 (1. d4 ~ d5) *",
            "1. e4 ( 1. d4 d5 ) * | W line 1: passed over '~'",
        ),
        (
            "1. e4 e5 [/pgn]",
            "1. e4 e5 * | W line 1: passed over '[/pgn]'",
        ),
        (
            "[White \"x]\n[Black \"y\"] 1. e4 *",
            "1. e4 * | W line 1: passed over '[White \"x]'",
        ),
        (
            "1. e4 e5 2. Ke4 Ke5 1/2-1/2",
            "1. e4 e5 1/2-1/2 | W line 1: passed over 'Ke5' | W line 1: passed over 'Ke4'",
        ),
        (
            "0. e4 e5 1. d4 d5\n0. c4 c5 1. g3",
            "1. e4 e5 2. d4 d5 * | 1. c4 c5 2. g3 *",
        ),
    ] {
        assert_eq!(digest(text), wanted);
    }
}

#[test]
fn a_mistyped_move_is_never_passed_over() {
    for (text, word) in [
        ("1. e4 e9 *", "e9"),
        ("1. e4 e *", "e"),
        ("1. e4 Nf *", "Nf"),
        ("1. e4 d5 2. PxP *", "PxP"),
        ("1. e4 Q f6 *", "Q"),
        ("1. e4 e5 2. N f3 *", "N"),
        ("1. e4 e5 2. S f3 *", "S"),
        ("1. e4 e5 2. castles *", "castles"),
        ("1. e4 pass 2. a3 *", "pass"),
        ("1. e4 ~ 2. Nf6 *", "~"),
        ("1. e4 if e5 *", "if"),
        ("1. e4 e5 2. Ke4 *", "Ke4"),
        ("1. e4 e5 2. Ke4 d5 1-0", "Ke4"),
        ("1. e4 e5 2. Kf3 1-0", "Kf3"),
    ] {
        let said = digest(text);
        assert!(
            said.starts_with("E ") && said.contains(&format!("'{word}'")),
            "{said}"
        );
    }
}

#[test]
fn a_named_language_settles_what_the_board_cannot() {
    for (language, wanted) in [(Language::Turkish, "2. Na3"), (Language::Spanish, "2. Ba3")] {
        let mut reader =
            PgnReader::new(input::lines(&b"1. b3 d5 2. Aa3 *"[..])).with_language(language);
        assert!(
            reader.next().unwrap().unwrap().to_string().contains(wanted)
                && reader.warnings().is_empty()
        );
    }
}

#[test]
fn careless_castling_rights_make_chess960_only_if_the_game_castles_so() {
    let game = |moves: &str| {
        only(format!(
            "[FEN \"1r2k2r/8/8/8/8/8/8/1R2K2R w KQkq - 0 1\"] {moves}"
        ))
    };
    assert_eq!(
        (
            game("1. O-O").tag("Variant"),
            game("1. O-O-O").tag("Variant")
        ),
        (None, Some("Chess960"))
    );
}

#[test]
fn a_limit_costs_only_the_game_that_passes_it() {
    let tags: String = (0..9)
        .map(|number| format!("[Tag{number} \"{}\"]\n", "x".repeat(1 << 20)))
        .collect();
    let junk = "x".repeat(5 << 20);
    let next = "[Event \"b\"]\n\n1. d4 *";
    assert_eq!(
        digest(&format!("[Event \"a\"]\n{tags}\n{next}")),
        "E line 9: a game is longer than the limit of 8 MB | 1. d4 *"
    );
    assert_eq!(
        digest(&format!("{junk}\n{next}\n{junk}\n{next}")),
        "E line 1: a line is longer than the limit of 4 MB | 1. d4 * | \
         E line 5: a line is longer than the limit of 4 MB | 1. d4 *"
    );
}

#[test]
fn a_game_with_very_many_tags_takes_more_and_reads_back() {
    let tags: String = (0..5000)
        .map(|number| format!("[Tag{number} \"x\"]\n"))
        .collect();
    let mut record = only(format!("{tags}1. e4 *"));
    record.set_tag("Annotator", "me");
    assert_eq!(only(record.to_string()).tags.len(), 5000 + 8);
}

#[test]
fn comments_are_wrapped_and_read_back() {
    let mut record = only(CLEAN);
    let comment = "100 % [%clk 0:01:02] of [Event \"x\"] 1. ".repeat(40);
    record.main.comments = vec![comment.trim().into()];
    assert_eq!(only(record.to_string()).main, record.main);
    record.main.comments.push("好".repeat(200));
    for line in record.to_string().split_once("\n\n").unwrap().1.lines() {
        assert!(
            line.len() < 80 && !line.starts_with(['%', '[']) && !line.ends_with("[%clk"),
            "{line}"
        );
    }
}
