//! The search's margins, depths and weights, each with its range.
//!
//! They are constants, unless the `tune` feature makes each a UCI option for
//! [SPSA](https://www.chessprogramming.org/SPSA). It tunes all but those marked `by hand`: small whole
//! numbers, and values that its games cannot judge, since they have one thread, no clock and no mates.
//!
//! Each names its unit:
//!
//! | Unit | Meaning |
//! |---|---|
//! | score | the units of [`Score`](crate::eval::Score): one or two to a printed centipawn |
//! | SEE | hundredths of a pawn, by the textbook values of the pieces |
//! | history | the units of a history table, whose entries stay within ±16,384 |
//! | plies/1024 | a fractional reduction |
//! | /64, % and the like | a weight: the value over that number |

pub struct Tunable {
    pub name: &'static str,
    /// The default, the least and the greatest value.
    pub range: [i32; 3],
    /// Whether SPSA leaves it alone, unless it is asked for.
    pub is_set_by_hand: bool,
    pub set: fn(i32),
}

macro_rules! tunables {
    ($(#[$meaning:meta] $name:ident = $default:literal in $min:literal..=$max:literal $(, by $hand:ident)?;)*) => {
        $(
            const _: () = assert!($min <= $default && $default <= $max);

            #[cfg(feature = "tune")]
            mod $name {
                pub static VALUE: std::sync::atomic::AtomicI32 = std::sync::atomic::AtomicI32::new($default);
            }

            #[$meaning]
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
                is_set_by_hand: !stringify!($($hand)?).is_empty(),
                set: |value| $name::VALUE.store(value, std::sync::atomic::Ordering::Relaxed),
            },
        )*];
    };
}

tunables! {
    // Aspiration windows

    /// The first depth to have a window, in plies.
    aspiration_depth = 4 in 2..=8, by hand;
    /// The window's width to each side, as a score.
    aspiration_window = 14 in 4..=30;
    /// It narrows by one for each iteration that the best move has held, up to this score.
    aspiration_max_narrowing = 4 in 0..=8, by hand;
    /// The least width, as a score.
    aspiration_least = 2 in 1..=8, by hand;
    /// The window widens by the square of the expected score over this.
    aspiration_divisor = 8192 in 4000..=20000;
    /// The most that it widens for that reason, as a score.
    aspiration_max_widening = 300 in 100..=600, by hand;
    /// What each failure adds to the width, in %.
    aspiration_growth = 40 in 20..=100;
    /// How much of the old window stays after a fail low, /64.
    aspiration_kept = 16 in 0..=48;
    /// The most plies by which a re-search after fail highs is shallower.
    aspiration_max_reduction = 3 in 0..=6, by hand;

    // The transposition table

    /// The halfmove clock from which entries give no cutoffs, in plies.
    tt_halfmove_limit = 90 in 80..=99, by hand;
    /// Up to this depth an entry cuts only if it agrees with the node's type, in plies.
    tt_prediction_depth = 5 in 0..=8, by hand;
    /// By how many plies a stored result must be deeper to outlast a new one.
    tt_keep_depth = 4 in 1..=8, by hand;
    /// The further plies by which it must be deeper on a PV.
    tt_keep_pv_depth = 2 in 0..=4, by hand;
    /// The plies of depth that an entry's worth loses with each search.
    tt_age_depth = 4 in 1..=12, by hand;
    /// The plies added to the depth of a tablebase result.
    tt_tablebase_depth = 6 in 0..=12, by hand;

    // The static evaluation

    /// The score is scaled by this plus the pieces on the board, in SEE units.
    material_base = 24000 in 12000..=40000;
    /// The pieces at which that scale is 1, in SEE units.
    material_typical = 3000 in 1000..=6000;
    /// The halfmove clock at which a score would have faded to nothing, in plies.
    fifty_move_damping = 200 in 120..=400, by hand;
    /// The depth of the search that orders the root's moves near fifty moves, in plies.
    fifty_move_tie_depth = 6 in 1..=10, by hand;
    /// The weight of the pawn correction history, /1024.
    correction_pawn = 46 in 0..=128;
    /// The weight of each non-pawn correction history, /1024.
    correction_non_pawn = 58 in 0..=128;
    /// The weight of the threat correction history, /1024.
    correction_threats = 35 in 0..=128;
    /// The weight of the continuation correction history, /1024.
    correction_continuation = 72 in 0..=128;
    /// The weight of the one that pairs the last move with the fourth last, /1024.
    correction_continuation_4 = 40 in 0..=128;
    /// The share of an error, times the depth, that the corrections learn, /256.
    correction_rate = 63 in 8..=128;
    /// What a captured piece adds to the score, /64 of its SEE value.
    capture_gain = 96 in 64..=160;

    // Pruning a node

    /// Razoring's margin, as a score.
    razoring_base = 200 in 20..=500;
    /// Its growth with the square of the depth, as a score.
    razoring_per_depth = 90 in 20..=300;
    /// The greatest depth for reverse futility pruning, in plies.
    reverse_futility_depth = 12 in 5..=16, by hand;
    /// Its margin for each ply, as a score.
    reverse_futility_margin = 55 in 25..=120;
    /// Its growth with the square of the depth, as a score /4.
    reverse_futility_curve = 8 in 0..=30;
    /// Its least margin, as a score.
    reverse_futility_least = 21 in 0..=50;
    /// The share of the correction that is added to the margin, /64.
    reverse_futility_correction = 34 in 0..=96;
    /// The score added for the best possible history of the move before.
    reverse_futility_history = 14 in 0..=80;
    /// The score taken off when improving.
    reverse_futility_improving = 64 in 0..=120;
    /// The score added if a piece is attacked, and taken off if none is.
    reverse_futility_threat = 28 in 0..=100;
    /// The least depth for null move pruning, in plies.
    null_move_depth = 3 in 1..=6, by hand;
    /// By how much the static evaluation must pass beta, as a score.
    null_move_base = 138 in 0..=300;
    /// The score taken off that for each ply.
    null_move_per_depth = 13 in 0..=30;
    /// The score taken off that when improving.
    null_move_improving = 70 in 0..=150;
    /// The null move's reduction, in plies/1024.
    null_move_reduction = 4781 in 2500..=6500;
    /// The plies of depth that add one to that.
    null_move_depth_divisor = 3 in 2..=6, by hand;
    /// The score above beta that adds one ply to it.
    null_move_surplus = 167 in 60..=400;
    /// The most plies that the score adds.
    null_move_max_surplus = 3 in 1..=6, by hand;
    /// The least depth at which a null move's cutoff is verified, in plies.
    null_move_verification = 14 in 8..=20, by hand;
    /// The share of the verification's depth that has no null moves, /64.
    null_move_ban = 48 in 16..=64;
    /// The least depth for ProbCut, in plies.
    probcut_depth = 5 in 3..=8, by hand;
    /// By how many plies its search is shallower.
    probcut_reduction = 4 in 2..=6, by hand;
    /// By how much that search must pass beta, as a score.
    probcut_margin = 132 in 60..=300;
    /// The score taken off that when improving.
    probcut_improving = 40 in 0..=100;
    /// The share of the gap to the target that a capture must win by SEE, /64.
    probcut_see = 32 in 16..=64;
    /// The score by which quiescence search must pass the target for each ply less.
    probcut_surplus = 200 in 100..=600;
    /// By how much a shallow entry must pass beta for the same cutoff, as a score.
    tt_probcut_margin = 201 in 100..=500;
    /// The least depth for internal iterative reduction, in plies.
    internal_reduction_depth = 6 in 2..=8, by hand;

    // Pruning a move

    /// The moves that late move pruning allows, beside the square of the depth.
    late_move_base = 3 in 1..=8, by hand;
    /// The rise in the evaluation at which twice as many are allowed, as a score.
    late_move_improvement = 40 in 10..=160;
    /// The rise that an unchanged evaluation counts as, as a score.
    late_move_head_start = 10 in 0..=40;
    /// What a move is expected to lose beyond its base reduction, in plies/1024.
    pruning_reduction = 600 in 0..=2000;
    /// The reduced depth below which quiet moves can be futile, in plies.
    futility_depth = 10 in 5..=14, by hand;
    /// Their margin, as a score.
    futility_base = 8 in 0..=160;
    /// Its growth with each ply, as a score.
    futility_per_depth = 35 in 15..=120;
    /// The share of the correction that is added to the margin, /64.
    futility_correction = 24 in 0..=96;
    /// The reduced depth below which captures can be futile, in plies.
    capture_futility_depth = 6 in 3..=10, by hand;
    /// Their margin, as a score.
    capture_futility_base = 96 in 50..=400;
    /// Its growth with each ply, as a score.
    capture_futility_per_depth = 114 in 50..=300;
    /// The history that adds one unit of score to it.
    capture_futility_history = 68 in 32..=160;
    /// The depth below which losing captures can be futile, in plies.
    bad_capture_depth = 8 in 3..=14, by hand;
    /// Their margin, as a score.
    bad_capture_base = 40 in 0..=200;
    /// Its growth with each ply, as a score.
    bad_capture_per_depth = 70 in 20..=200;
    /// The history for each ply of depth, below zero, at which a quiet move is pruned.
    history_pruning = 4127 in 1000..=8000;
    /// The history that counts as one ply of depth when pruning.
    history_per_depth = 7424 in 3000..=16000;
    /// What a quiet move may lose, in SEE units for the square of its depth.
    see_quiet = 16 in 5..=50;
    /// What a capture or a check may lose, in SEE units for each ply.
    see_noisy = 96 in 30..=160;
    /// The history that allows one SEE unit more.
    see_noisy_history = 89 in 32..=200;
    /// The moves that quiescence search tries, other than checks and recaptures.
    quiescence_moves = 2 in 1..=5, by hand;
    /// The plies of quiescence search after which it tries only recaptures.
    quiescence_plies = 6 in 2..=16;
    /// The margin of delta pruning, as a score.
    quiescence_futility = 143 in 50..=400;
    /// What a capture may lose in quiescence search, in SEE units.
    quiescence_see = 43 in 0..=150;
    /// The history that allows one SEE unit more.
    quiescence_see_history = 160 in 50..=600;

    // Extensions

    /// No line is extended past this many times the iteration's depth.
    extension_limit = 2 in 1..=4, by hand;
    /// The share of the depth below the node that the singular test gets, /64.
    singular_test_depth = 32 in 16..=48;
    /// The least depth for the singular test, in plies; one more on a former PV.
    singular_depth = 5 in 4..=10, by hand;
    /// By how many plies the entry may be shallower than the node.
    singular_tt_depth = 3 in 1..=5, by hand;
    /// How far below the hash move the others must fall, as a score /16 for each ply.
    singular_margin = 9 in 4..=32;
    /// The same if the entry is exact.
    singular_margin_exact = 5 in 1..=32;
    /// Added to either off the PV, on a former one.
    singular_margin_tt_pv = 9 in 0..=32;
    /// The further score by which they must fall for a double extension.
    double_margin = 2 in 0..=50;
    /// The same at a PV node, as a score.
    double_margin_pv = 130 in 30..=300;
    /// The further score again for a triple extension.
    triple_margin = 24 in 5..=200;
    /// Added to that for a noisy move, as a score.
    triple_margin_noisy = 40 in 0..=200;
    /// The share of the correction that is taken off those margins, /64.
    extension_correction = 8 in 0..=48;
    /// How far a multi-cut's score is drawn towards beta, /64.
    multi_cut_damping = 20 in 0..=64;
    /// The plies that a hash move loses if it is not singular.
    negative_extension = 3 in 0..=4, by hand;
    /// How far below alpha the static evaluation must be for an untested extension, as a score.
    low_depth_extension_margin = 37 in 0..=250;
    /// The reduction, in plies, from which a move that turns out well gets one back.
    hindsight_extension = 3 in 1..=5, by hand;
    /// The score that a reduced move must lose to be reduced once more.
    hindsight_margin = 85 in 20..=200;

    // Late move reductions

    /// Every late move's reduction, in plies/1024.
    reduction_base = 943 in 0..=2000;
    /// The factor on ln(depth) × ln(move count), in plies/1024.
    reduction_slope = 351 in 250..=700;
    /// Less for a capture or a promotion, in plies/1024.
    reduction_noisy = 842 in 0..=2000;
    /// More off the PV, in plies/1024.
    reduction_not_pv = 635 in 0..=2000;
    /// Less in a position that has been on a PV, in plies/1024.
    reduction_tt_pv = 1289 in 0..=2000;
    /// Less again if that was at this depth or more, in plies/1024.
    reduction_deep_pv = 496 in 0..=2000;
    /// More for each unit of score that the hash move stood above the rest, in plies/1024.
    reduction_singular = 7 in 0..=24;
    /// The most that adds, in plies/1024.
    reduction_max_singular = 1400 in 0..=3000;
    /// Less for the killer move, in plies/1024.
    reduction_killer = 410 in 0..=2000;
    /// More at a cut node, in plies/1024.
    reduction_cut = 1800 in 0..=3000;
    /// More again if it has no hash move, in plies/1024.
    reduction_cut_no_tt_move = 1100 in 0..=2500;
    /// Less at a PV node whose window is as wide as the root's, in plies/1024.
    reduction_wide_window = 400 in 0..=1500;
    /// More when not improving, in plies/1024.
    reduction_not_improving = 561 in 0..=2000;
    /// Less for a check, in plies/1024.
    reduction_check = 1065 in 0..=2000;
    /// More for a quiet move if the hash move is noisy, in plies/1024.
    reduction_noisy_tt_move = 568 in 0..=2000;
    /// More after many cutoffs one ply below, in plies/1024.
    reduction_cutoffs = 911 in 0..=2000;
    /// More again at an all-node, in plies/1024.
    reduction_cutoffs_all_node = 350 in 0..=1500;
    /// More cutoffs than this are many.
    reduction_cutoff_count = 2 in 1..=5, by hand;
    /// More if the stored score does not reach alpha, in plies/1024.
    reduction_tt_fail_low = 79 in 0..=2000;
    /// More for each 8 units of score that the evaluation is below alpha, in plies/1024.
    reduction_gap = 12 in 0..=100;
    /// The greatest such gap that counts, as a score.
    reduction_max_gap = 100 in 30..=300;
    /// Less for each 1,024 of a quiet move's history, in plies/1024.
    reduction_history = 62 in 30..=250;
    /// The same for a noisy move, in plies/1024.
    reduction_noisy_history = 83 in 0..=250;
    /// Less for each unit of score that the evaluation was corrected by, in plies/1024.
    reduction_correction = 9 in 0..=30;
    /// Less in every other thread, in plies/1024.
    reduction_helper = 600 in 0..=2000, by hand;
    /// Less again at such a thread's root, in plies/1024.
    reduction_helper_root = 2048 in 0..=4000, by hand;
    /// The step between the threads of one team, in plies/1024.
    reduction_helper_spread = 48 in 0..=256, by hand;
    /// How many threads differ in their windows and reductions, before the pattern repeats.
    helper_kinds = 4 in 1..=8, by hand;
    /// The least depth at which a first move may be reduced, in plies.
    first_move_depth = 3 in 2..=8, by hand;
    /// The reduction from which even a first move loses a ply, in plies/1024.
    first_move_reduction = 5000 in 3000..=8000;
    /// By how much a reduced move must pass the best so far for a deeper re-search, as a score.
    deeper_margin = 21 in 5..=100;
    /// The growth of that with each ply, as a score.
    deeper_per_depth = 2 in 0..=8, by hand;
    /// A move that passes it by less than this score gets a shallower one.
    shallower_margin = 6 in 0..=30;
    /// The least depth at which raising alpha reduces the remaining moves, in plies.
    alpha_reduction_min_depth = 3 in 2..=6, by hand;
    /// The depth from which it no longer does, in plies.
    alpha_reduction_max_depth = 14 in 8..=20, by hand;

    // The hunt for a mate

    /// The score at the root, for either side, from which the hunt is on.
    hunt_score = 700 in 500..=3000, by hand;
    /// With this many pieces or fewer, kings and pawns included, there is no hunt.
    hunt_men = 5 in 2..=10, by hand;
    /// The greatest depth at which nodes are still pruned, in plies.
    hunt_depth = 4 in 0..=8, by hand;
    /// A move that leaves this many replies or fewer is extended.
    hunt_replies = 2 in 0..=6, by hand;
    /// The reduction for each reply that a move leaves, in plies/1024.
    hunt_per_reply = 400 in 0..=1000, by hand;
    /// The most replies that count.
    hunt_max_replies = 14 in 6..=30, by hand;
    /// Less for all the hunter's moves, in plies/1024.
    hunt_reduction = 3000 in 0..=6000, by hand;

    // The proof of a mate

    /// At each turn the proof gets one node for this many of the whole search.
    proof_share = 4 in 1..=16, by hand;
    /// And this many nodes more.
    proof_least_nodes = 2000 in 500..=10000, by hand;
    /// The nodes after which a search tries a proof that nobody asked for.
    proof_unasked_nodes = 30000 in 5000..=200000, by hand;
    /// The length of that mate, in moves.
    proof_unasked_moves = 2 in 1..=3, by hand;

    // History

    /// The weight of the butterfly history in a quiet move's history, /64.
    weight_butterfly = 70 in 16..=128;
    /// The weight of the continuation history of one ply back, /64.
    weight_continuation_1 = 64 in 16..=128;
    /// The same for two plies back, /64.
    weight_continuation_2 = 64 in 16..=128;
    /// The same for four plies back, /64.
    weight_continuation_4 = 40 in 0..=112;
    /// The same for six plies back, /64.
    weight_continuation_6 = 20 in 0..=112;
    /// The weight of the pawn history, /64.
    weight_pawn = 20 in 0..=112;
    /// The weight of the low-ply history at the root, /64. Each ply below has less.
    weight_low_ply = 96 in 0..=256;
    /// The share of a bonus that the butterfly history takes, /64.
    learning_butterfly = 64 in 16..=160;
    /// The share that the pawn history takes, /64.
    learning_pawn = 68 in 16..=160;
    /// The share that the capture history takes, /64.
    learning_capture = 84 in 16..=160;
    /// The share of a bonus, but not of a malus, that the continuation history takes, /64.
    learning_continuation = 40 in 16..=128;
    /// How far a continuation entry's gravity follows the other plies' entries, /64.
    history_sharing = 29 in 0..=96;
    /// The share of the butterfly history that is kept for the next search, /64.
    history_kept = 54 in 16..=64;
    /// The best move's bonus for each ply of depth, as history.
    bonus_per_depth = 442 in 100..=700;
    /// The greatest bonus, as history.
    bonus_max = 2769 in 1000..=4000;
    /// Less at a cut node, where a cutoff is no news, as history.
    bonus_cut_node = 150 in 0..=400;
    /// The other moves' malus for each ply of depth, as history.
    malus_per_depth = 432 in 100..=800;
    /// The greatest malus, as history.
    malus_max = 1370 in 800..=4000;
    /// The share of the malus that passes on to each later move, /64.
    malus_kept = 61 in 40..=64;
    /// The share of a bonus for a move that cuts off from the table, /64.
    tt_cutoff_bonus = 56 in 0..=128;
    /// It gets that only if the move before was among this many first.
    tt_cutoff_move_count = 3 in 1..=8, by hand;
    /// A move is early if it is among this many first.
    early_move_count = 2 in 1..=5, by hand;
    /// The share of a malus for an early move that is refuted, /64.
    early_move_malus = 33 in 0..=128;
    /// The share of a bonus for the move before a fail low, for each reason to be surprised, /128.
    fail_low_bonus = 71 in 0..=150;
    /// That move is a surprise if it came after this many others.
    fail_low_move_count = 6 in 2..=12, by hand;
    /// It is also one if the score is this far below the static evaluation.
    fail_low_margin = 59 in 20..=150;
    /// The history that a quiet move earns for each unit of score that it adds to the evaluation.
    evaluation_bonus = 14 in 0..=40;
    /// The largest such gain that counts, as a score.
    evaluation_max_gain = 80 in 30..=200;
    /// What having the move is worth, as a score.
    evaluation_tempo = 28 in 0..=60;

    // Move ordering

    /// For a safe check, as history.
    order_check = 8887 in 0..=20000;
    /// For leaving a square that a cheaper piece attacks, as history.
    order_escape = 15338 in 0..=25000;
    /// Against entering one, as history.
    order_danger = 10051 in 0..=30000;
    /// For attacking a more valuable piece, as history.
    order_attack = 7633 in 0..=20000;
    /// For the killer move, as history.
    order_killer = 6337 in 0..=25000;
    /// Against moving a pawn that shields a king at home, as history.
    order_king_shield = 4000 in 0..=12000;
    /// For each SEE unit that a noisy move captures or promotes to, as history.
    order_victim = 16 in 6..=32;
    /// The weight of the capture history, /64.
    order_capture_history = 32 in 16..=96;
    /// A capture counts as good if it loses no more than its priority over this, in SEE units.
    order_see = 72 in 32..=160;

    // Time management

    /// The moves over which the clock is shared out.
    time_horizon = 22 in 12..=40, by hand;
    /// The most moves to go that are believed.
    time_max_horizon = 30 in 20..=60, by hand;
    /// The further moves for which `Move Overhead` is kept back.
    time_reserve = 20 in 10..=30, by hand;
    /// However much is kept back, a move gets the clock over this many moves.
    time_least_share = 60 in 30..=100, by hand;
    /// The share of the increments to come that is not counted on, in %.
    time_increments_kept = 50 in 0..=90, by hand;
    /// The soft limit, in % of a move's share.
    time_soft = 72 in 40..=120, by hand;
    /// The soft limit with several threads, in % of that with one.
    time_threads = 108 in 90..=130, by hand;
    /// The factor on the soft limit at the start of a game, in %.
    time_first_move = 72 in 40..=100, by hand;
    /// The factor that it rises to, in %.
    time_late_move = 132 in 90..=180, by hand;
    /// The move number at which it gets there.
    time_rising_moves = 40 in 20..=60, by hand;
    /// The hard limit, in % of a move's share.
    time_hard = 850 in 300..=1500, by hand;
    /// The most that one move takes, in % of the clock.
    time_most = 70 in 40..=85, by hand;
    /// The factor on the soft limit if the best move took no nodes, in %.
    time_effort_base = 275 in 200..=360, by hand;
    /// How much less if it took them all, in %.
    time_effort_slope = 220 in 100..=260, by hand;
    /// The factor when the best move has just changed, in %.
    time_unstable = 120 in 100..=200, by hand;
    /// How much less for each iteration that it holds, in %.
    time_per_stable_depth = 5 in 0..=10, by hand;
    /// The most iterations that count for that.
    time_stable_depths = 8 in 4..=9, by hand;
    /// How much more for each recent change of the best move within an iteration, in %.
    time_per_change = 20 in 0..=60, by hand;
    /// The greatest factor for those, in %.
    time_changes_max = 200 in 100..=300, by hand;
    /// The factor when the score has just jumped, in %.
    time_unsteady = 114 in 100..=150, by hand;
    /// How much less for each iteration that it stays near its average, in %.
    time_per_steady_depth = 3 in 0..=8, by hand;
    /// How near that is, as a score.
    time_steady_margin = 10 in 3..=30, by hand;
    /// How much more if the score has fallen by 100, in %.
    time_falling = 120 in 0..=300, by hand;
    /// How much more if the score is 100 below that of the last move, in %.
    time_below_last_move = 50 in 0..=200, by hand;
    /// The least factor for a rising score, in %.
    time_falling_min = 80 in 60..=100, by hand;
    /// The greatest factor for a falling one, in %.
    time_falling_max = 170 in 100..=250, by hand;
    /// The depth at which the only legal move is played, in plies.
    time_forced_depth = 6 in 1..=10, by hand;
    /// A mate is played once the depth is this many times its length, and the next value more.
    time_mate_factor = 2 in 1..=4, by hand;
    /// That further depth, in plies.
    time_mate_depth = 8 in 0..=16, by hand;
    /// The depth after which a helper thread may end the search, in plies.
    time_helper_depth = 4 in 1..=10, by hand;
    /// The threads that must want to stop, in % and rounded down.
    time_quorum = 65 in 30..=100, by hand;
}
