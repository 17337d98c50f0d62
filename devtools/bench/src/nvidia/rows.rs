//! The kernels of `examples/whole` that sort, select and scatter, beside CUB and hand-tuned kernels in all their shapes.
//!
//! Each shape is a kernel of its own, named `KERNEL{columns}_by_ALGORITHM_{count}x{threads}`.

use super::resident::Resident;
use super::{Card, Contender, Sources, targets};
use crate::sheet::{BASELINE, Benchmark, Row, Sheet, is_peer};
use crate::side::{self, OURS, OURS_AS_HIP, OURS_BY_CLANG, source_text, write};
use anyhow::{Context, Result, ensure};
use cargo_gpuintrin::process;
use gpuintrin_harness::examples::whole::rows::{self, Keys, Spread, Work};
use gpuintrin_harness::examples::whole::{Argument, PERIOD, Problem, Shape};
use gpuintrin_harness::{Bundle, Launch, root};
use indicatif::ProgressIterator;
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::path::Path;
use std::{fmt, fs, process::Command};

pub const ROWS: Benchmark = Benchmark {
    name: "rows",
    rows: || Vec::from_iter(cases().iter().map(|it| (it.to_string(), it.kind().into()))),
    costs: &["Time"],
    decimals: 1,
    shown: &[&HEADLINE, &AWKWARD],
    targets: targets::of_rows,
};
pub const HEADLINE: [&str; 16] = [
    "rows/argsort/64",
    "rows/argsort/256",
    "rows/argsort/1024",
    "rows/argsort/4096",
    "rows/sort/64",
    "rows/sort/256",
    "rows/sort/1024",
    "rows/sort/4096",
    "rows/router/64",
    "rows/router/256",
    "rows/router/512",
    "rows/top_k/1024",
    "rows/top_k/4096",
    "rows/scatter/zipf",
    "rows/scatter/hot",
    "rows/scatter/uniform",
];
const AWKWARD: [&str; 9] = [
    "rows/argsort/512/cluster",
    "rows/argsort/4096/cluster",
    "rows/argsort/4096/equal",
    "rows/top_k/4096/sorted",
    "rows/argsort/288",
    "rows/top_k/100",
    "rows/sort/4096/few",
    "rows/argsort/1024/few",
    "rows/top_k/4096/few",
];

pub const CUB: &str = "CUB";
pub const BY_HAND: &str = "by-hand";
pub const PYTORCH: &str = "PyTorch";

const KEYS: usize = 1 << 26;
const FEW_ROWS: usize = 128;
const PAIRS: usize = 1 << 25;
const BINS: u32 = 1 << 20;

/// Keys in each thread, and threads for each row.
type Split = (usize, usize);

/// Our shapes for each length. Where there are several, the later ones are for few rows.
const SORTS: [(usize, &[Split]); 9] = [
    (64, &[(16, 4), (4, 16)]),
    (100, &[(28, 4), (16, 8)]),
    (128, &[(32, 4), (16, 8)]),
    (256, &[(32, 8), (2, 128)]),
    (288, &[(18, 16)]),
    (512, &[(32, 16)]),
    (1000, &[(32, 32)]),
    (1024, &[(32, 32), (8, 128), (4, 256)]),
    (4096, &[(32, 128), (16, 256), (8, 512)]),
];
const SELECTIONS: [(Work, usize, &[Split]); 9] = [
    (Work::Router, 64, &[(32, 2)]),
    (Work::Router, 128, &[(32, 4)]),
    (Work::Router, 256, &[(32, 8)]),
    (Work::Router, 512, &[(32, 16)]),
    (Work::TopK(8), 100, &[(28, 4)]),
    (Work::TopK(8), 288, &[(20, 16)]),
    (Work::TopK(32), 1000, &[(32, 32)]),
    (Work::TopK(32), 1024, &[(32, 32)]),
    (Work::TopK(64), 4096, &[(32, 128), (8, 512)]),
];

/// One kind of work on rows of one length, with our shapes for it.
#[derive(Clone, Copy)]
pub struct Kernel(pub Work, pub usize, &'static [Split]);

#[derive(Clone, Copy)]
pub enum Case {
    Many(Kernel, Keys),
    Few(Kernel),
    Scatter(Spread),
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let of = |Kernel(work, columns, _)| format!("{}/{columns}", work.kernel());
        let name = match *self {
            Self::Many(kernel, Keys::Random) => of(kernel),
            Self::Many(kernel, keys) => format!("{}/{keys:?}", of(kernel)),
            Self::Few(kernel) => format!("{}/few", of(kernel)),
            Self::Scatter(spread) => format!("scatter/{spread:?}"),
        };
        write!(f, "rows/{}", name.to_lowercase())
    }
}

fn kernels() -> Vec<Kernel> {
    let sorts = [Work::Argsort, Work::Sort].map(|work| SORTS.map(|it| Kernel(work, it.0, it.1)));
    let selections = SELECTIONS.map(|it| Kernel(it.0, it.1, it.2));
    [sorts.as_flattened(), &selections].concat()
}

pub fn cases() -> Vec<Case> {
    let mut all = Vec::from(Spread::ALL.map(Case::Scatter));
    for kernel @ Kernel(work, columns, _) in kernels() {
        let is_usual = work != Work::Router && columns.is_power_of_two() && columns != 128;
        let keys = &Keys::ALL[..if is_usual { Keys::ALL.len() } else { 1 }];
        all.extend(keys.iter().map(|&keys| Case::Many(kernel, keys)));
        all.extend((is_usual && columns != 512).then_some(Case::Few(kernel)));
    }
    all.sort_by_key(Case::kind);
    all
}

impl Case {
    fn kind(&self) -> &'static str {
        match self {
            Self::Many(kernel, Keys::Random) if kernel.1.is_power_of_two() => "Random keys",
            Self::Many(_, Keys::Random) => "Other lengths",
            Self::Many(..) => "Awkward keys",
            Self::Few(_) => "Few rows",
            Self::Scatter(_) => "Scatter-add",
        }
    }

    /// The kernel, the keys and their shape, unless this is a scatter.
    fn rows(self) -> Option<(Kernel, Keys, Shape)> {
        let (kernel, keys, rows) = match self {
            // The peers need whole blocks.
            Self::Many(kernel, keys) => (kernel, keys, KEYS / kernel.1 / FEW_ROWS * FEW_ROWS),
            Self::Few(kernel) => (kernel, Keys::Random, FEW_ROWS),
            Self::Scatter(_) => return None,
        };
        let columns = kernel.1;
        Some((kernel, keys, Shape { rows, columns }))
    }

    /// A sort's launch is left for each contender to choose.
    fn problem(self, multiprocessors: u32) -> Problem {
        match (self, self.rows()) {
            (Self::Scatter(spread), _) => spread.problem(PAIRS, BINS, 6 * multiprocessors),
            (_, rows) => {
                let (kernel, keys, shape) = rows.expect("only a scatter has no rows");
                kernel.0.problem(keys, shape, Launch::linear(1, 1))
            }
        }
    }

    fn kernel(self) -> String {
        self.rows().map_or("scatter".into(), |it| it.0.name())
    }
}

impl Kernel {
    fn name(self) -> String {
        format!("{}{}", self.0.kernel(), self.1)
    }

    fn entry(self, algorithm: &str, (count, threads): Split) -> String {
        format!("{}_by_{algorithm}_{count}x{threads}", self.name())
    }

    /// The example in the folder `whole`, in one shape and under that shape's name.
    fn ours(self, whole: &Path, split: Split) -> String {
        let (example, entry, whole) = (self.0.kernel(), self.entry("ours", split), whole.display());
        let ((count, threads), kept) = (split, self.0.kept(self.1));
        format!(
            "#define COUNT {count}\n#define THREADS {threads}\n#define KEPT {kept}\n#include \"{whole}/rows.hpp\"\n\
             #define {example}(...) {entry}(__VA_ARGS__)\n#include \"{whole}/{example}.cu\"\n"
        )
    }

    /// Each peer's side and algorithm, in each shape that has a chance.
    fn peers(self) -> Vec<(&'static str, &'static str, Split)> {
        let (Self(work, columns, _), mut all) = (self, Vec::new());
        for threads in (2..10).map(|bits| 1 << bits) {
            let (count, in_warp) = (columns.div_ceil(threads), threads <= 32);
            let mut add = |applies, side, algorithm, count| {
                if applies && (2..=33).contains(&count) {
                    all.push((side, algorithm, (count, threads)));
                }
            };
            if let Work::Sort | Work::Argsort = work {
                let merge = ["BlockMergeSort", "WarpMergeSort"][usize::from(in_warp)];
                add(true, CUB, merge, count);
                // An odd count spares the merges their bank conflicts.
                add(count % 2 == 0, CUB, merge, count + 1);
                add(in_warp, CUB, "WarpBitonicSort", count);
                add(!in_warp && count >= 8, CUB, "BlockRadixSort4", count);
                add(!in_warp && count >= 16, CUB, "BlockRadixSort6", count);
                add(in_warp, BY_HAND, "Bitonic", count.next_power_of_two());
            } else {
                let in_rounds = in_warp && work.kept(columns) <= 8;
                add(in_rounds, CUB, "ArgMax", count);
                add(in_rounds, BY_HAND, "Butterfly", count);
                add(threads == 32, BY_HAND, "Queues", count);
                add(
                    threads >= 32 && work != Work::Router,
                    CUB,
                    "BlockTopK",
                    count,
                );
            }
        }
        all
    }
}

fn launch(algorithm: &str, shape: Shape, threads: u32) -> Launch {
    match algorithm.starts_with("Block") {
        true => Launch::linear(shape.rows as u32, threads),
        false => rows::launch(shape, threads),
    }
}

pub fn add_by_clang(bundle: &Bundle) -> Result<()> {
    let shapes = |kernel: Kernel| kernel.2.par_iter().map(move |&split| (kernel, split));
    let add = |(kernel, split): (Kernel, Split)| {
        let (entry, whole) = (kernel.entry("ours", split), root().join("examples/whole"));
        let source = side::source("row.cu", "stdint.h", &[kernel.ours(&whole, split)])?;
        // As CUDA, since plain C++ has no launch bounds.
        let ptx = OURS_AS_HIP.compile(&source, bundle.targets()[0]).run()?;
        bundle.add(&format!("ptx/{}/{entry}.ptx", OURS_BY_CLANG.name), &ptx)
    };
    kernels().into_par_iter().flat_map(shapes).try_for_each(add)
}

pub fn kernels_and_sources(
    sheet: &Sheet,
    our_columns: &[String],
    bundle: &Bundle,
    folder: &Path,
) -> Result<(BTreeSet<String>, Sources)> {
    let mut wanted = BTreeSet::from_iter(sheet.among(cases()).iter().map(|it| it.1.kernel()));
    wanted.insert("copy".into());
    let fixed = |side: &str, file: &str| (side.to_owned(), bundle.path(file));
    let mut sources = vec![
        fixed(BASELINE, "kernels/rows/copy.cu"),
        fixed(BY_HAND, "kernels/rows/scatter.cu"),
    ];
    let scatter = |column: &String| fixed(column, &format!("nvcc/{column}/whole/scatter.cu"));
    sources.extend(our_columns.iter().map(scatter));
    let mut add = |side: &str, text: String| {
        let path = folder.join(format!("{}.cu", sources.len()));
        write(&path, text).map(|()| sources.push((side.into(), path)))
    };
    for kernel in kernels()
        .into_iter()
        .filter(|it| wanted.contains(&it.name()))
    {
        let Kernel(work, columns, splits) = kernel;
        for (side, header) in [(CUB, "rows/cub.cuh"), (BY_HAND, "rows/by_hand.cuh")] {
            let line = |(_, peer, split @ (count, threads))| {
                let (entry, kept) = (kernel.entry(peer, split), work.kept(columns));
                let define = work.kernel().to_uppercase();
                let block = launch(peer, Shape { rows: 1, columns }, threads as u32).block[0];
                format!("{define}({entry}, {peer}, {kept}, {columns}, {count}, {threads}, {block})")
            };
            let peers = kernel.peers().into_iter().filter(|it| it.0 == side);
            for lines in Vec::from_iter(peers.map(line)).chunks(6) {
                add(side, source_text(header, lines))?;
            }
        }
        for column in our_columns {
            let whole = fs::canonicalize(bundle.path(&format!("nvcc/{column}/whole")))?;
            (splits.iter()).try_for_each(|&split| add(column, kernel.ours(&whole, split)))?;
        }
    }
    Ok((wanted, sources))
}

/// Fills in the sheet, with a column for PyTorch if there is a bundle to take its script from.
pub fn measure(
    card: &Card,
    samples: u32,
    pytorch: Option<&Bundle>,
    sheet: &mut Sheet,
) -> Result<()> {
    let (folder, multiprocessors) = (tempfile::tempdir()?, card.gpu.multiprocessors());
    let mut for_pytorch = String::new();
    // A problem takes longer to make than to time.
    for cases in sheet.among(cases()).chunks(16).progress() {
        let problems: Vec<_> = cases
            .par_iter()
            .map(|it| it.1.problem(multiprocessors))
            .collect();
        for (&(index, case), problem) in cases.iter().zip(problems) {
            time(card, case, &problem, samples, &mut sheet.rows[index])?;
            for_pytorch += &describe(case, &problem, folder.path())?;
        }
    }
    pytorch.map_or(Ok(()), |bundle| {
        time_pytorch(bundle, &for_pytorch, folder.path(), sheet)
    })
}

fn time(card: &Card, case: Case, problem: &Problem, samples: u32, row: &mut Row) -> Result<()> {
    let launch_of = |contender: &Contender| {
        let threads = contender.algorithm.rsplit('x').next();
        match (case.rows(), threads.and_then(|it| it.parse().ok())) {
            (Some((.., shape)), Some(threads)) => launch(contender.algorithm, shape, threads),
            _ if is_peer(contender.side) => Launch::linear((PAIRS / 1024) as u32, 256),
            _ => problem.launch,
        }
    };
    let launches = if let Case::Few(_) = case { 50 } else { 5 };
    let mut resident = Resident::new(card.gpu, problem, launches)?;
    let (contenders, mut checked) = (card.contenders(&case.kernel())?, Vec::new());
    for contender in &contenders {
        resident.reset(true)?;
        resident.queue(contender, launch_of(contender), 0)?;
        let outcome = match case.rows() {
            Some((kernel, _, shape)) => check(&resident, kernel.0, shape, is_peer(contender.side)),
            None => resident.check(),
        };
        checked.push((
            contender.side,
            contender.algorithm,
            outcome.err().map(|it| it.to_string()),
        ));
    }

    // A copy reads half of the bytes that it moves. Each thread takes four words.
    let blocks = resident.buffers.iter().map(|it| it.len()).sum::<usize>() / 2 / 1024;
    let ends = [
        card.gpu.zeros::<u32>(blocks * 1024)?,
        card.gpu.zeros(blocks * 1024)?,
    ];
    let (copy, ends) = (
        &card.contenders("copy")?[0],
        ends.each_ref().map(|it| it.address().to_le_bytes()),
    );
    checked.push((BASELINE, "", None));
    row.time(checked, samples, |index| {
        let queue = |_| match contenders.get(index) {
            Some(contender) => resident.queue(contender, launch_of(contender), 0),
            // SAFETY: the launch has a thread for every four words of both buffers.
            None => unsafe {
                copy.queue(Launch::linear(blocks as u32, 256), &[&ends[0], &ends[1]])
            },
        };
        Ok(vec![card.microseconds(launches, queue)?])
    })
}

/// The case's line for `pytorch.py`, whose data goes into `folder`.
fn describe(case: Case, problem: &Problem, folder: &Path) -> Result<String> {
    let (rows, columns, kept) = match case.rows() {
        Some((kernel, _, Shape { rows, columns })) => (rows, columns, kernel.0.kept(columns)),
        None => (1, PAIRS, BINS as usize),
    };
    let file = folder.join(case.to_string().replace('/', "-"));
    write(
        &file,
        bytemuck::cast_slice(&keys_of(problem)[..rows.min(PERIOD) * columns]),
    )?;
    Ok(format!(
        "{} {rows} {columns} {kept} {}\n",
        problem.kernel,
        file.display()
    ))
}

fn keys_of(problem: &Problem) -> &[u32] {
    match &problem.arguments[0] {
        Argument::Input(keys) => keys,
        _ => unreachable!("the keys come first"),
    }
}

/// Checks rows of the first and the last period. A peer may take any of equal keys, and leave a top-k in any order.
fn check(resident: &Resident, work: Work, shape: Shape, is_peer: bool) -> Result<()> {
    let (kept, input) = (work.kept(shape.columns), keys_of(resident.problem));
    let rows = PERIOD.min(if is_peer { 1 << 14 } else { 1 << 18 } / kept);
    for first in [0, (shape.rows - 1) / PERIOD * PERIOD] {
        let mut outputs = Vec::new();
        for (expected, buffer) in resident.outputs() {
            let mut words = vec![0; rows.min(shape.rows - first) * kept];
            buffer.read(first * kept, &mut words)?;
            outputs.push((expected, words));
        }
        if is_peer && let Work::Argsort | Work::TopK(_) = work {
            let (_, order) = outputs.remove(1);
            let key =
                |index: usize| input.get(index / kept * shape.columns + order[index] as usize);
            let keys = &mut outputs[0].1;
            ensure!(
                (0..keys.len()).all(|it| key(it) == Some(&keys[it])),
                "a key is not from its column"
            );
            if work != Work::Argsort {
                let descending =
                    |a: &u32, b: &u32| f32::from_bits(*b).total_cmp(&f32::from_bits(*a));
                keys.chunks_mut(kept)
                    .for_each(|row| row.sort_by(descending));
            }
        }
        (outputs.iter()).try_for_each(|(expected, words)| expected.check(words))?;
    }
    Ok(())
}

/// `lines` has one for each row of the sheet.
fn time_pytorch(bundle: &Bundle, lines: &str, folder: &Path, sheet: &mut Sheet) -> Result<()> {
    let (list, mut python) = (folder.join("cases"), Command::new("python3"));
    write(&list, lines)?;
    python
        .arg(bundle.path("kernels/rows/pytorch.py"))
        .stdin(fs::File::open(list)?);
    let times =
        process::run(&mut python).context("--pytorch needs PyTorch with CUDA, and NumPy")?;
    for (row, time) in sheet.rows.iter_mut().zip(times.lines()) {
        row.time(vec![(PYTORCH, "", None)], 1, |_| Ok(vec![time.parse()?]))?;
    }
    Ok(())
}

/// What the README says of `sheet`, if it is this benchmark.
pub fn headline(sheet: &Sheet) -> Option<String> {
    let card = (sheet.setting.split(';').next()).filter(|_| sheet.benchmark == ROWS.name)?;
    let mut text = format!(
        "How many times as fast [these kernels](examples/whole) are on an {card}, each side in its best shape. Below 1 is a loss.\n\n\
         | Work | Against CUB | Against the best of CUB and hand-tuned kernels |\n|---|---|---|\n"
    );
    for (work, kind, name) in [
        (
            "Argsort of rows of 64 to 4,096 floats",
            "Random keys",
            "/argsort",
        ),
        ("Sort of such rows", "Random keys", "/sort"),
        (
            "Router: softmax and the best 8 of 64 to 512",
            "Random keys",
            "/router",
        ),
        (
            "Top 32 of 1,024, and top 64 of 4,096",
            "Random keys",
            "/top_k",
        ),
        ("Equal, sorted or clustered keys", "Awkward keys", ""),
        ("Lengths such as 100 and 288", "Other lengths", ""),
        ("Only 128 rows", "Few rows", ""),
        (
            "Scatter-add, from uniform keys to a hot one",
            "Scatter-add",
            "",
        ),
    ] {
        let rows = (sheet.rows.iter()).filter(|row| row.kind == kind && row.name.contains(name));
        let range = |lead: &dyn Fn(&Row) -> Option<f64>| {
            let leads = rows.clone().filter_map(lead);
            let (least, most) = (leads.clone().reduce(f64::min)?, leads.reduce(f64::max)?);
            Some(format!("{least:.2} to {most:.2}"))
        };
        let of_cub = range(&|row| Some(row.figure(CUB, 0)? / row.figure(OURS.name, 0)?));
        let of_best = range(&|row| row.lead(0))?;
        text += &format!("| {work} | {} | {of_best} |\n", of_cub.unwrap_or_default());
    }
    Some(
        text + "\n![The time of each kernel on this library, on CUB, by hand and as a plain copy](docs/rows.svg)\n",
    )
}
