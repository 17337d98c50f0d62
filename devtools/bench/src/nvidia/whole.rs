//! The kernels of `examples/whole` beside CUB and hand-written shuffles, and those of `examples/floats` beside
//! their twins in CUDA.

use super::resident::Resident;
use super::{Card, Contender, Sources, targets};
use crate::sheet::{Benchmark, Row, Sheet};
use crate::side::{OURS, OURS_BY_CLANG};
use anyhow::Result;
use cargo_gpuintrin::pipeline::DeviceBuild;
use gpuintrin_harness::examples::whole::{self, Pose, Shape, in_rust};
use gpuintrin_harness::examples::{Example, SUM};
use gpuintrin_harness::{Bundle, Launch, root, target_dir};
use std::collections::BTreeSet;
use std::fmt;

pub const IN_C: Benchmark = Benchmark {
    name: "whole",
    rows: || rows(false),
    costs: &["Time"],
    decimals: 2,
    shown: &[],
    targets: targets::of_whole_kernels,
};
pub const IN_RUST: Benchmark = Benchmark {
    name: "rust",
    rows: || rows(true),
    ..IN_C
};

/// Its peer is `cub::DeviceReduce`.
pub const DEVICE_SUM: &str = "sum";

/// Where the data is, the factor on the rows that puts it there, and the launches in a sample.
type Place = (&'static str, usize, usize);
const MEMORY: Place = ("memory", 32, 10);
const BOTH: &[Place] = &[("L2", 1, 200), MEMORY];
/// For kernels whose small and large problems differ in more than their rows.
const SMALL: &[Place] = &[("L2", 1, 50)];
const LARGE: &[Place] = &[("memory", 1, 10)];
const ARITHMETIC: &[Place] = &[("arithmetic", 1, 5)];

/// Each kernel with its rows and columns. In L2, its inputs and outputs have 16 to 20 MiB.
#[rustfmt::skip]
const KERNELS: [(&str, Pose, usize, usize, &[Place]); 26] = [
    ("matvec", whole::matvec, 4096, 1024, BOTH),
    ("dots", whole::dots, 65536, 32, BOTH),
    ("rms_norm", whole::rms_norm, 1024, 4096, BOTH),
    ("layer_norm", whole::layer_norm, 2048, 1024, BOTH),
    ("short_softmax", whole::short_softmax, 16384, 128, BOTH),
    ("sort_rows", whole::sort_rows, 65536, 32, BOTH),
    ("scan", whole::scan, 2048, 1024, BOTH),
    (DEVICE_SUM, whole::sum, 8192, 1024, &[MEMORY]),
    ("rust/saxpy", in_rust::saxpy, 2048, 1024, BOTH),
    ("rust/softmax", in_rust::softmax, 2048, 1024, BOTH),
    ("rust/half_norm", in_rust::half_norm, 1024, 4096, BOTH),
    ("rust/float_sum", in_rust::float_sum, 1024, 1024, BOTH),
    ("rust/prefix_sums", in_rust::prefix_sums, 2048, 1024, BOTH),
    ("rust/n_body", in_rust::n_body, 65536, 4, ARITHMETIC),
    ("rust/gemm", in_rust::gemm, 2048, 2048, ARITHMETIC),
    ("rust/attention", in_rust::attention, 32, 2048, ARITHMETIC),
    ("rust/digit_counts", in_rust::digit_counts, 4096, 1024, SMALL),
    ("rust/digit_counts", in_rust::digit_counts, 32768, 1024, LARGE),
    ("rust/sweep", in_rust::sweep, 1024, 1024, SMALL),
    ("rust/sweep", in_rust::sweep, 16384, 1024, LARGE),
    ("rust/stencil", in_rust::stencil, 128, 128, SMALL),
    ("rust/stencil", in_rust::stencil, 192, 400, LARGE),
    ("rust/convolution", in_rust::convolution, 1080, 1920, SMALL),
    ("rust/convolution", in_rust::convolution, 4000, 4000, LARGE),
    ("rust/search", in_rust::search, 1 << 18, 8, SMALL),
    ("rust/search", in_rust::search, 1 << 22, 8, LARGE),
];

pub struct Case(&'static str, Pose, Shape, Place);

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "whole/{}/{}", self.0, self.3.0)
    }
}

pub fn cases() -> Vec<Case> {
    let in_places = |(name, pose, rows, columns, places): (_, _, usize, _, &'static [Place])| {
        (places.iter()).map(move |&place| {
            Case(
                name,
                pose,
                Shape {
                    rows: rows * place.1,
                    columns,
                },
                place,
            )
        })
    };
    let mut all = Vec::from_iter(KERNELS.into_iter().flat_map(in_places));
    all.sort_by_key(|case| case.3.0);
    all
}

fn rows(is_rust: bool) -> Vec<(String, String)> {
    let cases = cases()
        .into_iter()
        .filter(|case| case.0.starts_with("rust/") == is_rust);
    cases
        .map(|case| (case.to_string(), format!("Bound by {}", case.3.0)))
        .collect()
}

fn add_example(bundle: &Bundle, column: &str, example: Example) -> Result<()> {
    let ptx = example.compile(bundle.targets()[0]).run()?;
    bundle.add(&format!("ptx/{column}/{}.ptx", example.name()), &ptx)
}

pub fn add_by_clang(bundle: &Bundle) -> Result<()> {
    (whole::EXAMPLES.into_iter()).try_for_each(|it| add_example(bundle, OURS_BY_CLANG.name, it))
}

pub fn add_c_and_rust(bundle: &Bundle, column: &str) -> Result<()> {
    let target = bundle.targets()[0];
    add_example(bundle, column, SUM)?;
    let build = DeviceBuild::new(target, &target_dir())?;
    let module = build.linked_ir(|cargo| {
        _ = cargo
            .args(["--quiet", "--package=float-kernels"])
            .current_dir(root())
    })?;
    build
        .write_device_code(
            &module,
            None,
            &bundle.path(&format!("ptx/{column}/floats.ptx")),
        )
        .map(drop)
}

pub fn kernels_and_sources(
    sheet: &Sheet,
    our_columns: &[String],
    bundle: &Bundle,
) -> (BTreeSet<String>, Sources) {
    let kernels = sheet
        .among(cases())
        .into_iter()
        .map(|(_, case)| case.0.trim_start_matches("rust/").into());
    let peers: &[_] = match sheet.benchmark == IN_C.name {
        true => &[("CUB", "cub.cu"), ("shuffles", "shuffles.cu")],
        false => &[("nvcc", "twins.cu")],
    };
    let source =
        |&(side, file): &(&str, _)| (side.into(), bundle.path(&format!("kernels/whole/{file}")));
    let (kernels, mut sources): (BTreeSet<String>, Sources) =
        (kernels.collect(), peers.iter().map(source).collect());
    for name in whole::EXAMPLES
        .map(Example::name)
        .into_iter()
        .filter(|&it| kernels.contains(it))
    {
        let source = |column: &String| {
            (
                column.clone(),
                bundle.path(&format!("nvcc/{column}/whole/{name}.cu")),
            )
        };
        sources.extend(our_columns.iter().map(source));
    }
    (kernels, sources)
}

pub fn measure(
    card: &Card,
    Case(_, pose, shape, (.., launches)): Case,
    samples: u32,
    row: &mut Row,
) -> Result<()> {
    let mut problem = pose(shape);
    if problem.kernel == DEVICE_SUM {
        problem.launch = Launch::linear(32 * card.gpu.multiprocessors(), 256);
    }
    let queue = |resident: &mut Resident, contender: &Contender, index| {
        // Our sum adds to its total, where CUB's writes it.
        if problem.kernel == DEVICE_SUM && contender.side.starts_with(OURS.name) {
            resident.buffers[2].fill(0)?;
        }
        resident.queue(contender, problem.launch, index)
    };
    let mut resident = Resident::new(card.gpu, &problem, launches)?;
    let (contenders, mut checked) = (card.contenders(problem.kernel)?, Vec::new());
    for contender in &contenders {
        resident.reset(true)?;
        queue(&mut resident, contender, 0)?;
        let wrong = resident.check().err().map(|error| error.to_string());
        checked.push((contender.side, contender.algorithm, wrong));
    }
    row.time(checked, samples, |index| {
        resident.reset(false)?;
        let queue = |launch| queue(&mut resident, &contenders[index], launch);
        Ok(vec![card.microseconds(launches, queue)?])
    })
}

/// What the README says of `sheet`, if it is one of these benchmarks.
pub fn headline(sheet: &Sheet) -> Option<String> {
    let card = sheet.setting.split(';').next()?;
    let against = |side| {
        let ratios = sheet
            .rows
            .iter()
            .filter_map(|row| Some(row.figure(OURS.name, 0)? / row.figure(side, 0)?));
        let (least, most) = ratios.fold((f64::INFINITY, 0.0), |(least, most), it| {
            (it.min(least), it.max(most))
        });
        format!("{least:.2} to {most:.2} times as long")
    };
    if sheet.benchmark == IN_RUST.name {
        return Some(format!(
            "On an {card}, [thirteen kernels in safe Rust](examples/floats) take {} as their twins in CUDA.\n",
            against("nvcc")
        ));
    }
    (sheet.benchmark == IN_C.name).then(|| {
        format!(
            "On an {card}, eight kernels that mostly wait for memory, such as norms and a scan, take {} as on CUB,\n\
             and {} as the best of several hand-written methods.\n",
            against("CUB"),
            against("shuffles")
        )
    })
}
