//! The problems of the Rust kernels in `examples/floats`.

use crate::examples::problem::Argument::{self, *};
use crate::examples::problem::{Expected, Format, Problem};
use crate::examples::random;
use crate::examples::reference::{self, PERIOD, Shape, bits, count, within_one};
use crate::{Launch, Program};
use anyhow::{Context, Result};

/// A Rust kernel takes a length after each buffer. `words` has the size of each buffer's elements.
fn with_lengths(arguments: impl IntoIterator<Item = Argument>, words: &[usize]) -> Vec<Argument> {
    let (mut all, mut words) = (Vec::new(), words.iter());
    for argument in arguments {
        let size = match &argument {
            Input(buffer) | Scratch(buffer) | Update(buffer, _) => Some(buffer.len()),
            Output(expected) => Some(expected.words),
            Value(_) | Float(_) | Length(_) => None,
        };
        all.push(argument);
        all.extend(size.map(|size| Length(size / words.next().expect("each buffer has a type"))));
    }
    all
}

/// The problem of a C kernel, for its twin in Rust.
fn twin(kernel: &'static str, in_c: Problem, words: &[usize]) -> Problem {
    Problem::new(kernel, in_c.launch, with_lengths(in_c.arguments, words))
}

fn thread_for_each(elements: usize) -> Launch {
    Launch::linear(elements.div_ceil(256) as u32, 256)
}

fn exactly(words: usize, period: impl IntoIterator<Item = f64>) -> Expected {
    Expected::new(words, Format::F32(|_| 0.0), period)
}

/// Sums and products of these are exact in any order.
fn small_integer(rng: &mut fastrand::Rng) -> f32 {
    rng.i8(-3..=3).into()
}

pub fn saxpy(shape: Shape) -> Problem {
    let (x, y) = (shape.random(within_one), shape.random(small_integer));
    let sums = (x.iter().zip(&y)).map(|(&x, &y)| 3_f32.mul_add(x, y).into());
    let y = Update(shape.repeat(bits(&y)), exactly(shape.size(), sums));
    let arguments = with_lengths([Float(3.0), shape.input(bits(&x)), y], &[1, 1]);
    Problem::new("saxpy", thread_for_each(shape.size()), arguments)
}

pub fn float_sum(shape: Shape) -> Problem {
    let values = shape.repeat(bits(&shape.random(small_integer)));
    let total = values.iter().map(|&it| f64::from(f32::from_bits(it))).sum();
    let total = Update(vec![0], exactly(1, [total]));
    let arguments = with_lengths([Input(values), total], &[1, 1]);
    Problem::new("float_sum", thread_for_each(shape.size()), arguments)
}

pub fn softmax(shape: Shape) -> Problem {
    twin("softmax", reference::softmax(shape, 256), &[1, 1])
}

pub fn half_norm(shape: Shape) -> Problem {
    twin("half_norm", reference::rms_norm(shape), &[4, 4, 4])
}

pub fn prefix_sums(shape: Shape) -> Problem {
    scan_in_rust(reference::scan(shape))
}

fn scan_in_rust(mut problem: Problem) -> Problem {
    // The count of values, which the slice's length replaces.
    problem.arguments.remove(1);
    twin("prefix_sums", problem, &[4, 1, 2, 4])
}

/// Each row is a body: its position and its mass.
pub fn n_body(shape: Shape) -> Problem {
    const SOFTENING: f32 = 0.01;
    let values = shape.random(within_one);
    let (bodies, _) = values.as_chunks::<4>();
    let pull_on = |own: &[f32; 4]| {
        let mut pull = [0.0; 4];
        for other in bodies.iter().cycle().take(shape.rows) {
            let way = [0, 1, 2].map(|axis| f64::from(other[axis] - own[axis]));
            let squared = way.iter().fold(SOFTENING.into(), |sum: f64, d| sum + d * d);
            let strength = f64::from(other[3]) / (squared * squared.sqrt());
            (0..3).for_each(|axis| pull[axis] += way[axis] * strength);
        }
        pull
    };
    // The rounding error grows with the number of bodies, and so do most of the results.
    let format = match shape.rows {
        ..=1024 => Format::F32(|_| 1e-3),
        _ => Format::F32(|_| 25.0),
    };
    let pulls = shape.output(format, bodies.iter().flat_map(pull_on));
    let arguments = [shape.input(bits(&values)), Float(SOFTENING), pulls];
    let launch = thread_for_each(shape.rows);
    Problem::new("n_body", launch, with_lengths(arguments, &[4, 4]))
}

/// `shape` is that of the transposed left matrix. The product has twice as many columns as rows.
pub fn gemm(shape: Shape) -> Problem {
    // The product's rows repeat after this many, so that the CPU computes them quickly.
    const DISTINCT: usize = 13;
    let (k, m, n) = (shape.rows, shape.columns, 2 * shape.columns);
    let steps = k.min(PERIOD);
    let [a, b] = [DISTINCT, n].map(|columns| random(steps * columns, small_integer));
    let cell = |index: usize| {
        let term = |step: usize| a[step * DISTINCT + index / n] * b[step * n + index % n];
        let times = |step: usize| (k - step).div_ceil(PERIOD) as f32;
        f64::from((0..steps).map(|it| term(it) * times(it)).sum::<f32>())
    };
    let whole_row = |row| bits(row).into_iter().cycle().take(m);
    let arguments = [
        shape.input(a.chunks(DISTINCT).flat_map(whole_row)),
        Shape::new(k, n).input(bits(&b)),
        count(m),
        count(n),
        count(k),
        Output(exactly(m * n, (0..DISTINCT * n).map(cell))),
    ];
    let launch = Launch::blocks([n as u32 / 128, m as u32 / 128, 1], [256, 1, 1]);
    Problem::new("gemm", launch, with_lengths(arguments, &[4, 4, 4]))
}

/// A row is a head, and a column a token. All heads are alike.
pub fn attention(
    Shape {
        rows: heads,
        columns: length,
    }: Shape,
) -> Problem {
    // The queries repeat after this many, so that the CPU is quick.
    const QUERIES: usize = 16;
    let all = random((QUERIES + 2 * length) * 64, within_one);
    let (q, rest) = all.split_at(QUERIES * 64);
    let (k, v) = rest.split_at(length * 64);
    let attend = |query: &[f32]| {
        let score = |key: &[f32]| query.iter().zip(key).map(|(a, b)| a * b).sum::<f32>() / 8.0;
        let shares = reference::softmax_on_cpu(&Vec::from_iter(k.chunks(64).map(score)));
        let term = move |(share, value): (&f64, &[f32]), at: usize| share * f64::from(value[at]);
        (0..64).map(move |at| shares.iter().zip(v.chunks(64)).map(|it| term(it, at)).sum())
    };
    let words = heads * length * 64;
    let [q_in, k_in, v_in] = [q, k, v].map(|it| Input(bits(it).repeat(words / it.len())));
    let expected = Expected::new(words, Format::F32(|_| 1e-5), q.chunks(64).flat_map(attend));
    let arguments = with_lengths([q_in, k_in, v_in, count(length), Output(expected)], &[4; 4]);
    let launch = Launch::blocks([length as u32 / 128, heads as u32, 1], [128, 1, 1]);
    Problem::new("attention", launch, arguments)
}

/// Random keys, and how many have each digit in each pass.
fn keys_and_counts(shape: Shape) -> (Vec<u32>, Vec<u32>) {
    let (keys, mut counts) = (random(shape.size(), |rng| rng.u32(..)), vec![0; 1024]);
    for (pass, digit) in keys
        .iter()
        .flat_map(|key| key.to_le_bytes().into_iter().enumerate())
    {
        counts[256 * pass + usize::from(digit)] += 1;
    }
    (keys, counts)
}

pub fn digit_counts(shape: Shape) -> Problem {
    let (keys, counts) = keys_and_counts(shape);
    let arguments = [
        Input(keys),
        Update(vec![0; 1024], Expected::integers(counts)),
    ];
    let launch = Launch::linear(shape.size().div_ceil(8192).min(1056) as u32, 256);
    Problem::new("digit_counts", launch, with_lengths(arguments, &[1; 2]))
}

/// The second of the sort's four passes.
pub fn sweep(shape: Shape) -> Problem {
    let ((keys, counts), tiles) = (keys_and_counts(shape), shape.size().div_ceil(4096));
    let values = Vec::from_iter(0..keys.len() as u32);
    let mut order = values.clone();
    order.sort_by_cached_key(|&index| keys[index as usize] >> 8 & 255);
    let sorted = Expected::integers(order.iter().map(|&index| keys[index as usize]));
    let arguments = [
        Value(1),
        Input(counts),
        Input(keys),
        Input(values),
        Scratch(vec![0; 256 * tiles + 1]),
        Output(sorted),
        Output(Expected::integers(order)),
    ];
    Problem::new(
        "sweep",
        Launch::linear(tiles as u32, 256),
        with_lengths(arguments, &[1; 6]),
    )
}

/// A row is a square plane, and a column its side.
pub fn stencil(
    Shape {
        rows: depth,
        columns: side,
    }: Shape,
) -> Problem {
    let (heat, steps) = (
        random(depth * side * side, small_integer),
        [1, side, side * side],
    );
    let cell = |at: usize| {
        let mut axes = [at % side, at / side % side, at / side / side]
            .into_iter()
            .zip([side, side, depth]);
        f64::from(
            match axes.all(|(position, size)| position > 0 && position + 1 < size) {
                true => {
                    heat[at] / 4.0
                        + steps
                            .iter()
                            .map(|step| heat[at - step] + heat[at + step])
                            .sum::<f32>()
                            / 8.0
                }
                false => heat[at],
            },
        )
    };
    let next = Output(exactly(heat.len(), (0..heat.len()).map(cell)));
    let arguments = [
        Input(bits(&heat)),
        count(side),
        count(side),
        count(depth),
        Float(0.125),
        next,
    ];
    let blocks = [side.div_ceil(32), side.div_ceil(8), depth.div_ceil(16)].map(|it| it as u32);
    Problem::new(
        "stencil",
        Launch::blocks(blocks, [32, 8, 1]),
        with_lengths(arguments, &[1; 2]),
    )
}

pub fn convolution(shape @ Shape { rows, columns }: Shape) -> Problem {
    let (image, weights) = (
        random(shape.size(), small_integer),
        random(49, small_integer),
    );
    let pixel = |at: usize| {
        let term = |tap: usize| {
            let (x, y) = (
                (at % columns + tap % 7).checked_sub(3)?,
                (at / columns + tap / 7).checked_sub(3)?,
            );
            (x < columns && y < rows).then(|| weights[tap] * image[y * columns + x])
        };
        f64::from((0..49).filter_map(term).sum::<f32>())
    };
    let output = Output(exactly(shape.size(), (0..shape.size()).map(pixel)));
    let arguments = [
        Input(bits(&image)),
        Input(bits(&weights)),
        count(columns),
        count(rows),
        output,
    ];
    let blocks = [columns, rows, 1].map(|it| it.div_ceil(32) as u32);
    Problem::new(
        "convolution",
        Launch::blocks(blocks, [32, 8, 1]),
        with_lengths(arguments, &[1; 3]),
    )
}

/// A row is a vertex, which has about as many edges as there are columns. A quarter of the vertices are the frontier.
pub fn search(
    Shape {
        rows: vertices,
        columns: degree,
    }: Shape,
) -> Problem {
    const LEVEL: u32 = 5;
    let mut starts = vec![0];
    for degree in random(vertices, |rng| rng.u32(..=2 * degree as u32)) {
        starts.push(starts[starts.len() - 1] + degree);
    }
    let edges = random(starts[vertices] as usize, |rng| rng.u32(..vertices as u32));
    let frontier = Vec::from_iter((0..vertices as u32).step_by(4));
    let mut levels = vec![0; vertices];
    for pair in starts.windows(2).step_by(4) {
        for &neighbour in edges[pair[0] as usize..pair[1] as usize]
            .iter()
            .filter(|&it| it % 4 != 0)
        {
            levels[neighbour as usize] = LEVEL;
        }
    }
    let launch = thread_for_each(frontier.len());
    let arguments = [
        Input(starts),
        Input(edges),
        Input(frontier),
        Value(LEVEL),
        Scratch(vec![0x1111_1111; vertices.div_ceil(32)]),
        Update(vec![0; vertices], Expected::integers(levels)),
        Scratch(vec![0; vertices + 1]),
    ];
    Problem::new("search", launch, with_lengths(arguments, &[1; 6]))
}

/// Runs each kernel on small problems.
pub fn check(program: &Program) -> Result<()> {
    let problems = [
        saxpy(Shape::new(7, 101)),
        float_sum(Shape::new(7, 101)),
        softmax(Shape::new(3, 700)),
        half_norm(Shape::new(3, 2056)),
        n_body(Shape::new(512, 4)),
        gemm(Shape::new(24, 128)),
        prefix_sums(Shape::new(9, 1028)),
        attention(Shape::new(2, 128)),
        digit_counts(Shape::new(9, 1031)),
        sweep(Shape::new(9, 1031)),
        stencil(Shape::new(18, 35)),
        convolution(Shape::new(37, 70)),
        search(Shape::new(1500, 3)),
        scan_in_rust(reference::scan_behind_unfinished_chunks()),
    ];
    (problems.iter()).try_for_each(|problem| problem.check(program).context(problem.kernel))
}
