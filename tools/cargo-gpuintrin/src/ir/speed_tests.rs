//! The passes that only make code faster must keep what a thread does. With constant inputs the optimiser runs each
//! kernel, so that is what is left of it.

use anyhow::Result;

use super::panics::{checks::merge, defer::defer};
use super::{kernels, recompute};
use crate::pipeline::optimise;
use crate::toolchain::Llvm;

/// A module of these kernels, each with `%p` in global memory, `%s` in shared memory, and panics at sites 0 to 2.
fn module(bodies: impl IntoIterator<Item = String>) -> String {
    let panic = |site| {
        format!("panic.{site}:\n  call void @__gpuintrin_report(i32 {site})\n  unreachable\n")
    };
    let panics = String::from_iter((0..3).map(panic));
    let kernel = |(index, body)| {
        format!(
            "define ptx_kernel void @k{index}(ptr addrspace(1) %p, ptr addrspace(3) %s) {{\nstart:\n{body}\n  ret void\n{panics}}}\n"
        )
    };
    let kernels = String::from_iter(bodies.into_iter().enumerate().map(kernel));
    format!(
        "target triple = \"nvptx64-nvidia-cuda\"\n{kernels}\
         declare void @__gpuintrin_report(i32)\ndeclare void @__gpuintrin_record(i32)\n"
    )
}

/// For each kernel, the numbers that it stores, and the site of its panic.
fn outcomes(module: &str) -> Result<Vec<(Vec<i64>, Option<i64>)>> {
    let left = optimise(&Llvm::find()?, module, &kernels(module), "default<O2>", &[])?;
    let outcome = |kernel: &str| {
        let kernel = kernel.split("\n}").next().unwrap_or_default();
        let number = |text: &str| text.split([',', ')']).next()?.parse().ok();
        let numbers = |after| {
            Vec::from_iter(
                kernel
                    .split(after)
                    .skip(1)
                    .map(|it| number(it).expect(kernel)),
            )
        };
        (
            numbers("store volatile i64 "),
            numbers("_report(i32 ").pop(),
        )
    };
    Ok(left.split("\ndefine ").skip(1).map(outcome).collect())
}

#[test]
fn after_a_failed_check_a_thread_makes_no_access_and_reports_the_first() -> Result<()> {
    let step = |at: usize| {
        let (site, next) = (at / 2, at + 1);
        format!(
            "step.{at}:\n  %fits.{at} = icmp ugt i64 %length, {at}\n  br i1 %fits.{at}, label %store.{at}, label %panic.{site}
store.{at}:\n  store volatile i64 {at}, ptr addrspace(1) %p, align 4\n  br label %step.{next}\n"
        )
    };
    let steps = String::from_iter((0..6).map(step));
    let body =
        |length| format!("  %length = add i64 {length}, 0\n  br label %step.0\n{steps}step.6:");
    let deferred = defer(&merge(&module((0..=6).map(body))));
    assert!(deferred.contains("call void @__gpuintrin_guard_0("));
    let expected = |length| {
        (
            Vec::from_iter(0..length),
            (length < 6).then_some(length / 2),
        )
    };
    assert_eq!(outcomes(&deferred)?, Vec::from_iter((0..=6).map(expected)));
    Ok(())
}

#[test]
fn merged_checks_of_neighbours_fail_where_the_first_one_would() -> Result<()> {
    const VALUES: [i64; 5] = [0, 2, -1, i64::MAX, i64::MIN];
    let with_length = |length| {
        VALUES
            .into_iter()
            .flat_map(move |down| VALUES.map(|up| [length, down, up]))
    };
    let triples = [3, 6, -1].into_iter().flat_map(with_length);
    let cases = Vec::from_iter(
        triples.flat_map(|[length, down, up]| [1, 3].map(|at| [at, length, down, up])),
    );
    let body = |&[at, length, down, up]: &[i64; 4]| {
        format!(
            "  %length = add i64 {length}, 0\n  %down = add i64 {down}, 0\n  %up = add i64 {up}, 0\n  br label %round
round:
  %at = phi i64 [ {at}, %start ], [ 0, %done ]
  %below = sub i64 %at, %down
  %fits.0 = icmp ult i64 %below, %length
  br i1 %fits.0, label %second, label %panic.0
second:
  %above = add i64 %up, %at
  %fits.1 = icmp ult i64 %above, %length
  br i1 %fits.1, label %third, label %panic.1
third:
  %beside = add i64 %at, 1
  %fits.2 = icmp ult i64 %beside, %length
  br i1 %fits.2, label %done, label %panic.2
done:
  store volatile i64 1, ptr addrspace(1) %p, align 8
  br i1 false, label %round, label %end
end:"
        )
    };
    let merged = merge(&module(cases.iter().map(body)));
    assert_eq!(merged.matches("@llvm.usub.sat").count(), cases.len());
    for (&[at, length, down, up], found) in cases.iter().zip(outcomes(&merged)?) {
        let indices = [at.wrapping_sub(down), at.wrapping_add(up), at + 1];
        let site = (0..)
            .zip(indices)
            .find(|it| it.1 as u64 >= length as u64)
            .map(|it| it.0);
        let expected = (Vec::from_iter(site.is_none().then_some(1)), site);
        assert_eq!(found, expected, "{indices:?} of {length}");
    }
    Ok(())
}

#[test]
fn only_a_check_that_no_load_can_depend_on_lets_loads_go_on() {
    let spares_loads = |other_use: &str| {
        let body = format!(
            "  %slot = load i32, ptr addrspace(3) %s, align 4
  %index = zext i32 %slot to i64
  %cell = getelementptr i32, ptr addrspace(3) %s, i64 %index
  %fits = icmp ult i32 %slot, 64
  br i1 %fits, label %store, label %panic.0
store:
  store i32 1, ptr addrspace(3) %cell, align 4
  {other_use}"
        );
        defer(&module([body])).contains("i32 0, i1 true)")
    };
    assert!(spares_loads("%x = load i32, ptr addrspace(1) %p, align 4"));
    for other_use in [
        "%x = load i32, ptr addrspace(3) %cell, align 4",
        "%x = icmp ult i32 7, %slot",
        "%x = add i64 %index, 1",
        "store i32 %slot, ptr addrspace(1) %p, align 4",
    ] {
        assert!(!spares_loads(other_use), "{other_use}");
    }
}

#[test]
fn many_values_are_computed_again_after_a_barrier_and_a_few_are_kept() -> Result<()> {
    let body = |count| {
        let before = |item| {
            format!(
                "  %sum.{item} = add i64 %first, {item}\n  %item.{item} = shl i64 %sum.{item}, 1\n"
            )
        };
        let after =
            |item| format!("\n  store volatile i64 %item.{item}, ptr addrspace(1) %p, align 8");
        let (before, after) = (
            String::from_iter((0..count).map(before)),
            String::from_iter((0..count).map(after)),
        );
        format!(
            "  %first = mul i64 10, 10\n{before}  call void asm sideeffect \"barrier.sync 0;\", \"\"(){after}"
        )
    };
    let edited = recompute::after_barriers(&module([7, 8].map(body)));
    assert_eq!(edited.matches("store volatile i64 %item.").count(), 7);
    let expected = |count| (Vec::from_iter((0..count).map(|it| 2 * (100 + it))), None);
    assert_eq!(
        outcomes(&edited.replace(recompute::ZERO, "add i32 0, 0"))?,
        [7, 8].map(expected)
    );
    Ok(())
}
