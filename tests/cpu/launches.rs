use std::any::type_name;
use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::hint::black_box;

use gpuintrin::bytemuck::NoUninit;
use gpuintrin::cpu::{ErrorKind, Launch};
use gpuintrin::op::Add;
use gpuintrin::{Buffer, Dim3, LaneMask, Number, block, grid, memory, shared, thread, wave};

use crate::per_thread;

#[test]
fn every_thread_of_a_three_dimensional_grid_runs_once() {
    let mut visits = vec![0_u32; 6 * 15 * 28];
    let buffer = Buffer::new(&mut visits);
    let kernel = || {
        assert_eq!(grid::num_blocks(), Dim3::new(2, 3, 4));
        assert_eq!(grid::num_threads(), Dim3::new(3, 5, 7));
        assert_eq!(grid::num_waves(), 4);
        assert_eq!(
            grid::wave_id() * 32 + grid::lane_id(),
            grid::flat_thread_id()
        );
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
        Launch::new(1, 8)
            .run(|| _ = black_box([!0_u64; 512]))
            .unwrap();
        black_box(&own).iter().sum::<u32>().into()
    });
    assert_eq!(nested, [0, 64]);
}

#[test]
fn a_launch_past_a_limit_is_refused_before_any_thread_runs() {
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
    ] {
        let error = launch.run(|| panic!("a thread ran")).unwrap_err();
        assert_eq!((error.kind(), error.place()), (ErrorKind::Refused, None));
        assert!(error.to_string().contains(reason), "{error}");
    }
    Launch::new(1, [4, 4, 64]).run(|| {}).unwrap();
}

#[test]
fn too_much_shared_memory_is_refused() {
    let kernel = || {
        shared![u32; 8192].write(0, 1);
        shared![u32; 8192].write(0, 1);
    };
    let error = Launch::new(1, 1).run(kernel).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Refused);
    assert!(
        error
            .to_string()
            .contains("49152 bytes of shared memory, not 65536")
    );
    Launch::new(1, 1).wave_size(64).run(kernel).unwrap();
}

#[test]
fn the_shared_memory_of_block_collectives_counts_too() {
    // SAFETY: there is only one thread.
    let reduce = || assert_eq!(unsafe { block::reduce(1, Add) }, 1);
    let most = || shared![u8; 49152 - 512].write(0, 1);
    let one_more = || shared![u8; 1].write(0, 1);
    let run = |steps: &[&dyn Fn()]| Launch::new(2, 1).run(|| steps.iter().for_each(|step| step()));
    run(&[&most, &reduce, &reduce]).unwrap();
    run(&[&most, &one_more]).unwrap();
    for outcome in [
        run(&[&most, &one_more, &reduce]),
        run(&[&reduce, &most, &one_more]),
    ] {
        let error = outcome.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Refused);
        assert!(error.to_string().contains("not 49168, of which"), "{error}");
    }
}

#[test]
fn batches_and_own_operators_take_2048_bytes_once() {
    // SAFETY: every thread makes every call.
    let [batch, reduce_with, scan_with, scan]: [fn(); 4] = unsafe {
        [
            || _ = block::batch([1, 2], Add),
            || _ = block::reduce_with(1, i32::min),
            || _ = block::scan_with(1, i32::min),
            || _ = block::exclusive_sum_items([1, 2]),
        ]
    };
    let most: fn() = || shared![u8; 49152 - 2048].write(0, 1);
    let one_more: fn() = || shared![u8; 1].write(0, 1);
    let run = |steps: &[fn()]| Launch::new(2, 33).run(|| steps.iter().for_each(|step| step()));
    run(&[most, batch, reduce_with, scan_with, batch]).unwrap();
    run(&[most, one_more, scan]).unwrap();
    for (steps, bytes) in [
        ([most, one_more, batch], 49168),
        ([reduce_with, most, one_more], 49168),
        ([one_more, scan_with, most], 49168),
        ([most, batch, scan], 49152 + 512),
    ] {
        let error = run(&steps).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Refused);
        let total = format!("not {bytes}, of which");
        assert!(error.to_string().contains(&total), "{error}");
    }
}

#[test]
fn shared_memory_belongs_to_one_block_of_one_launch() {
    let kernel = |owner: u32| {
        let (cell, other) = (shared![u32; 1], shared![u32; 1]);
        if grid::thread_id().x == 0 {
            assert_eq!(
                cell.read(0),
                0x5A5A_5A5A,
                "an earlier block's value is left"
            );
            cell.write(0, owner);
            other.write(0, 0);
        }
        // SAFETY: every thread gets here.
        unsafe { block::sync() };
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
fn pointers_are_told_apart() {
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
    Launch::new(2, 64)
        .run(|| panic!("ends the launch"))
        .unwrap_err();
    assert_eq!((grid::num_lanes(), grid::num_threads().x), (1, 1));
    assert_eq!(wave::running::reduce(7, Add).value, 7);
    // SAFETY: this is the only thread.
    assert_eq!(unsafe { block::reduce(7, Add) }, 7);
}

#[test]
fn a_kernel_can_make_a_launch_of_its_own() {
    let ids = per_thread(3, 64, || {
        per_thread(5, 32, || grid::lane_id().into())[4] + u64::from(grid::lane_id())
    });
    assert_eq!(ids, [4, 5, 6]);
}

#[test]
fn exit_ends_one_thread_without_its_destructors() {
    struct Counted<'a>(&'a Cell<u32>);
    impl Drop for Counted<'_> {
        fn drop(&mut self) {
            self.0.set(self.0.get() + 1);
        }
    }
    let drops = Cell::new(0);
    let kernel = || {
        let _counted = Counted(&drops);
        // SAFETY: nothing needs the destructor, and lanes that have exited take no part.
        unsafe {
            if grid::lane_id() >= 3 {
                thread::exit();
            }
            assert_eq!(wave::reduce(LaneMask::ALL, 1, Add), 3);
        }
    };
    Launch::new(2, 32).run(kernel).unwrap();
    assert_eq!(drops.get(), 6);
}

#[test]
#[expect(clippy::if_same_then_else, reason = "the lines tell the calls apart")]
fn running_lanes_split_at_a_branch_and_meet_after_it() {
    let seen = RefCell::new(Vec::new());
    let note = |lanes: LaneMask| {
        if wave::is_first_lane(lanes) {
            seen.borrow_mut().push(lanes.bits());
        }
    };
    let kernel = || {
        if grid::lane_id() % 2 == 1 {
            note(LaneMask::running());
        } else if grid::lane_id() < 4 {
            note(LaneMask::running());
        }
        note(LaneMask::running());
        for _ in 0..grid::lane_id() / 3 {
            note(LaneMask::running());
        }
        note(LaneMask::running());
    };
    Launch::new(1, 8).run(kernel).unwrap();
    assert_eq!(seen.into_inner(), [0xAA, 0x05, 0xFF, 0xF8, 0xC0, 0xFF]);
}

#[test]
fn one_generic_line_with_two_types_is_two_calls() {
    fn sum<T: Number>(value: T) -> T {
        wave::running::reduce(value, Add).value
    }
    let sums = per_thread(5, 32, || match grid::lane_id() % 2 {
        0 => sum(1_u64),
        _ => sum(10.0_f32) as u64,
    });
    assert_eq!(sums, [3, 20, 3, 20, 3]);
}

#[test]
fn two_types_with_one_name_are_two_calls() {
    fn lanes<T: NoUninit>(value: T) -> (u64, &'static str) {
        (
            wave::running::broadcast(value).lanes.bits(),
            type_name::<T>(),
        )
    }
    macro_rules! with_a_new_type {
        () => {{
            #[derive(Clone, Copy)]
            #[repr(transparent)]
            struct Twin(u32);
            // SAFETY: it is only an integer.
            unsafe impl NoUninit for Twin {}
            lanes(Twin(1))
        }};
    }
    let names = RefCell::new(HashSet::new());
    let masks = per_thread(4, 32, || {
        let (mask, name) = match grid::lane_id() % 2 {
            0 => with_a_new_type!(),
            _ => with_a_new_type!(),
        };
        names.borrow_mut().insert(name);
        mask
    });
    assert_eq!(names.into_inner().len(), 1);
    assert_eq!(masks, [0b0101, 0b1010, 0b0101, 0b1010]);
}
