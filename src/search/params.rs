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
    aspiration_window = 19 in 4..=30;
    aspiration_growth = 40 in 20..=100;

    material_base = 24000 in 12000..=40000;
    fifty_move_damping = 200 in 120..=400;
    correction_pawn = 46 in 0..=128;
    correction_pieces = 58 in 0..=128;
    correction_attacked = 35 in 0..=128;
    correction_moves = 88 in 0..=128;
    correction_rate = 63 in 8..=128;

    hindsight_extension = 3 in 1..=5;
    hindsight_margin = 85 in 20..=200;
    razor_base = 200 in 20..=500;
    razor_per_depth = 90 in 20..=300;
    reverse_futility_depth = 12 in 5..=16;
    reverse_futility_margin = 55 in 25..=120;
    reverse_futility_curve = 8 in 0..=30;
    reverse_futility_least = 21 in 0..=50;
    reverse_futility_correction = 34 in 0..=96;
    reverse_futility_history = 14 in 0..=80;
    reverse_futility_improving = 64 in 0..=120;
    reverse_futility_threat = 28 in 0..=100;
    null_move_base = 138 in 0..=300;
    null_move_per_depth = 13 in 0..=30;
    null_move_improving = 70 in 0..=150;
    null_move_reduction = 4781 in 2500..=6500;
    null_move_surplus = 167 in 60..=400;
    null_move_verification = 14 in 8..=20;
    probcut_margin = 132 in 60..=300;
    probcut_improving = 40 in 0..=100;
    hash_probcut_margin = 201 in 100..=500;
    internal_reduction_depth = 4 in 2..=8;

    hunt_score = 700 in 500..=3000;
    hunt_men = 5 in 2..=10;
    hunt_depth = 4 in 0..=8;
    hunt_replies = 2 in 0..=6;
    hunt_per_reply = 400 in 0..=1000;

    late_move_base = 3 in 1..=8;
    pruning_reduction = 600 in 0..=2000;
    futility_depth = 10 in 5..=14;
    futility_base = 8 in 0..=160;
    futility_per_depth = 35 in 15..=120;
    capture_futility_depth = 6 in 3..=10;
    capture_futility_base = 96 in 50..=400;
    capture_futility_per_depth = 114 in 50..=300;
    capture_futility_history = 68 in 32..=160;
    history_pruning = 4127 in 1000..=8000;
    history_per_depth = 7424 in 3000..=16000;
    quiet_exchange = 16 in 5..=50;
    noisy_exchange = 96 in 30..=160;
    noisy_exchange_history = 89 in 32..=200;
    quiescence_futility = 143 in 50..=400;
    quiescence_exchange = 43 in 0..=150;

    singular_depth = 6 in 4..=10;
    singular_margin = 11 in 4..=32;
    double_margin = 8 in 0..=50;
    double_margin_pv = 130 in 30..=300;
    triple_margin = 55 in 20..=200;
    rescue_margin = 37 in 0..=250;

    reduction_base = 943 in 0..=2000;
    reduction_slope = 351 in 250..=700;
    reduction_noisy = 842 in 0..=2000;
    reduction_not_pv = 635 in 0..=2000;
    reduction_was_pv = 1289 in 0..=2000;
    reduction_deep_pv = 496 in 0..=2000;
    reduction_singular = 459 in 0..=2000;
    reduction_killer = 410 in 0..=2000;
    reduction_cut = 1800 in 0..=3000;
    reduction_worsening = 561 in 0..=2000;
    reduction_check = 1065 in 0..=2000;
    reduction_noisy_hash = 568 in 0..=2000;
    reduction_cutoffs = 911 in 0..=2000;
    reduction_hash_fail = 79 in 0..=2000;
    reduction_gap = 12 in 0..=100;
    reduction_hunt = 3000 in 0..=6000;
    reduction_helper = 600 in 0..=2000;
    reduction_helper_root = 2048 in 0..=4000;
    reduction_history = 62 in 30..=250;
    reduction_noisy_history = 83 in 0..=250;
    reduction_correction = 9 in 0..=30;
    deeper_margin = 21 in 5..=100;
    shallower_margin = 6 in 0..=30;

    merit_route = 70 in 16..=128;
    merit_reply = 64 in 16..=128;
    merit_sequel = 64 in 16..=128;
    merit_plan = 40 in 0..=112;
    merit_pawns = 20 in 0..=112;
    learning_route = 64 in 16..=160;
    learning_pawns = 68 in 16..=160;
    learning_noisy = 84 in 16..=160;
    history_sharing = 29 in 0..=96;
    history_kept = 54 in 16..=64;
    bonus_per_depth = 442 in 100..=700;
    bonus_max = 2769 in 1000..=4000;
    malus_per_depth = 432 in 100..=800;
    malus_max = 1370 in 800..=4000;
    malus_kept = 61 in 40..=64;
    hash_cutoff_bonus = 56 in 0..=128;
    early_move_malus = 33 in 0..=128;
    refutation_bonus = 71 in 0..=150;
    refutation_margin = 59 in 20..=150;
    evaluation_bonus = 14 in 0..=40;
    evaluation_tempo = 28 in 0..=60;
    order_check = 8887 in 0..=20000;
    order_escape = 15338 in 0..=25000;
    order_danger = 10051 in 0..=30000;
    order_attack = 7633 in 0..=20000;
    order_killer = 6337 in 0..=25000;
    order_victim = 16 in 6..=32;
    order_exchange = 72 in 32..=160;

    time_horizon = 22 in 12..=40;
    time_reserve = 20 in 10..=30;
    time_increments_kept = 50 in 0..=90;
    time_soft = 72 in 40..=120;
    time_threads = 108 in 90..=130;
    time_hard = 450 in 200..=700;
    time_effort_base = 240 in 170..=320;
    time_effort_slope = 165 in 80..=165;
    time_unstable = 135 in 100..=200;
    time_per_stable_depth = 6 in 0..=10;
    time_falling = 120 in 0..=300;
}
