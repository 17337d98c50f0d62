//! Kernels that put a comparison straight into a ballot.

use super::{Kernel, Module, same};
use anyhow::Result;
use gpuintrin_harness::{Arg, Launch};
use gpuintrin_model::{Type, values};
use std::cmp::Ordering::{self, Equal, Greater, Less};

/// The outcomes for which a comparison holds; `None` is "unordered".
type Outcomes = &'static [Option<Ordering>];

const OPERATORS: [(&str, &str, Outcomes); 6] = [
    ("lt", "<", &[Some(Less)]),
    ("le", "<=", &[Some(Less), Some(Equal)]),
    ("gt", ">", &[Some(Greater)]),
    ("ge", ">=", &[Some(Greater), Some(Equal)]),
    ("eq", "==", &[Some(Equal)]),
    ("ne", "!=", &[Some(Less), Some(Greater), None]),
];

struct Comparison {
    kernel: String,
    ty: Type,
    /// C, in terms of `a` and `b`.
    predicate: String,
    holds: Box<dyn Fn(u64, u64) -> bool + Send + Sync>,
}

fn all() -> impl Iterator<Item = Comparison> {
    let of_type = |ty| {
        OPERATORS.map(|(name, operator, outcomes)| Comparison {
            kernel: format!("ballot_{name}_{ty}"),
            ty,
            predicate: format!("as_{ty}(a) {operator} as_{ty}(b)"),
            holds: Box::new(move |a, b| outcomes.contains(&ty.compare(a, b))),
        })
    };
    let flag = Comparison {
        kernel: "ballot_flag".into(),
        ty: Type::U32,
        predicate: "((void)b, as_u32(a))".into(),
        holds: Box::new(|flag, _| flag != 0),
    };
    Type::ALL.into_iter().flat_map(of_type).chain([flag])
}

pub fn kernel_names() -> impl Iterator<Item = String> {
    all().map(|comparison| comparison.kernel)
}

/// Adds the kernels and their checks.
pub fn add_to(module: &mut Module) {
    module.add_source(include_str!("../../kernels/comparison.h"));
    for Comparison {
        kernel,
        ty,
        predicate,
        holds,
    } in all()
    {
        module.add_source(&format!("COMPARISON({kernel}, {predicate})"));
        module.add_check(&kernel, move |kernel| verify(kernel, ty, &holds));
    }
}

fn verify(kernel: &Kernel, ty: Type, holds: &dyn Fn(u64, u64) -> bool) -> Result<()> {
    let mut rng = kernel.rng();
    let mut pool = vec![0, 1, ty.sign_bit(), ty.sign_bit() - 1, ty.all_ones()];
    if ty.is_float() {
        pool.extend([f64::NAN, f64::INFINITY, f64::NEG_INFINITY].map(|special| ty.encode(special)));
    }
    while pool.len() < 16 {
        pool.extend(values::of_type(&mut rng, ty, 2));
    }
    let pairs: Vec<[u64; 2]> = pool
        .iter()
        .flat_map(|&a| pool.iter().map(move |&b| [a, b]))
        .collect();
    let mut out = vec![0_u64; pairs.len()];
    kernel.run(
        Launch::linear(1, pairs.len() as u32),
        &mut [
            Arg::input(&pairs),
            Arg::output(&mut out),
            Arg::value(u64::MAX),
        ],
    )?;
    let ballots = pairs
        .chunks(kernel.machine().wave_size as usize)
        .flat_map(|wave| {
            let ballot = wave
                .iter()
                .rev()
                .fold(0, |ballot, &[a, b]| ballot << 1 | u64::from(holds(a, b)));
            vec![ballot; wave.len()]
        });
    same(&out, &ballots.collect::<Vec<_>>())
}
