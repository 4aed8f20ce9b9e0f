//! What a match's results say about strength.
//!
//! Each opening is played with both colours, and the two games are far from independent. So the unit
//! is the pair, with its five possible scores: "pentanomial" statistics.
//! See <https://www.chessprogramming.org/Match_Statistics>.

/// How many pairs scored 0, ½, 1, 1½ and 2 points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Pentanomial(pub [u64; 5]);

const SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

fn to_elo(score: f64) -> f64 {
    400.0 * (score / (1.0 - score)).log10()
}

fn to_score(elo: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-elo / 400.0))
}

impl Pentanomial {
    pub fn count(self) -> u64 {
        self.0.iter().sum()
    }

    /// The Elo difference, and the ends of its 95% interval. They can be infinite, or NaN with no games.
    pub fn elo(self) -> [f64; 3] {
        let count = self.count() as f64;
        let mean_of = |value: &dyn Fn(f64) -> f64| {
            let mut total = 0.0;
            for (pairs, score) in self.0.into_iter().zip(SCORES) {
                total += pairs as f64 * value(score);
            }
            total / count
        };
        let mean = mean_of(&|score| score);
        let variance = mean_of(&|score| (score - mean).powi(2));
        // Pairs that all ended alike show no spread, but prove little: up to 3 in `count` may differ.
        let margin = if variance > 0.0 {
            1.959_964 * (variance / count).sqrt()
        } else {
            1.5 / count
        };
        [mean, mean - margin, mean + margin].map(|score| to_elo(score.clamp(0.0, 1.0)))
    }

    /// The log of how much likelier the results are at `elo1` than at `elo0`: Michel Van den Bergh's
    /// generalised SPRT.
    pub fn log_likelihood_ratio(self, [elo0, elo1]: [f64; 2]) -> f64 {
        self.log_likelihood(to_score(elo1)) - self.log_likelihood(to_score(elo0))
    }

    /// Up to a constant, under the likeliest distribution whose mean is `mean`. That one divides each
    /// frequency by 1 + λ(score − mean), for the λ that gives it this mean.
    fn log_likelihood(self, mean: f64) -> f64 {
        // An outcome that has not been seen is still possible.
        let counts = self.0.map(|pairs| (pairs as f64).max(1e-3));
        let offsets = SCORES.map(|score| score - mean);
        let sum_of = |term: &dyn Fn(f64) -> f64| -> f64 {
            (0..5).map(|i| counts[i] * term(offsets[i])).sum()
        };
        // λ is found by bisection.
        let mut low = -1.0 / (1.0 - mean);
        let mut high = 1.0 / mean;
        for _ in 0..60 {
            let lambda = f64::midpoint(low, high);
            let excess = sum_of(&|offset| offset / (1.0 + lambda * offset));
            if excess > 0.0 {
                low = lambda;
            } else {
                high = lambda;
            }
        }
        let lambda = f64::midpoint(low, high);
        -sum_of(&|offset| (lambda * offset).ln_1p())
    }

    /// `Some(true)` once `elo1` is accepted, `Some(false)` once `elo0` is; each wrongly 5% of the time.
    pub fn sprt(self, hypotheses: [f64; 2]) -> Option<bool> {
        let ratio = self.log_likelihood_ratio(hypotheses);
        (ratio.abs() >= SPRT_BOUND).then_some(ratio > 0.0)
    }
}

/// ln(0.95 / 0.05)
pub const SPRT_BOUND: f64 = 2.944_439;

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::{Rng, SeedableRng};

    use super::*;

    /// The figures that fastchess publishes in its own tests.
    #[test]
    fn matches_published_values() {
        let [elo, low, high] = Pentanomial([34, 54, 63, 64, 75]).elo();
        assert!((elo - 55.58).abs() < 0.01 && ((high - low) / 2.0 - 27.65).abs() < 0.01);
        assert!(
            (Pentanomial([223, 9863, 21279, 10037, 246]).log_likelihood_ratio([0.5, 2.5]) + 3.07)
                .abs()
                < 0.01
        );
        assert!(
            (Pentanomial([871, 26175, 55983, 26678, 821]).log_likelihood_ratio([0.0, 2.0]) + 4.98)
                .abs()
                < 0.01
        );
    }

    /// Two games in which half the results are draws.
    fn play_pair(pairs: &mut Pentanomial, elo: f64, rng: &mut StdRng) {
        let mut game = || {
            if rng.random_bool(0.5) {
                1
            } else {
                2 * usize::from(rng.random_bool(2.0 * to_score(elo) - 0.5))
            }
        };
        pairs.0[game() + game()] += 1;
    }

    #[test]
    fn the_interval_covers_the_truth_nineteen_times_in_twenty() {
        let mut rng = StdRng::seed_from_u64(1);
        let covered = (0..2000).filter(|_| {
            let mut pairs = Pentanomial::default();
            (0..200).for_each(|_| play_pair(&mut pairs, 60.0, &mut rng));
            (pairs.elo()[1]..pairs.elo()[2]).contains(&60.0)
        });
        assert!((1870..1930).contains(&covered.count()));
    }

    #[test]
    fn the_sprt_errs_about_one_time_in_twenty() {
        let mut rng = StdRng::seed_from_u64(2);
        for (elo, right) in [(0.0, false), (40.0, true)] {
            let errors = (0..500).filter(|_| {
                let mut pairs = Pentanomial::default();
                while pairs.sprt([0.0, 40.0]).is_none() {
                    play_pair(&mut pairs, elo, &mut rng);
                }
                pairs.sprt([0.0, 40.0]) != Some(right)
            });
            assert!((10..40).contains(&errors.count()));
        }
    }
}
