//! Panics and broken contracts, in the interpreter and on the CPU. `typed-launches` has them on a real GPU.

use amdgpu_interpreter::{CodeObject, Error, Fault, Memory};
use anyhow::{Context, Result, ensure};
use gpuintrin::bytemuck::{cast_slice, pod_read_unaligned};
use gpuintrin::{Buffer, cpu};
use gpuintrin_harness::{Launch, Target, objdump};
use gpuintrin_rust_tests::{Kernels::Floats, built};
use gpuintrin_targets::PANICS;
use gpuintrin_test_kernels::floats::broken::{FUNCTIONS, IN_BOUNDS, THREADS, WAYS, broken};
use gpuintrin_test_kernels::floats::reports::{MESSAGES, panics};
use object::{Object, ObjectSection, ObjectSymbol};

use crate::{GFX90A, GFX1100, GFX1201};

fn cases() -> impl Iterator<Item = (u32, u32)> {
    (0..FUNCTIONS).flat_map(|function| (0..WAYS).map(move |way| (function, way)))
}

#[test]
fn the_cpu_launch_reports_a_broken_contract() {
    for (function, way) in cases() {
        let mut cells = [0; IN_BOUNDS];
        let cells = Buffer::new(&mut cells);
        let outcome = cpu::Launch::new(1, THREADS).run(|| broken(function, way, 3, cells));
        // Lanes that have exited, and other waves, have no part in a mask's contract.
        let is_allowed = matches!((function, way), (6..=9, 2) | (9, 0 | 1));
        assert_eq!(
            outcome.is_ok(),
            is_allowed,
            "function {function}, way {way}: {outcome:?}"
        );
    }
}

#[test]
#[ignore = "make test-full runs it"]
fn on_amdgpu_a_broken_contract_makes_no_bad_access() -> Result<()> {
    for target in [GFX90A, GFX1100, Target::new("gfx1100", 64), GFX1201] {
        let code = CodeObject::load(&built(Floats, target)?.path, objdump()?)?;
        for (function, way) in cases() {
            let mut memory = Memory::new();
            let cells = memory.alloc(&[0; 4 * IN_BOUNDS]);
            let arguments = [
                u64::from(function) | u64::from(way) << 32,
                3,
                cells,
                1 << 20,
            ];
            match code.kernel("broken")?.run(
                Launch::linear(1, THREADS),
                cast_slice(&arguments),
                &mut memory,
            ) {
                Ok(_)
                | Err(Error::Fault {
                    fault: Fault::Trap | Fault::Deadlock | Fault::StepLimit(_),
                    ..
                }) => {}
                Err(error) => {
                    return Err(error)
                        .context(format!("function {function}, way {way} on {target}"));
                }
            }
        }
    }
    Ok(())
}

/// This test plays the host: it writes the record's address into the code object.
#[test]
#[ignore = "make test-full runs it"]
fn on_amdgpu_a_panic_fills_the_record() -> Result<()> {
    for target in [GFX90A, GFX1100, GFX1201] {
        let mut bytes = std::fs::read(&built(Floats, target)?.path)?;
        let elf = object::File::parse(&*bytes)?;
        let symbol = elf
            .dynamic_symbols()
            .find(|it| it.name() == Ok(PANICS))
            .context("no variable")?;
        let section = elf.section_by_index(symbol.section_index().context("no section")?)?;
        let start = (section.file_range().context("no bytes")?.0 + symbol.address()
            - section.address()) as usize;
        let texts = String::from_utf8(bytes[start + 8..start + symbol.size() as usize].into())?;
        let texts = Vec::from_iter([""].into_iter().chain(texts.split('\0')));

        let mut memory = Memory::new();
        let (record, out) = (memory.alloc(&[0; 16]), memory.alloc(&[0; 4]));
        bytes[start..start + 8].copy_from_slice(&record.to_le_bytes());
        let file = tempfile::NamedTempFile::new()?;
        std::fs::write(&file, bytes)?;
        let code = CodeObject::load(file.path(), objdump()?)?;
        for (kind, message) in (0..).zip(MESSAGES) {
            let (grid, block) = ([4, 2, 3], [10, 3, 2]);
            let on_cpu = cpu::Launch::new(grid, block).run(|| panics(kind, Buffer::new(&mut [0])));
            let place = on_cpu
                .err()
                .and_then(|it| it.place().cloned())
                .context("no panic")?;
            let arguments = [kind.into(), out, 1];
            let outcome = code.kernel("panics")?.run(
                Launch::blocks(grid, block),
                cast_slice(&arguments),
                &mut memory,
            );
            ensure!(
                matches!(
                    outcome,
                    Err(Error::Fault {
                        fault: Fault::Trap,
                        ..
                    })
                ),
                "{outcome:?}"
            );
            let [site, ids @ ..] = pod_read_unaligned::<[u32; 4]>(memory.bytes(record));
            assert_eq!(ids, [3, 1 | 2 << 16, 9 | 2 << 10 | 1 << 20]);
            assert_eq!(texts[site as usize >> 16], message);
            let (found, line) = (
                texts[site as usize & 0xFFFF],
                format!("{}:{}:", place.file, place.line),
            );
            assert!(
                found.starts_with(&line),
                "{found} is not {line} on {target}"
            );
        }
    }
    Ok(())
}
