//! The progress bar of long jobs. It draws only on a terminal.

use indicatif::{ProgressBar, ProgressStyle};

pub fn bar(total: u64, unit: &str) -> ProgressBar {
    let template = format!("{{bar:20}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left  {{msg}}");
    ProgressBar::new(total)
        .with_style(ProgressStyle::with_template(&template).expect("the template is valid"))
}
