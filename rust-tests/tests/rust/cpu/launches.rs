//! The limits of a launch, its stacks, and its shared memory.

use std::hint::black_box;
use std::rc::Rc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::{Duration, Instant};

use gpuintrin::cpu::{ErrorKind::Refused, Launch};
use gpuintrin::op::Add;
use gpuintrin::{Buffer, Dim3, LaneMask, block, grid, memory, shared, thread, wave};

use super::{assert_fails, per_thread};

/// The most shared memory that a block in waves of 32 may have.
const MOST_SHARED: usize = 227 << 10;

#[test]
fn every_thread_of_a_three_dimensional_grid_runs_once() {
    let mut visits = vec![0_u32; 6 * 15 * 28];
    let buffer = Buffer::new(&mut visits);
    let kernel = || {
        assert_eq!(grid::num_blocks(), Dim3::new(2, 3, 4));
        assert_eq!(grid::num_threads(), Dim3::new(3, 5, 7));
        assert_eq!(grid::num_waves(), 4);
        let id = grid::flat_thread_id();
        assert_eq!((grid::wave_id(), grid::lane_id()), (id / 32, id % 32));
        let index = grid::global_id().index_in([6, 15, 28]);
        buffer.write(index, buffer.read(index) + 1);
    };
    Launch::new([2, 3, 4], [3, 5, 7]).run(kernel).unwrap();
    assert_eq!(visits, [1; 6 * 15 * 28]);
}

#[test]
fn a_launch_gets_no_stacks_that_are_too_small_or_in_use() {
    Launch::new(1, 8).run(|| ()).unwrap();
    let large = || {
        let frame = [black_box(1_u8); 1 << 20];
        assert_eq!(black_box(&frame)[grid::lane_id() as usize], 1);
    };
    Launch::new(1, 8).stack_size(4 << 20).run(large).unwrap();

    let nested = per_thread(2, 32, || {
        let own = black_box([grid::lane_id(); 64]);
        let overwrite = || _ = black_box([!0_u64; 512]);
        Launch::new(1, 8).run(overwrite).unwrap();
        black_box(&own).iter().sum::<u32>().into()
    });
    assert_eq!(nested, [0, 64]);
}

#[test]
fn a_launch_past_a_limit_is_refused_before_any_thread_runs() {
    let too_large_to_check = Launch::new([65_536, 64], 1024).check_races();
    for (launch, reason) in [
        (Launch::new(1, 1025), "1 to 1024 threads along x, not 1025"),
        (Launch::new(1, [33, 32]), "at most 1024 threads, not 1056"),
        (Launch::new(1, [1, 1, 65]), "1 to 64 threads along z"),
        (Launch::new(1, [u32::MAX; 3]), "threads along x"),
        (Launch::new(1, 0), "threads along x, not 0"),
        (Launch::new([1, 0], 1), "blocks along y, not 0"),
        (Launch::new([1, 1, 65_536], 1), "1 to 65535 blocks along z"),
        (Launch::new(1 << 31, 1), "blocks along x"),
        (Launch::new(1 << 22, 1024), "fewer than 2^32 threads"),
        (Launch::new(1, 1).wave_size(16), "32 or 64 lanes, not 16"),
        (too_large_to_check, "fewer than 2^32 threads"),
    ] {
        let error = assert_fails(launch.run(|| panic!("a thread ran")), Refused, reason);
        assert_eq!(error.place(), None);
    }
    Launch::new(1, [4, 4, 64]).run(|| {}).unwrap();
}

#[test]
fn a_block_has_as_much_shared_memory_as_any_gpu_offers() {
    for (wave_size, limit) in [(32, MOST_SHARED), (64, 160 << 10)] {
        let launch = Launch::new(1, 1).wave_size(wave_size).dynamic_shared(limit);
        let fill = || gpuintrin::dynamic_shared::<u8>().write(limit - 1, 1);
        launch.run(fill).unwrap();
        let reason = format!("{limit} bytes of shared memory, not {}", limit + 16);
        assert_fails(launch.run(|| shared![u8; 1].write(0, 1)), Refused, &reason);
    }
}

#[test]
fn many_host_threads_launch_large_blocks_at_once() {
    const HOSTS: u32 = 40;
    let (started, first_start) = (AtomicU32::new(0), Instant::now());
    let kernel = || {
        if grid::thread_id().x == 0 {
            started.fetch_add(1, Relaxed);
            // Hold this launch's stacks until all launches have started, or for a second if some must wait for stacks.
            while started.load(Relaxed) < HOSTS && first_start.elapsed().as_secs() < 1 {
                std::thread::sleep(Duration::from_millis(10));
            }
            Launch::new(1, 32).run(|| ()).unwrap();
        }
    };
    std::thread::scope(|scope| {
        for _ in 0..HOSTS {
            scope.spawn(|| Launch::new(1, 1024).run(kernel).unwrap());
        }
    });
    assert_eq!(started.into_inner(), HOSTS);
}

#[test]
fn block_functions_count_512_or_2048_bytes_of_shared_memory_once() {
    let [reduce, batch, reduce_with, scan_with, scan]: [fn(); 5] = [
        || assert_eq!(block::reduce(1, Add), grid::num_threads().x),
        || _ = block::batch([1, 2], Add),
        || _ = block::reduce_with(1, i32::min),
        || _ = block::scan_with(1, i32::min),
        || _ = block::exclusive_sum_items([1, 2]),
    ];
    let leave_512: fn() = || shared![u8; MOST_SHARED - 512].write(0, 1);
    let leave_2048: fn() = || shared![u8; MOST_SHARED - 2048].write(0, 1);
    let one_more: fn() = || shared![u8; 1].write(0, 1);
    for threads in [1, 33] {
        let run = |steps: &[fn()]| Launch::new(2, threads).run(|| steps.iter().for_each(|it| it()));
        run(&[leave_512, reduce, reduce]).unwrap();
        run(&[leave_512, one_more]).unwrap();
        run(&[leave_2048, batch, reduce_with, scan_with, batch]).unwrap();
        run(&[leave_2048, one_more, scan]).unwrap();
        for (steps, excess) in [
            ([leave_512, one_more, reduce], 16),
            ([reduce, leave_512, one_more], 16),
            ([leave_2048, one_more, batch], 16),
            ([reduce_with, leave_2048, one_more], 16),
            ([one_more, scan_with, leave_2048], 16),
            ([leave_2048, batch, scan], 512),
        ] {
            let total = format!("not {}, of which", MOST_SHARED + excess);
            assert_fails(run(&steps), Refused, &total);
        }
    }
}

#[test]
fn shared_memory_belongs_to_one_block_of_one_launch() {
    let kernel = |owner: u32| {
        let (cell, other) = (shared![u32; 1], shared![u32; 1]);
        if grid::thread_id().x == 0 {
            assert_eq!(cell.read(0), 0x5A5A_5A5A, "the array is not poisoned");
            cell.write(0, owner);
            other.write(0, 0);
        }
        block::sync();
        std::thread::yield_now();
        assert_eq!(cell.read(0), owner);
    };
    std::thread::scope(|scope| {
        for owner in 1..4 {
            scope.spawn(move || Launch::new(20, 40).run(|| kernel(owner)).unwrap());
        }
    });
}

#[test]
fn is_shared_and_is_private_tell_pointers_apart() {
    static GLOBAL: u32 = 0;
    let kinds = |pointer: *const u32| (memory::is_shared(pointer), memory::is_private(pointer));
    let kernel = || {
        let local = grid::lane_id();
        assert_eq!(kinds(&local), (false, true));
        assert_eq!(kinds(shared![u32; 2].as_ptr()), (true, false));
        assert_eq!(kinds(&GLOBAL), (false, false));
    };
    Launch::new(1, 2).run(kernel).unwrap();
}

#[test]
fn a_buffer_checks_its_bounds() {
    let mut cells = [[0_u16; 3]; 4];
    let middle = Buffer::new(&mut cells).slice(1..3).unwrap();
    assert!(middle.try_write(1_u64, [1, 2, 3]));
    assert!(!middle.try_write(2_u32, [9; 3]) && !middle.try_write(-1, [9; 3]));
    assert_eq!(middle.try_read(Some(1_usize)), Some([1, 2, 3]));
    assert_eq!(middle.try_read(None::<u32>), None);
    assert!(middle.slice(2..2).is_some_and(Buffer::is_empty));
    assert!(middle.slice(1..3).is_none() && middle.slice(middle.len()..1).is_none());
    assert_eq!(cells, [[0; 3], [0; 3], [1, 2, 3], [0; 3]]);
    let corner = Dim3::new(u32::MAX - 1, u32::MAX - 1, u32::MAX - 1);
    assert_eq!(corner.index_in([u32::MAX; 3]), None);
}

#[test]
fn outside_a_launch_there_is_one_lane_even_after_a_failed_one() {
    assert!(Launch::new(2, 64).run(|| panic!("a failure")).is_err());
    assert_eq!((grid::num_lanes(), grid::num_threads().x), (1, 1));
    assert_eq!(wave::running::reduce(7, Add).value, 7);
    assert_eq!(block::reduce(7, Add), 7);
}

#[test]
fn a_kernel_can_make_a_launch_of_its_own() {
    let last_id = || per_thread(5, 32, || grid::lane_id().into())[4];
    let ids = per_thread(3, 64, || last_id() + u64::from(grid::lane_id()));
    assert_eq!(ids, [4, 5, 6]);
}

#[test]
fn exit_ends_one_thread_without_its_destructors() {
    let handles = Rc::new(());
    let kernel = || {
        let _leaked_by_exit = handles.clone();
        // SAFETY: nothing needs the destructor, and lanes that have exited take no part.
        unsafe {
            if grid::lane_id() >= 3 {
                thread::exit();
            }
            assert_eq!(wave::reduce(LaneMask::ALL, 1, Add), 3);
        }
    };
    Launch::new(2, 32).run(kernel).unwrap();
    assert_eq!(Rc::strong_count(&handles), 1 + 2 * (32 - 3));
}
