//! The median and spread of repeated measurements.

use crate::sheet::Figures;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Timing {
    pub median: f64,
    /// The range of the middle half of the samples, as a fraction of the median.
    pub spread: f64,
}

impl Timing {
    pub fn of(mut samples: Vec<f64>) -> Self {
        samples.sort_by(f64::total_cmp);
        let last = samples.len() - 1;
        let median = samples[last / 2].midpoint(samples[last - last / 2]);
        Self {
            median,
            spread: (samples[last - last / 4] - samples[last / 4]) / median,
        }
    }
}

impl Figures for Vec<Timing> {
    fn costs(&self) -> Vec<f64> {
        self.iter().map(|timing| timing.median).collect()
    }
}

/// The largest spread of `timings`, in per cent.
pub fn spread<'a>(timings: impl IntoIterator<Item = &'a Timing>) -> f64 {
    let spreads = timings.into_iter().map(|timing| timing.spread);
    spreads.fold(0.0, f64::max) * 100.0
}

#[test]
fn an_outlier_moves_neither_figure() {
    let timing = Timing::of(vec![900.0, 9.0, 10.0, 1.0, 11.0]);
    assert_eq!((timing.median, timing.spread), (10.0, 0.2));
    assert_eq!(Timing::of(vec![4.0, 2.0]).median, 3.0);
}
