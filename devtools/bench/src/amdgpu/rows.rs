//! What a sort of rows executes, beside rocPRIM's warp and block sorts in all their shapes.

use super::load;
use crate::sheet::{Benchmark, Row, Score, Sheet};
use crate::side::{OURS, ROCPRIM, Side};
use anyhow::{Context, Result, ensure};
use gpuintrin_harness::examples::whole::Shape;
use gpuintrin_harness::examples::whole::rows::{Keys, launch};
use gpuintrin_harness::{Arg, Program, Target};
use rayon::prelude::*;
use std::fmt;

pub const ROWS: Benchmark = Benchmark {
    name: "amdgpu-rows",
    rows: || Vec::from_iter(cases().iter().map(|it| (it.to_string(), "Rows".into()))),
    costs: &["Executed", "LDS"],
    decimals: 0,
    shown: &[],
    targets,
};

struct Case {
    target: Target,
    has_order: bool,
    columns: u32,
    /// Keys in each thread, in our kernel.
    count: u32,
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let work = if self.has_order { "argsort" } else { "sort" };
        write!(f, "rows/{}/{work}/{}", self.target.gpu, self.columns)
    }
}

fn cases() -> Vec<Case> {
    let mut all = Vec::new();
    for target in [Target::new("gfx942", 64), Target::new("gfx1100", 32)] {
        for has_order in [true, false] {
            let lengths = [(64, 16), (256, 16), (1024, 32), (4096, 32)];
            all.extend(lengths.map(|(columns, count)| Case {
                target,
                has_order,
                columns,
                count,
            }));
        }
    }
    all
}

impl Case {
    /// Each algorithm of `side`, with its keys in a thread.
    fn algorithms(&self, side: Side) -> Vec<(&'static str, u32)> {
        if side == OURS {
            return vec![(
                ["tile", "block"][usize::from(self.columns / self.count > 32)],
                self.count,
            )];
        }
        let mut all = Vec::new();
        for (count, threads) in [4, 8, 16, 32].map(|count| (count, self.columns / count)) {
            if threads <= self.target.wave_size {
                all.push(("warp", count));
            }
            // The launch gives a block several rows unless they have more than 32 threads.
            if (64..=512).contains(&threads) {
                all.extend(["bitonic", "merge", "radix"].map(|it| (it, count)));
            }
        }
        all
    }

    fn measure(&self, row: &mut Row) -> Result<()> {
        let (mut names, mut figures) = (Vec::new(), Vec::new());
        let shape = Shape {
            rows: (16384 / self.columns) as usize,
            columns: self.columns as usize,
        };
        for (side, header) in [
            (OURS, "count_row_gpuintrin.h"),
            (ROCPRIM, "count_row_rocprim.hpp"),
        ] {
            let line = |(algorithm, count): (&str, u32)| {
                let (pairs, threads) = (u32::from(self.has_order), self.columns / count);
                let (name, block) = (
                    format!("{algorithm}_{count}x{threads}"),
                    launch(shape, threads).block[0],
                );
                let split = format!("{pairs}, {count}, {threads}");
                (
                    format!("SORT({name}, {split}, {block}, {algorithm}({split}))"),
                    (name, threads),
                )
            };
            let (lines, kernels): (Vec<_>, Vec<_>) =
                self.algorithms(side).into_iter().map(line).unzip();
            let program = load(side, self.target, header, &lines)?;
            for (name, threads) in kernels {
                ensure!(
                    side != OURS || !program.footprint(&name)?.has_stack,
                    "{name} spills"
                );
                figures.push(
                    self.count(&program, &name, shape, threads)
                        .with_context(|| name.clone())?,
                );
                names.push((side.name, name));
            }
        }
        let contenders = names.iter().map(|(side, name)| (*side, &**name, None));
        row.time(contenders.collect(), 1, |index| Ok(figures[index].into()))
    }

    /// The instructions and the LDS operations for each row. Fails if a result is wrong.
    fn count(
        &self,
        program: &Program,
        kernel: &str,
        shape: Shape,
        threads: u32,
    ) -> Result<[f64; 2]> {
        let input = Keys::Random.of(shape);
        let (mut keys, mut order, mut sorted) =
            (input.clone(), vec![0_u32; input.len()], input.clone());
        let arguments = &mut [Arg::output(&mut keys), Arg::output(&mut order)];
        let counts = program
            .run(kernel, launch(shape, threads), arguments)?
            .context("only the interpreter counts")?;
        sorted
            .chunks_mut(shape.columns)
            .for_each(|row| row.sort_by(f32::total_cmp));
        let source = |it: usize| input.get(it / shape.columns * shape.columns + order[it] as usize);
        ensure!(keys == sorted, "the keys are not sorted");
        ensure!(
            !self.has_order || (0..keys.len()).all(|it| source(it) == Some(&keys[it])),
            "a key is not from its column"
        );
        Ok([counts.instructions, counts.lds].map(|it| it as f64 / shape.rows as f64))
    }
}

pub fn count(sheet: &mut Sheet) -> Result<()> {
    sheet.setting = "Each cell is instructions / LDS operations that the waves execute for one row of random floats.".into();
    let cases = sheet.among(cases());
    let rows = sheet.rows.par_iter_mut().zip(cases).with_max_len(1);
    rows.try_for_each(|(row, (_, case))| case.measure(row).with_context(|| format!("in {case}")))
}

fn targets(sheet: &Sheet) -> Vec<Score> {
    let score = |(cost, name): (usize, &str)| {
        let figures = |row: &Row| {
            let share = if cost == 0 && row.name.ends_with("argsort/256") {
                0.5
            } else {
                1.0
            };
            Some((
                row.name.clone(),
                row.figure(OURS.name, cost)?,
                share * row.best_peer(cost)?,
            ))
        };
        Score(name.into(), sheet.rows.iter().filter_map(figures).collect())
    };
    let names = [
        "No more instructions than rocPRIM, and half in an argsort of 256",
        "No more LDS operations",
    ];
    names.into_iter().enumerate().map(score).collect()
}
