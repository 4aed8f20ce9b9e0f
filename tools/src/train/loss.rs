//! The loss: how wrong a score is.

/// Scores are compared as expected results, `sigmoid(score / scale)`. The first scale is the one that
/// decides games. The second keeps some pull on won positions, where the first is flat.
pub const SCALES: [f32; 2] = [200.0, 800.0];

/// Sums over the samples seen. They are of squares whatever power is trained on, so that runs compare.
#[derive(Clone, Copy, Default)]
pub struct Losses {
    count: f64,
    squared: f64,
    absolute: f64,
}

impl Losses {
    /// Adds a sample, and returns the gradient, by its score, of the errors raised to `power`.
    pub fn judge(&mut self, score: f32, target: i16, power: f32) -> f32 {
        let mut gradient = 0.0;
        for (index, scale) in SCALES.into_iter().enumerate() {
            let expect = |score: f32| 1.0 / (1.0 + (-score / scale).exp());
            let predicted = expect(score);
            let error = predicted - expect(target.into());
            let pull = if power == 2.0 {
                error
            } else {
                error.abs().powf(power - 1.0).copysign(error)
            };
            // The chain rule: the power's derivative, times the sigmoid's.
            gradient += power * pull * predicted * (1.0 - predicted) / scale;
            self.squared += f64::from(error * error);
            if index == 0 {
                self.absolute += f64::from(error.abs());
            }
        }
        self.count += 1.0;
        gradient
    }

    pub fn count(&self) -> f64 {
        self.count
    }

    pub fn loss(&self) -> f64 {
        self.squared / self.count
    }

    /// The mean difference in expected result.
    pub fn error(&self) -> f64 {
        self.absolute / self.count
    }
}

impl std::iter::Sum for Losses {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |a, b| Self {
            count: a.count + b.count,
            squared: a.squared + b.squared,
            absolute: a.absolute + b.absolute,
        })
    }
}
