use super::run;

const KIWIPETE: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -";

#[test]
fn threads_and_hash_do_not_change_the_published_count() {
    assert_eq!(run(&["perft", "0"], "").out, "1\n");
    assert_eq!(run(&["perft", "4", "--fen", KIWIPETE], "").out, "4085603\n");
    assert_eq!(
        run(&["perft", "5", "--threads", "3", "--hash", "1"], "").out,
        "4865609\n"
    );
}

#[test]
fn divide_writes_castling_as_the_variant_does() {
    let divide = |extra: &[&str]| {
        run(
            &[&["perft", "1", "--divide", "--fen", KIWIPETE], extra].concat(),
            "",
        )
        .out
    };
    assert!(divide(&[]).contains("e1g1 1\n") && divide(&[]).ends_with(" 1\n\n48\n"));
    assert!(divide(&["--chess960", "--moves", "e1h1"]).contains("e8a8 1\n"));
}

#[test]
fn a_suite_passes_only_if_it_has_counts_and_all_match() {
    let suite = |text: &str, extra: &[&str]| {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        let run = run(
            &[&["perft", "--suite", file.path().to_str().unwrap()], extra].concat(),
            "",
        );
        (run.code.unwrap(), run.out + &run.errors)
    };
    let text = format!("\u{feff}# mine\r\n\r\n{KIWIPETE} ;D1 48; d2 2039 ;D3 1\r\n");
    assert_eq!(
        suite(&text, &["--max-depth", "2"]),
        (0, "2 of 2 counts match\n".into())
    );
    for (text, cause) in [
        (&text[..], "line 3: depth 3 gives 97862, not 1"),
        ("", "no count"),
        (KIWIPETE, "line 1: expected counts"),
        ("8/8 w", "line 1: the board"),
    ] {
        let (code, said) = suite(text, &[]);
        assert!(code == 1 && said.contains(cause), "{said}");
    }
}

#[test]
fn bad_arguments_name_their_cause() {
    for (arguments, cause) in [
        (&["perft", "2", "--moves", "e2e5"][..], "e2e5"),
        (&["perft", "65"], "65"),
        (&["perft", "--suite", "no.epd"], "no.epd"),
        (&["dance"], "dance"),
    ] {
        let run = run(arguments, "");
        assert!(
            matches!(run.code, Some(1 | 2)) && run.errors.contains(cause) && run.out.is_empty(),
            "{}",
            run.errors
        );
    }
}

#[test]
fn a_count_past_64_bits_is_right_and_one_past_128_is_refused() {
    let count = |depth| {
        run(
            &[
                "perft",
                depth,
                "--fen",
                "8/8/8/4k3/8/8/8/K7 w - -",
                "--hash",
                "16",
            ],
            "",
        )
    };
    assert_eq!(count("24").out, "46892967262024465822\n");
    let too_many = count("64");
    assert!(
        too_many.code == Some(1) && too_many.out.is_empty() && too_many.errors.contains("128 bits")
    );
}

#[test]
fn a_failing_suite_fails_even_if_nobody_reads_its_output() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, format!("{KIWIPETE} ;D1 1")).unwrap();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_vezir"));
    let output = command
        .args(["perft", "--suite"])
        .arg(file.path())
        .stdout(writer)
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
}
