//! Launches a probe, and holds its results against the model.

use super::{Flow, Layer, Mask, Probe, Source, Step, Trial};
use crate::suite::{Kernel, grid, same};
use anyhow::{Context, Result, bail, ensure};
use gpuintrin_harness::{Arg, Vendor};
use gpuintrin_model::{
    self as model, Expected, Function, Lane, Machine, Op, Role, Span, Team, Type,
};

/// Places in `enum Field` of `probe.h`.
const MASK: usize = 1;
const USED: usize = 7;
const RECORD: usize = 8;

/// What a launch has left in `out`.
pub struct Output {
    words: Vec<u64>,
    /// Where each thread's fields start within a layer.
    starts: Vec<usize>,
    layer_length: usize,
}

impl Output {
    fn field(&self, layer: usize, thread: usize, field: usize) -> u64 {
        self.words[layer * self.layer_length + self.starts[thread] + field]
    }

    pub fn word(&self, layer: usize, thread: usize, word: usize) -> u64 {
        self.field(layer, thread, RECORD + word)
    }
}

impl Probe {
    pub fn verify(&self, kernel: &Kernel) -> Result<()> {
        let (rng, mut specified) = (&mut kernel.rng(), 0);
        // The masks of a few cases can, by chance, leave out every lane that a shuffle reads.
        for _ in 0..10 {
            for trial in self.trials(kernel, rng) {
                let launch = trial.launch;
                specified += self
                    .verify_trial(kernel, trial)
                    .with_context(|| format!("{:?} in {launch:?}", self.flow))?;
            }
            if specified > 0 {
                return Ok(());
            }
        }
        bail!("no case has a specified result")
    }

    /// Gives the number of results that were checked.
    fn verify_trial(&self, kernel: &Kernel, planned: Trial) -> Result<usize> {
        let mut trial = planned.clone();
        let output = self.launch(kernel, &mut trial)?;
        let expected = |layer| self.expected(kernel.machine(), &trial, layer);
        let expected = Vec::from_iter(trial.layers.iter().map(expected));
        if self.has_consumers() {
            return self.compare_uses(&trial, &output, &expected);
        }
        let mut specified = 0;
        for (layer, expected) in expected.iter().enumerate() {
            specified += self.compare(&trial, &output, layer, expected)?;
            self.compare_totals(&trial, &output, layer)?;
        }
        // The model allows a float scan some error, but it must be the same on every run. And a race between
        // two kinds of call may show in only one order of the waves.
        let scans_floats = |step: &Step| match step.call.function {
            Function::Fold(span, Op::Add, ty) | Function::Items(span, Op::Add, ty) => {
                span != Span::Whole && ty.is_float()
            }
            _ => false,
        };
        if self.flow == Flow::Switched || self.steps.iter().any(scans_floats) {
            self.repeat(kernel, planned, &trial, &output)
                .context("a second run differs from the first")?;
        }
        Ok(specified)
    }

    /// Runs the kernel, and puts the masks that were really passed into `trial`. An NVIDIA GPU may run the
    /// lanes of one branch in several parts, so there `__gpu_lane_mask()` may split the callers.
    pub fn launch(&self, kernel: &Kernel, trial: &mut Trial) -> Result<Output> {
        let (length, stride) = (RECORD + self.words(), grid::slots(trial.launch));
        let threads = grid::blocks(trial.launch).flat_map(|block| block.threads);
        let starts = Vec::from_iter(threads.map(|(slot, _)| slot * length));
        let mut input = vec![0; trial.layers.len() * stride * length];
        for (layer, input) in trial.layers.iter().zip(input.chunks_mut(stride * length)) {
            for (thread, (lane, &start)) in layer.lanes.iter().zip(&starts).enumerate() {
                let uses = layer.uses.get(thread);
                let ([a, b], choice) =
                    uses.map_or(([0; 2], layer.step as u64), |it| (it.0, it.1.into()));
                let fields = [
                    lane.role as u64,
                    lane.mask,
                    lane.n.into(),
                    lane.width.into(),
                    choice,
                    a,
                    b,
                    0,
                ];
                input[start..][..RECORD].copy_from_slice(&fields);
                input[start + RECORD..][..lane.record.len()].copy_from_slice(&lane.record);
            }
        }
        let mut words = input.clone();
        kernel.run(
            trial.launch,
            &mut [
                Arg::input(&input),
                Arg::output(&mut words),
                Arg::value(stride as u32),
            ],
        )?;
        let output = Output {
            words,
            starts,
            layer_length: stride * length,
        };

        let machine = kernel.machine();
        let may_split = self.mask == Mask::Running && machine.vendor == Vendor::Nvidia;
        for (index, layer) in trial.layers.iter_mut().enumerate() {
            for (thread, lane) in layer.lanes.iter_mut().enumerate() {
                let (passed, planned) = (output.field(index, thread, MASK), lane.mask);
                let id = thread as u32 % trial.launch.block[0] % machine.wave_size;
                let is_part = passed >> id & 1 == 1 && passed & !planned == 0;
                ensure!(
                    passed == planned || may_split && is_part,
                    "thread {thread} has the mask {passed:#x}, not {planned:#x}"
                );
                lane.mask = passed;
            }
        }
        Ok(output)
    }

    /// For each word of the record, the model's result in every thread.
    pub fn expected(&self, machine: Machine, trial: &Trial, layer: &Layer) -> Vec<Vec<Expected>> {
        let mut columns = vec![Vec::new(); layer.lanes[0].record.len()];
        for block in trial.blocks() {
            let results = model::results(self.steps[layer.step].call, machine, &layer.lanes[block]);
            columns
                .iter_mut()
                .zip(results)
                .for_each(|(all, more)| all.extend(more));
        }
        columns
    }

    /// Fails at the first thread that called and got something else, or did not call and was changed.
    /// Gives the number of callers whose result is specified.
    pub fn compare(
        &self,
        trial: &Trial,
        output: &Output,
        layer: usize,
        expected: &[Vec<Expected>],
    ) -> Result<usize> {
        let mut specified = 0;
        for (thread, lane) in trial.layers[layer].lanes.iter().enumerate() {
            for (word, expected) in expected.iter().enumerate() {
                let (got, calls) = (output.word(layer, thread, word), lane.role == Role::Calls);
                let expected = if calls {
                    expected[thread]
                } else {
                    Expected::Bits(lane.record[word])
                };
                specified += usize::from(calls && expected != Expected::Unspecified);
                if !expected.allows(got) {
                    bail!(
                        "word {word} is {got:#x}, expected {expected}, {}",
                        self.place(trial, layer, thread)
                    );
                }
            }
        }
        Ok(specified)
    }

    fn place(&self, trial: &Trial, layer: usize, thread: usize) -> String {
        let Layer { step, lanes, .. } = &trial.layers[layer];
        let block = trial
            .blocks()
            .find(|it| it.contains(&thread))
            .expect("it is in a block");
        let near = block.start + (thread - block.start) / 64 * 64;
        let value = |(id, lane): (_, &Lane)| {
            (lane.role == Role::Calls).then(|| format!(" {id}:{:#x}", lane.record[0]))
        };
        let values = lanes[..block.end.min(near + 64)]
            .iter()
            .enumerate()
            .skip(near)
            .filter_map(value);
        format!(
            "in thread {thread} of layer {layer}\n  {}\n  {:x?}\n  its block starts at {}; callers nearby:{}",
            self.call(self.steps[*step]),
            lanes[thread],
            block.start,
            String::from_iter(values)
        )
    }

    /// The model allows a float total some error, but not another one for each thread.
    fn compare_totals(&self, trial: &Trial, output: &Output, layer: usize) -> Result<()> {
        let Layer { step, lanes, .. } = &trial.layers[layer];
        let (call, last) = (self.steps[*step].call, lanes[0].record.len() - 1);
        let asks = |&it: &usize| {
            lanes[it].role == Role::Calls && call.asks_for_total(lanes[it].record[last])
        };
        trial
            .blocks()
            .filter(|_| call.has_total())
            .try_for_each(|block| {
                let totals = Vec::from_iter(
                    block
                        .filter(asks)
                        .map(|thread| output.word(layer, thread, last)),
                );
                let first = Vec::from_iter(totals.iter().map(|_| totals[0]));
                same(&totals, &first)
                    .with_context(|| format!("the totals of {} differ", call.name()))
            })
    }

    /// Runs `trial` with the waves in the other order, and with other values in the idle lanes.
    fn repeat(
        &self,
        kernel: &Kernel,
        mut trial: Trial,
        first: &Trial,
        first_output: &Output,
    ) -> Result<()> {
        trial.launch.last_wave_first ^= true;
        let is_free = matches!(self.steps[0].value, Source::Memory)
            && !matches!(self.flow, Flow::Defaulted(_));
        let lanes = trial.layers.iter_mut().flat_map(|layer| &mut layer.lanes);
        let idle =
            lanes.filter(|lane| self.team() == Team::Wave && is_free && lane.role != Role::Calls);
        idle.for_each(|lane| lane.record[0] = !lane.record[0]);
        let output = self.launch(kernel, &mut trial)?;
        for (index, (layer, before)) in trial.layers.iter().zip(&first.layers).enumerate() {
            let column = |(word, ty): (usize, Type)| {
                let as_before =
                    |thread: usize| match layer.lanes[thread].mask == before.lanes[thread].mask {
                        true => Expected::computed(ty, first_output.word(index, thread, word)),
                        false => Expected::Unspecified,
                    };
                Vec::from_iter((0..layer.lanes.len()).map(as_before))
            };
            let types = self.steps[layer.step].record().into_iter().enumerate();
            self.compare(&trial, &output, index, &Vec::from_iter(types.map(column)))?;
        }
        Ok(())
    }

    fn compare_uses(
        &self,
        trial: &Trial,
        output: &Output,
        expected: &[Vec<Vec<Expected>>],
    ) -> Result<usize> {
        let has_default = matches!(self.flow, Flow::InvariantLoop | Flow::LoggedLoop);
        let mut specified = 0;
        for (index, (step, own)) in self.steps.iter().zip(&trial.layers).enumerate() {
            let (consumer, (word, _)) = (step.consumer.expect("all steps have one"), step.used());
            let rounds = index..if self.flow.is_used_after_loop() {
                trial.layers.len()
            } else {
                index + 1
            };
            for (thread, &(others, is_used)) in own.uses.iter().enumerate() {
                let calls = |&round: &usize| {
                    is_used && trial.layers[round].lanes[thread].role == Role::Calls
                };
                let last = rounds.clone().rfind(calls);
                let expected = match last.map(|round| expected[round][word][thread]) {
                    None if has_default && own.lanes[thread].role == Role::Skips => {
                        consumer.apply(0, others)
                    }
                    None => 0,
                    Some(Expected::Unspecified) => continue,
                    Some(Expected::Bits(bits)) => consumer.apply(bits, others),
                    Some(inexact) => unreachable!("the values were chosen to avoid {inexact}"),
                };
                specified += usize::from(last.is_some());
                let got = output.field(index, thread, USED);
                ensure!(
                    got == expected,
                    "{} with {others:x?} is {got:#x}, expected {expected:#x}, {}",
                    consumer.text(),
                    self.place(trial, last.unwrap_or(index), thread)
                );
            }
        }
        Ok(specified)
    }
}
