//! Every tunable number of the search, with its range.
//!
//! Margins are in units of evaluation (one or two to a printed centipawn), exchange thresholds in
//! hundredths of a pawn, reductions in 1024ths of a ply, and time factors in percent. They are
//! constants, unless the `tune` feature makes each a UCI option.

pub struct Tunable {
    pub name: &'static str,
    /// The default, the least and the greatest value.
    pub range: [i32; 3],
    pub set: fn(i32),
}

macro_rules! tunables {
    ($($name:ident = $default:literal in $min:literal..=$max:literal;)*) => {
        $(
            const _: () = assert!($min <= $default && $default <= $max);

            #[cfg(feature = "tune")]
            mod $name {
                pub static VALUE: std::sync::atomic::AtomicI32 = std::sync::atomic::AtomicI32::new($default);
            }

            #[inline(always)]
            pub fn $name() -> i32 {
                #[cfg(feature = "tune")]
                return $name::VALUE.load(std::sync::atomic::Ordering::Relaxed);
                #[cfg(not(feature = "tune"))]
                $default
            }
        )*

        /// Empty without the `tune` feature.
        pub static TUNABLES: &[Tunable] = &[$(
            #[cfg(feature = "tune")]
            Tunable {
                name: stringify!($name),
                range: [$default, $min, $max],
                set: |value| $name::VALUE.store(value, std::sync::atomic::Ordering::Relaxed),
            },
        )*];
    };
}

tunables! {
    aspiration_window = 9 in 4..=30;
    aspiration_growth = 40 in 20..=100;

    material_base = 24000 in 12000..=40000;
    fifty_move_damping = 200 in 120..=400;
    correction_pawn = 48 in 0..=128;
    correction_pieces = 40 in 0..=128;
    correction_moves = 40 in 0..=128;
    correction_rate = 40 in 8..=128;

    hindsight_extension = 3 in 1..=5;
    hindsight_margin = 80 in 20..=200;
    razor_base = 200 in 50..=500;
    razor_per_depth = 140 in 50..=400;
    reverse_futility_depth = 12 in 5..=16;
    reverse_futility_margin = 55 in 25..=120;
    reverse_futility_improving = 55 in 0..=120;
    null_move_base = 130 in 0..=300;
    null_move_per_depth = 10 in 0..=30;
    null_move_improving = 60 in 0..=150;
    null_move_reduction = 4600 in 2500..=6500;
    null_move_surplus = 130 in 60..=400;
    null_move_verification = 14 in 8..=20;
    probcut_margin = 130 in 60..=300;
    probcut_improving = 35 in 0..=100;
    hash_probcut_margin = 230 in 100..=500;
    internal_reduction_depth = 4 in 2..=8;

    hunt_score = 850 in 500..=3000;
    hunt_depth = 2 in 0..=8;
    hunt_replies = 2 in 0..=6;

    late_move_base = 3 in 1..=8;
    futility_depth = 10 in 5..=14;
    futility_base = 75 in 20..=250;
    futility_per_depth = 70 in 30..=180;
    capture_futility_depth = 6 in 3..=10;
    capture_futility_base = 150 in 50..=400;
    capture_futility_per_depth = 130 in 50..=300;
    capture_futility_history = 64 in 32..=160;
    history_pruning = 3000 in 1000..=8000;
    history_per_depth = 7000 in 3000..=16000;
    quiet_exchange = 16 in 5..=50;
    noisy_exchange = 85 in 30..=160;
    noisy_exchange_history = 96 in 32..=200;
    quiescence_futility = 160 in 50..=400;
    quiescence_exchange = 40 in 0..=150;

    singular_depth = 6 in 4..=10;
    singular_margin = 11 in 4..=32;
    double_margin = 8 in 0..=50;
    double_margin_pv = 130 in 30..=300;
    triple_margin = 55 in 20..=200;

    reduction_base = 900 in 0..=2000;
    reduction_slope = 440 in 250..=700;
    reduction_noisy = 900 in 0..=2000;
    reduction_not_pv = 800 in 0..=2000;
    reduction_was_pv = 1000 in 0..=2000;
    reduction_cut = 1700 in 0..=3000;
    reduction_worsening = 700 in 0..=2000;
    reduction_check = 900 in 0..=2000;
    reduction_noisy_hash = 900 in 0..=2000;
    reduction_cutoffs = 900 in 0..=2000;
    reduction_hunt = 1400 in 0..=3000;
    reduction_history = 110 in 30..=250;
    reduction_correction = 8 in 0..=30;
    deeper_margin = 25 in 5..=100;
    shallower_margin = 6 in 0..=30;

    bonus_per_depth = 240 in 100..=500;
    bonus_max = 2400 in 1000..=4000;
    malus_per_depth = 300 in 100..=800;
    malus_max = 1900 in 800..=4000;
    refutation_bonus = 50 in 0..=150;
    refutation_margin = 60 in 20..=150;
    evaluation_bonus = 14 in 0..=40;
    evaluation_tempo = 25 in 0..=60;
    order_check = 9000 in 0..=20000;
    order_threat = 9000 in 0..=20000;
    order_victim = 16 in 6..=32;
    order_exchange = 64 in 32..=160;

    time_horizon = 22 in 12..=40;
    time_reserve = 20 in 10..=30;
    time_soft = 72 in 40..=120;
    time_hard = 450 in 200..=700;
    time_effort_base = 240 in 170..=320;
    time_effort_slope = 165 in 80..=165;
    time_unstable = 135 in 100..=200;
    time_per_stable_depth = 6 in 0..=10;
    time_falling = 120 in 0..=300;
}
