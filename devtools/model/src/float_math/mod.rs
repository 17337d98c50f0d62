//! Hard inputs for float math functions, and the error of a result in ulps.

mod exact;
mod inputs;
#[cfg(test)]
mod tests;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    F32,
    F64,
}

impl Format {
    /// The significand's bits, and the exponents of the smallest denormal and of `MAX`.
    fn limits(self) -> (i32, i32, i32) {
        match self {
            Self::F32 => (24, -149, 127),
            Self::F64 => (53, -1074, 1023),
        }
    }

    fn round(self, x: f64) -> f64 {
        match self {
            Self::F32 => f64::from(x as f32),
            Self::F64 => x,
        }
    }

    /// The value `ulps` places above `x`.
    fn step(self, x: f64, ulps: i32) -> f64 {
        (0..ulps.abs()).fold(self.round(x), |x, _| match (self, ulps > 0) {
            (Self::F32, true) => (x as f32).next_up().into(),
            (Self::F32, false) => (x as f32).next_down().into(),
            (Self::F64, true) => x.next_up(),
            (Self::F64, false) => x.next_down(),
        })
    }
}

/// `2^exponent`. Unlike `powi` and `exp2`, this is guaranteed to be exact.
fn two_to(exponent: i32) -> f64 {
    match exponent {
        ..-1074 => 0.0,
        -1074..-1022 => f64::from_bits(1 << (exponent + 1074)),
        -1022..1024 => f64::from_bits(((exponent + 1023) as u64) << 52),
        1024.. => f64::INFINITY,
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Case {
    /// In the order of the method's receiver and arguments. Unused operands are 0.
    pub operands: [f64; 3],
    format: Format,
    rounded: f64,
    /// `None` if the result is exactly a zero, an infinity or NaN.
    place: Option<exact::Place>,
}

/// Every `step`th of the edge cases, which are the same for each seed, and of `random` seeded ones after them.
///
/// # Panics
/// If `function` is unknown.
pub fn cases(function: &str, format: Format, seed: u64, random: usize, step: usize) -> Vec<Case> {
    let mut model = exact::Model::new(function, format);
    let all = inputs::generate(function, format, seed, random).into_iter();
    Vec::from_iter(all.step_by(step).map(|operands| model.case(operands)))
}

impl Case {
    /// `|got - exact|` in ulps of the exact result, which is at most 0.5 if and only if `got`
    /// is correctly rounded.
    ///
    /// The error is infinite for a wrong NaN, a zero of the wrong sign, or any other result where the exact one is zero
    /// or infinite. Otherwise an infinite `got` counts as the power of two after `MAX`, and scores 0 if the exact
    /// result rounds to it.
    pub fn error(&self, got: f64) -> f64 {
        let rounded = self.rounded;
        let right = got.to_bits() == rounded.to_bits() || got.is_nan() && rounded.is_nan();
        let Some(place) = self.place else {
            return if right { 0.0 } else { f64::INFINITY };
        };
        if got.is_nan() || got == 0.0 && got.is_sign_negative() != rounded.is_sign_negative() {
            return f64::INFINITY;
        }
        let got_ulps = match (got.is_infinite(), right) {
            (true, true) => return 0.0,
            (true, false) => two_to(self.format.limits().2 + 1 - place.ulp_exponent).copysign(got),
            (false, _) => got / two_to(place.ulp_exponent),
        };
        let distance = (got_ulps - place.whole_ulps - place.excess_ulps).abs();
        // The wrong side of a tie, or of a near tie, must not pass for correctly rounded.
        let least = if right { 0.0 } else { 0.5f64.next_up() };
        distance.min(f64::MAX).max(least)
    }

    /// The correctly rounded result.
    pub fn expected(&self) -> f64 {
        self.rounded
    }
}
