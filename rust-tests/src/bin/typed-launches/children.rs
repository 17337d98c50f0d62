//! Kernels that panic, print or may hang. A child process runs each, since a GPU cannot be used after a trap, and
//! nothing stops a kernel but the end of its process.

use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, process, thread};

use gpuintrin::Buffer;
use gpuintrin_host::{Device, Launch, Result, launch};
use gpuintrin_test_kernels::floats::broken::{self, FUNCTIONS, IN_BOUNDS, WAYS};
use gpuintrin_test_kernels::floats::reports::{self, BLOCK, MESSAGES, PRINTED, THREAD};

use crate::{endless, survives_a_trap};

pub const STILL_RUNNING: &str = "it is still running";
const ENDED: &str = "it has ended";

fn shape_of_panics() -> Launch {
    Launch::new([4, 2, 3], [10, 3, 2])
}

/// Runs in the child. Prints what the kernel that `case` names does.
pub fn run(device: &Device, case: &[String]) -> Result<()> {
    let number = |index: usize| case[index].parse::<u32>().expect("it is a number");
    match &*case[0] {
        "prints" => {
            launch!(device, Launch::new(1, 1), reports::prints(-7))?;
            device.synchronize()
        }
        "panics" => {
            let mut out = device.zeros(1)?;
            let outcome = launch!(
                device,
                shape_of_panics(),
                reports::panics(number(1), &mut out)
            );
            tell(|| outcome.and(device.synchronize()))
        }
        "broken" => {
            let (mut cells, shape) = (device.zeros(1 << 12)?, Launch::new(1, broken::THREADS));
            launch!(
                device,
                Launch::new(1, 1),
                broken::broken(0, 0, 3, &mut cells)
            )?;
            tell(|| {
                launch!(
                    device,
                    shape,
                    broken::broken(number(1), number(2), 3, &mut cells)
                )?;
                assert!(cells.to_vec()?[IN_BOUNDS..].iter().all(|&it| it == 0));
                Ok(())
            })
        }
        name => endless::run(device, name),
    }
}

/// Says how `work` ends, and ends the process if it does not.
pub fn tell(work: impl FnOnce() -> Result<()>) -> Result<()> {
    thread::spawn(|| {
        thread::sleep(Duration::from_secs(1));
        println!("{STILL_RUNNING}");
        // An orderly exit would wait for the kernel.
        process::abort();
    });
    match work() {
        Ok(()) => println!("{ENDED}"),
        Err(error) => println!("{error}"),
    }
    Ok(())
}

pub fn output_of(case: &str) -> String {
    let mut child = Command::new(env::current_exe().unwrap());
    let output = child
        .args(case.split(' '))
        .stderr(Stdio::inherit())
        .output()
        .unwrap();
    String::from_utf8(output.stdout).unwrap()
}

/// The CPU launch knows where each panic is.
fn check_panics() {
    for (kind, message) in (0..).zip(MESSAGES) {
        let on_cpu = shape_of_panics()
            .run(|| reports::panics(kind, Buffer::new(&mut [0])))
            .unwrap_err();
        let (place, said) = (
            on_cpu.place().unwrap(),
            output_of(&format!("panics {kind}")),
        );
        let parts = [
            format!("`panics` failed: {}:{}:", place.file, place.line),
            format!("block {BLOCK}, thread {THREAD}"),
            message.into(),
        ];
        assert!(
            parts.iter().all(|it| said.contains(it)),
            "{parts:?} are not in: {said}"
        );
        print!("{said}");
    }
}

fn check_broken_contracts() {
    let mut counts = [0; 3];
    for (function, way) in
        (0..FUNCTIONS).flat_map(|function| (0..WAYS).map(move |way| (function, way)))
    {
        let said = output_of(&format!("broken {function} {way}"));
        let is_trap = said.contains("panicked") || said.contains("trapped");
        let outcome = [said.contains(ENDED), said.contains(STILL_RUNNING), is_trap]
            .iter()
            .position(|&it| it);
        counts[outcome.unwrap_or_else(|| panic!("function {function}, way {way}: {said}"))] += 1;
    }
    println!("Broken contracts that end, hang and trap: {counts:?}");
}

pub fn check(device: &Device) {
    if survives_a_trap(device) {
        assert_eq!(output_of("prints"), PRINTED);
    }
    if device.architecture().is_some() {
        endless::check(device);
        if survives_a_trap(device) {
            check_panics();
            check_broken_contracts();
        }
    }
}
