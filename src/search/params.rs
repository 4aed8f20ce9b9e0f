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
    aspiration_window = 16 in 4..=30;
    aspiration_growth = 40 in 20..=100;

    material_base = 24000 in 12000..=40000;
    fifty_move_damping = 200 in 120..=400;
    correction_pawn = 46 in 0..=128;
    correction_pieces = 58 in 0..=128;
    correction_moves = 72 in 0..=128;
    correction_rate = 44 in 8..=128;

    hindsight_extension = 3 in 1..=5;
    hindsight_margin = 101 in 20..=200;
    razor_base = 200 in 50..=500;
    razor_per_depth = 100 in 50..=400;
    reverse_futility_depth = 12 in 5..=16;
    reverse_futility_margin = 61 in 25..=120;
    reverse_futility_improving = 53 in 0..=120;
    reverse_futility_threat = 26 in 0..=100;
    null_move_base = 148 in 0..=300;
    null_move_per_depth = 11 in 0..=30;
    null_move_improving = 70 in 0..=150;
    null_move_reduction = 4467 in 2500..=6500;
    null_move_surplus = 180 in 60..=400;
    null_move_verification = 14 in 8..=20;
    probcut_margin = 131 in 60..=300;
    probcut_improving = 47 in 0..=100;
    hash_probcut_margin = 229 in 100..=500;
    internal_reduction_depth = 4 in 2..=8;

    hunt_score = 850 in 500..=3000;
    hunt_depth = 2 in 0..=8;
    hunt_replies = 2 in 0..=6;

    late_move_base = 3 in 1..=8;
    futility_depth = 10 in 5..=14;
    futility_base = 40 in 20..=250;
    futility_per_depth = 39 in 30..=180;
    capture_futility_depth = 6 in 3..=10;
    capture_futility_base = 122 in 50..=400;
    capture_futility_per_depth = 114 in 50..=300;
    capture_futility_history = 68 in 32..=160;
    history_pruning = 4127 in 1000..=8000;
    history_per_depth = 8176 in 3000..=16000;
    quiet_exchange = 16 in 5..=50;
    noisy_exchange = 95 in 30..=160;
    noisy_exchange_history = 81 in 32..=200;
    quiescence_futility = 113 in 50..=400;
    quiescence_exchange = 43 in 0..=150;

    singular_depth = 6 in 4..=10;
    singular_margin = 11 in 4..=32;
    double_margin = 8 in 0..=50;
    double_margin_pv = 130 in 30..=300;
    triple_margin = 55 in 20..=200;

    reduction_base = 955 in 0..=2000;
    reduction_slope = 362 in 250..=700;
    reduction_noisy = 867 in 0..=2000;
    reduction_not_pv = 644 in 0..=2000;
    reduction_was_pv = 1187 in 0..=2000;
    reduction_cut = 1650 in 0..=3000;
    reduction_worsening = 561 in 0..=2000;
    reduction_check = 1025 in 0..=2000;
    reduction_noisy_hash = 565 in 0..=2000;
    reduction_cutoffs = 784 in 0..=2000;
    reduction_hash_fail = 156 in 0..=2000;
    reduction_gap = 13 in 0..=100;
    reduction_hunt = 1400 in 0..=3000;
    reduction_history = 83 in 30..=250;
    reduction_correction = 7 in 0..=30;
    deeper_margin = 26 in 5..=100;
    shallower_margin = 6 in 0..=30;

    bonus_per_depth = 344 in 100..=500;
    bonus_max = 2503 in 1000..=4000;
    malus_per_depth = 276 in 100..=800;
    malus_max = 1370 in 800..=4000;
    refutation_bonus = 67 in 0..=150;
    refutation_margin = 59 in 20..=150;
    evaluation_bonus = 14 in 0..=40;
    evaluation_tempo = 24 in 0..=60;
    order_check = 11116 in 0..=20000;
    order_threat = 12433 in 0..=20000;
    order_victim = 16 in 6..=32;
    order_exchange = 71 in 32..=160;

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
