//! Parsers for the values of flags.

use std::ops::RangeInclusive;

#[derive(Debug, thiserror::Error)]
#[error("expected a number from {} to {}", .0.start(), .0.end())]
pub struct OutOfRange(RangeInclusive<f64>);

/// A number in `range`, and so never NaN.
pub fn within(range: RangeInclusive<f64>) -> impl Fn(&str) -> Result<f64, OutOfRange> + Clone {
    move |text| {
        text.parse()
            .ok()
            .filter(|number| range.contains(number))
            .ok_or(OutOfRange(range.clone()))
    }
}

/// A count in millions, up to more than any machine gets through.
pub fn millions(text: &str) -> Result<f64, OutOfRange> {
    within(0.0..=1e7)(text)
}

#[derive(Debug, thiserror::Error)]
#[error("expected NAME=VALUE")]
pub struct NoEqualsSign;

pub fn name_and_value(text: &str) -> Result<(String, String), NoEqualsSign> {
    text.split_once('=')
        .map(|(name, value)| (name.into(), value.into()))
        .ok_or(NoEqualsSign)
}
