//! The race detector, and the seeds that shuffle the order of threads.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};

use gpuintrin::cpu::{Error, ErrorKind, ErrorKind::*, Launch};
use gpuintrin::grid::{block_id, flat_thread_id as id, global_id, lane_id, num_blocks};
use gpuintrin::memory::Scope;
use gpuintrin::op::{Add, Min};
use gpuintrin::{Buffer, LaneMask, Width, block, shared, thread, wave};

use super::{ALL, assert_fails};

/// Runs `kernel` on a buffer of 2,048 zeros with races checked, in both wave sizes and with several seeds.
fn outcomes(blocks: u32, threads: u32, kernel: impl Fn(Buffer<u32>)) -> [Result<(), Error>; 4] {
    [(32, 0), (64, 1), (32, 2), (64, 3)].map(|(lanes, seed)| {
        let mut words = [0; 2048];
        let words = Buffer::new(&mut words);
        let launch = Launch::new(blocks, threads).wave_size(lanes).seed(seed);
        launch.check_races().run(|| kernel(words))
    })
}

#[track_caller]
fn assert_clean(blocks: u32, threads: u32, kernel: impl Fn(Buffer<u32>)) {
    _ = outcomes(blocks, threads, kernel).map(Result::unwrap);
}

#[track_caller]
fn assert_finds(kind: ErrorKind, blocks: u32, threads: u32, kernel: impl Fn(Buffer<u32>)) {
    for outcome in outcomes(blocks, threads, kernel) {
        assert_fails(outcome, kind, "");
    }
}

#[test]
fn a_race_names_both_lines_and_threads_and_only_when_asked() {
    let mut words = [0];
    let (word, line) = (Buffer::new(&mut words), line!());
    let kernel = || match global_id().x {
        35 => word.write(0, 1),
        70 => _ = word.read(0),
        _ => {}
    };
    Launch::new(2, 64).run(kernel).unwrap();
    let error = Launch::new(2, 64).check_races().run(kernel).unwrap_err();
    let (file, write, read) = (file!(), line + 2, line + 3);
    let expected = format!(
        "{file}:{read}: block (1, 0, 0), thread (6, 0, 0), lane 6 of wave 0: \
         data race: reads global memory, in no order with the thread below\n\
         {file}:{write}: block (0, 0, 0), thread (35, 0, 0), lane 3 of wave 1: writes it"
    );
    assert_eq!(error.to_string(), expected);
}

#[test]
fn a_counter_races_unless_it_is_atomic() {
    assert_finds(Race, 4, 256, |words| words.write(0, words.read(0) + 1));
    assert_clean(4, 256, |words| _ = words.atomic(0).fetch_add(1, Relaxed));
}

#[test]
fn an_atomics_scope_must_include_every_thread_that_uses_it() {
    let count = |scope| move |words: Buffer<u32>| _ = words.scoped(0, scope).fetch_add(1, Relaxed);
    assert_clean(1, 256, count(Scope::Block));
    assert_finds(Race, 2, 64, count(Scope::Block));
    assert_clean(2, 64, count(Scope::Device));
}

#[test]
fn a_scoped_flag_orders_only_from_a_release_to_an_acquire() {
    let pass = |words: Buffer<u32>, raise, look| {
        let flag = words.scoped(0, Scope::Device);
        if id() == 0 {
            words.write(1, 7);
            flag.store(1, raise);
        } else if id() == 100 {
            while flag.load(look) == 0 {}
            assert_eq!(words.read(1), 7);
        }
    };
    assert_clean(1, 128, |words| pass(words, Release, Acquire));
    assert_finds(Race, 1, 128, |words| pass(words, Relaxed, Acquire));
    assert_finds(Race, 1, 128, |words| pass(words, Release, Relaxed));
}

#[test]
fn dynamic_shared_memory_is_checked_like_static() {
    let launch = Launch::new(2, 2).dynamic_shared(8).check_races();
    let words = gpuintrin::dynamic_shared::<u32>;
    launch.run(|| words().write(id(), 1)).unwrap();
    let kind = |kernel: &dyn Fn()| launch.run(kernel).unwrap_err().kind();
    assert_eq!(kind(&|| words().write(0, id())), Race);
    assert_eq!(kind(&|| _ = words().read(id())), Unwritten);
    assert_eq!(kind(&|| shared![u8; 227 << 10].write(id(), 0)), Refused);
    assert!(words().is_empty());
}

#[test]
fn reading_the_previous_blocks_result_is_a_race() {
    assert_finds(Race, 4, 32, |words| {
        let before = words.try_read(global_id().x.checked_sub(32));
        words.write(global_id().x, before.unwrap_or(0) + 1);
        block::sync();
    });
}

#[test]
fn each_call_orders_only_the_memory_that_its_docs_say() {
    let (nothing, all) = ([false; 4], [true; 4]);
    let (shared_only, wave_only) = ([false, false, true, true], [true, false, true, false]);
    fn own_four_lanes() -> LaneMask {
        LaneMask::from_bits(0xF << (lane_id() & !3))
    }
    // Whether each call orders global memory within a wave and between waves, then the same for shared memory.
    let calls: [([bool; 4], fn()); 8] = [
        (nothing, || {}),
        (all, || block::sync()),
        (all, || _ = block::sync_any(true)),
        (shared_only, || block::sync_shared()),
        (wave_only, || wave::sync(ALL)),
        (nothing, || wave::sync(own_four_lanes())),
        (nothing, || _ = wave::shuffle(ALL, 1, 0, Width::WAVE)),
        (nothing, || _ = block::scan(1, Add)),
    ];
    for (number, (orders, call)) in calls.into_iter().enumerate() {
        for (case, is_ordered) in orders.into_iter().enumerate() {
            let kernel = |global: Buffer<u32>| {
                let words = if case < 2 { global } else { shared![u32; 128] };
                words.write(id(), 1);
                call();
                words.write(id() ^ [4, 64][case % 2], 2);
            };
            for outcome in outcomes(1, 128, kernel) {
                let is_right = outcome.is_ok() == is_ordered;
                assert!(is_right, "call {number}, case {case}: {outcome:?}");
            }
        }
    }
}

#[test]
fn a_write_must_come_after_every_read() {
    for unordered in [1, 17, 31] {
        assert_finds(Race, 1, 32, |words| {
            words.read(0);
            if id() != unordered {
                wave::sync(LaneMask::from_bits(!(1 << unordered)));
            }
            if id() == 0 {
                words.write(0, 1);
            }
        });
    }
}

#[test]
fn reading_another_threads_write_without_a_barrier_is_a_race() {
    assert_finds(Race, 1, 64, |words| {
        if id() == 0 {
            words.write(0, 7);
        }
        words.read(0);
    });
}

#[test]
fn the_read_that_a_release_leaves_out_is_remembered() {
    // In the first block all threads read, and all but one are ordered before its release.
    for unordered in [1, 17, 31, 32] {
        let mut words = [0_u32; 2];
        let words = Buffer::new(&mut words);
        let outcome = Launch::new(2, 32).check_races().run(|| {
            let flag = words.scoped(1, Scope::Device);
            if block_id().x == 0 && words.read(0) == 0 && id() != unordered {
                wave::sync(LaneMask::from_bits(!(1 << unordered)));
                if id() == 0 {
                    flag.store(1, Release);
                }
            } else if global_id().x == 32 && flag.load(Acquire) == 1 {
                words.write(0, 1);
            }
        });
        assert_eq!(outcome.is_ok(), unordered == 32, "{outcome:?}");
    }
}

#[test]
fn a_read_is_remembered_beside_that_of_a_block_that_has_released() {
    // Each thread has a byte. The last block acquires only from the first.
    for second_block_reads in [true, false] {
        let (mut bytes, mut flag) = ([0_u8; 64], [0_u32]);
        let (bytes, flag) = (Buffer::new(&mut bytes), Buffer::new(&mut flag));
        let outcome = Launch::new(3, 64).check_races().run(|| {
            let flag = flag.scoped(0, Scope::Device);
            match block_id().x {
                0 => _ = (bytes.read(id()), flag.fetch_add(1, Release)),
                1 if second_block_reads => _ = bytes.read(id()),
                2 if id() == 0 && flag.load(Acquire) == 64 => bytes.write(42, 1),
                _ => {}
            }
        });
        match second_block_reads {
            true => _ = assert_fails(outcome, Race, "block (1, 0, 0), thread (42, 0, 0)"),
            false => outcome.unwrap(),
        }
    }
}

#[test]
fn neighbouring_bytes_do_not_race_but_one_element_does() {
    let (mut bytes, mut triples) = ([0_u8; 64], [[0_u16; 3]; 64]);
    let (bytes, triples) = (Buffer::new(&mut bytes), Buffer::new(&mut triples));
    let launch = Launch::new(1, 64).check_races();
    let own = || {
        bytes.write(id(), 1);
        triples.write(id(), [1; 3]);
    };
    launch.run(own).unwrap();
    let overlapping = || triples.write(id().min(62), [1; 3]);
    let error = launch.run(overlapping).unwrap_err();
    assert_eq!(error.place().unwrap().thread.x, 63);
}

#[test]
fn reading_unwritten_shared_memory_is_reported() {
    let least = |writers: u32, blocks_that_write: u32| {
        let values = shared![u32; 64];
        if id() < writers && block_id().x < blocks_that_write {
            values.write(id(), 0x5A5A_5A5A);
        }
        block::sync();
        block::reduce(values.read(63 - id()), Min);
    };
    assert_clean(2, 64, |_| least(64, 2));
    assert_finds(Unwritten, 2, 64, |_| least(63, 2));
    assert_finds(Unwritten, 2, 64, |_| least(64, 1));
    assert_clean(2, 1, |_| {
        let values = shared![u32; 2];
        unsafe { values.as_ptr().write(1) };
        values.atomic(1).store(1, Relaxed);
        assert_eq!(values.read(0), values.read(1));
    });
}

#[test]
fn an_atomic_races_with_a_plain_access() {
    assert_finds(Race, 1, 64, |words| {
        words.atomic(0).fetch_add(1, Relaxed);
        if id() == 0 {
            words.read(0);
        }
        // Update again later, since a read that follows all other updates would be ordered by the reader's own.
        thread::suspend();
        words.atomic(0).fetch_add(1, Relaxed);
    });
    assert_finds(Race, 1, 64, |words| {
        if id() == 0 {
            words.write(0, 0);
        }
        words.atomic(0).fetch_add(1, Relaxed);
    });
    let only_read = |words: Buffer<u32>| _ = words.atomic(0).load(Relaxed) + words.read(0);
    assert_clean(2, 64, only_read);
}

#[test]
fn an_atomic_update_does_not_order_the_writes_that_follow_it() {
    assert_finds(Race, 2, 2, |words| {
        words.atomic(0).fetch_add(1, AcqRel);
        words.write(1, 1);
    });
}

#[test]
fn a_lock_orders_accesses_however_long_it_is_held() {
    assert_clean(3, 8, |words| {
        let lock = words.atomic(0);
        while lock.swap(1, Acquire) == 1 {
            thread::suspend();
        }
        thread::suspend();
        (2..9).for_each(|bin| _ = words.atomic(bin).fetch_add(1, Relaxed));
        words.write(1, words.read(1) + 1);
        lock.store(0, Release);
    });
}

#[test]
fn the_last_block_reads_what_the_others_have_released() {
    let kernel = |words: Buffer<u32>, has_barrier: bool| {
        words.write(1 + global_id().x, 1);
        if has_barrier {
            block::sync();
        }
        let is_last = id() == 0 && words.atomic(0).fetch_add(1, AcqRel) == num_blocks().x - 1;
        if block::sync_any(is_last) {
            (0..20).for_each(|block| _ = words.read(1 + 100 * block + id()));
        }
    };
    assert_clean(20, 100, |words| kernel(words, true));
    assert_finds(Race, 20, 100, |words| kernel(words, false));
}

#[test]
fn freeing_an_atomics_memory_does_not_crash_the_detector() {
    assert_clean(1, 1, |words| {
        let mut own = vec![0_u32; 64 << 20];
        Buffer::new(&mut own).atomic(0).store(1, Relaxed);
        drop(own);
        words.write(0, 1);
    });
}

#[test]
fn a_helper_in_both_arms_of_a_branch_is_reported_if_races_are_checked() {
    let helpers: [fn(); 2] = [|| block::sync(), || _ = wave::any(ALL, true)];
    for helper in helpers {
        #[expect(clippy::if_same_then_else)]
        let kernel = || if id() < 9 { helper() } else { helper() };
        Launch::new(1, 64).run(kernel).unwrap();
        assert_clean(1, 64, |_| (0..3).for_each(|_| helper()));
        // An optimiser may merge the calls.
        if cfg!(debug_assertions) {
            assert_finds(Unreached, 1, 64, |_| kernel());
        }
    }
}

#[test]
fn a_seed_shuffles_blocks_waves_and_lanes_in_the_same_way_each_time() {
    let order = |seed| {
        let order = RefCell::new(Vec::new());
        let note = || order.borrow_mut().push(global_id().x);
        Launch::new(5, 128).seed(seed).run(note).unwrap();
        order.into_inner()
    };
    assert!(order(0).into_iter().eq(0..640));
    assert_eq!(order(7), order(7));
    let orders = Vec::from_iter((1..=40).map(order));
    for order in &orders {
        assert!(order.len() == 640 && BTreeSet::from_iter(order).into_iter().copied().eq(0..640));
    }
    let firsts = |part: fn(u64) -> u64| BTreeSet::from_iter(orders.iter().map(|it| part(it[0])));
    let (blocks, waves) = (firsts(|id| id / 128), firsts(|id| id / 32 % 4));
    assert!(blocks.len() == 5 && waves.len() == 4 && firsts(|id| id % 32).len() > 16);

    let launch = Launch::new(1, 2).seed(7);
    let error = launch.run(|| assert_eq!(id(), 0)).unwrap_err();
    assert!(error.to_string().ends_with("seed 7"), "{error}");
}
