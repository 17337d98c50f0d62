use super::Format::{F32, F64};
use super::exact::{Model, std_result};
use super::{Case, Format, cases, inputs, two_to};

const FUNCTIONS: &str = "sqrt rsqrt cbrt hypot mul_add floor ceil trunc round round_ties_even \
    fract div_euclid rem_euclid exp exp2 exp_m1 ln log2 log10 ln_1p log powf sin cos tan asin \
    acos atan atan2 sinh cosh tanh asinh acosh atanh";

/// The case for these operands. Those that are missing are 0.
fn case(function: &str, format: Format, operands: &[f64]) -> Case {
    let mut padded = [0.0; 3];
    padded[..operands.len()].copy_from_slice(operands);
    Model::new(function, format).case(padded)
}

fn std_is_inaccurate(function: &str, format: Format, case: &Case) -> bool {
    let (x, result) = (case.operands[0], case.expected().abs());
    match function {
        // glibc's reduction of large arguments keeps only about 93 bits after the point.
        "sin" | "cos" | "tan" => format == F64 && x.abs() > 1e8 && !(1e-11..1e11).contains(&result),
        // Rust's own formulas overflow near `MAX`, and cancel near the ends of the domain.
        "asinh" => format.round(2.0 * x).is_infinite(),
        "acosh" => format.round(2.0 * x).is_infinite() || (1.0..1.1).contains(&x),
        "atanh" => (-1.0..-0.9).contains(&x),
        _ => false,
    }
}

#[test]
#[ignore = "make test-full runs it"]
fn std_is_within_a_few_ulps() {
    for function in FUNCTIONS.split(' ') {
        let bound = match function {
            "floor" | "ceil" | "trunc" | "round" | "round_ties_even" => 0.0,
            "fract" | "div_euclid" | "rem_euclid" => 0.0,
            "sqrt" | "mul_add" => 0.5,
            _ => 4.0,
        };
        for format in [F32, F64] {
            for case in cases(function, format, 1, 500, 1) {
                assert!(case.error(case.expected()) <= 0.5, "{function}: {case:?}");
                let error = case.error(std_result(function, format, case.operands));
                let excused = std_is_inaccurate(function, format, &case);
                assert!(error <= bound || excused, "{function}: {error} in {case:?}");
            }
        }
    }
}

#[test]
fn the_error_of_a_result_is_its_distance_in_ulps() {
    for format in [F32, F64] {
        for x in [3.0, 3.0 * two_to(format.limits().1 + 2)] {
            let case = case("hypot", format, &[x, x / 3.0 * 4.0]);
            for ulps in [-3, 0, 1, 7] {
                let got = format.step(x / 3.0 * 5.0, ulps);
                assert_eq!(case.error(got), f64::from(ulps.abs()));
            }
        }
    }
    let sine = case("sin", F64, &[std::f64::consts::PI]);
    assert!((sine.error(1.2246467991473532e-16) - 0.12149).abs() < 1e-5);
}

#[test]
fn wrong_zeros_and_nans_score_infinity() {
    let zero = case("sin", F32, &[-0.0]);
    assert_eq!(zero.error(-0.0), 0.0);
    for got in [0.0, -two_to(-149), f64::NAN] {
        assert_eq!(zero.error(got), f64::INFINITY);
    }
    let underflow = case("exp", F64, &[-1e300]);
    let errors = [0.0, 5e-324, -0.0].map(|got| underflow.error(got));
    assert_eq!(errors, [0.0, 1.0, f64::INFINITY]);
    assert_eq!(case("ln", F64, &[-1.0]).error(0.0), f64::INFINITY);
}

#[test]
fn infinity_is_one_ulp_above_max() {
    for format in [F32, F64] {
        let max = format.step(f64::INFINITY, -1);
        assert_eq!(case("hypot", format, &[max]).error(f64::INFINITY), 1.0);
        let overflow = case("exp2", format, &[f64::from(format.limits().2 + 1)]);
        let errors = [f64::INFINITY, max].map(|got| overflow.error(got));
        assert_eq!(errors, [0.0, 1.0]);
    }
}

#[test]
fn double_rounding_scores_above_a_half() {
    let case = case("mul_add", F32, &[4097.0, 4097.0, 1e-30f32.into()]);
    assert!(case.error(16785410.0) <= 0.5 && case.error(16785408.0) > 0.5);
}

#[test]
fn edges_include_the_known_worst_reductions() {
    for (format, significand, exponent) in [(F32, 16367173.0, 72), (F64, 6381956970095103.0, 797)] {
        let worst = significand * two_to(exponent);
        let edges = inputs::generate("tan", format, 0, 0);
        assert!(edges.iter().any(|x| x[0].abs() == worst));
    }
}
