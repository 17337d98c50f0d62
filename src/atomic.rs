//! Operations that are atomic among the threads of a block, a device or the system.

use core::marker::PhantomData;
use core::sync::atomic::Ordering::{self, AcqRel, Acquire, Relaxed, Release, SeqCst};

use crate::backend::{Active, Atomics};
use crate::types::Scope;
use crate::types::atomic::{Atom, Operation};

/// An element type that [`ScopedAtomic`] supports: an integer or a float of 32 or 64 bits.
pub trait HasScopedAtomic: Atom {}

/// An element type that [`Buffer::atomic`](crate::Buffer::atomic) supports: an integer of 32 or 64 bits.
pub trait HasAtomic: HasScopedAtomic {
    /// The type in [`core::sync::atomic`].
    type Atomic;
}

macro_rules! elements {
    ($($(#[$condition:meta])? $type:ty $(: $atomic:ident)?),*) => {$(
        $(#[$condition])?
        const _: () = {
            impl HasScopedAtomic for $type {}
            $(impl HasAtomic for $type {
                type Atomic = core::sync::atomic::$atomic;
            })?
        };
    )*};
}
elements!(
    u32: AtomicU32, i32: AtomicI32, usize: AtomicUsize, isize: AtomicIsize, f32,
    #[cfg(target_pointer_width = "64")] u64: AtomicU64,
    #[cfg(target_pointer_width = "64")] i64: AtomicI64,
    #[cfg(target_pointer_width = "64")] f64
);

/// An element of a [`Buffer`](crate::Buffer), as an atomic among the threads of a [`Scope`].
/// [`Buffer::scoped`](crate::Buffer::scoped) makes one.
///
/// The methods are those of `core`'s atomics, and updates return the previous value. The narrower the scope, the less
/// an ordering costs. If threads outside each other's scope use the element at once, they may see stale values and lose
/// updates; [`check_races`](crate::cpu::Launch::check_races) finds that.
///
/// On AMD, a scope below [`System`](Scope::System) needs the GPU's ordinary memory, and not the host's or
/// managed memory.
///
/// ```
/// use core::sync::atomic::Ordering::Relaxed;
/// use gpuintrin::{Buffer, cpu::Launch, grid, memory::Scope};
///
/// let mut peaks = [0; 2];
/// let of_blocks = Buffer::new(&mut peaks);
/// Launch::new(2, 50).check_races().run(|| {
///     let own = of_blocks.scoped(grid::block_id().x, Scope::Block);
///     own.fetch_max(grid::global_id().x, Relaxed);
/// })?;
/// assert_eq!(peaks, [49, 99]);
/// # Ok::<(), gpuintrin::cpu::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct ScopedAtomic<'a, T> {
    element: *mut T,
    scope: Scope,
    borrow: PhantomData<&'a mut T>,
}

macro_rules! updates {
    ($($(#[$doc:meta])* $name:ident: $operation:expr;)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        #[track_caller]
        pub fn $name(self, value: T, ordering: Ordering) -> T {
            self.apply($operation(value), ordering, |_| ordering)
        }
    )*};
}

impl<T: HasScopedAtomic> ScopedAtomic<'_, T> {
    /// # Safety
    /// `element` is valid and aligned while the result lives, and is accessed only atomically meanwhile.
    #[inline(always)]
    pub(crate) unsafe fn new(element: *mut T, scope: Scope) -> Self {
        let borrow = PhantomData;
        Self {
            element,
            scope,
            borrow,
        }
    }

    /// Puts a relaxed atomic between the fences that its ordering needs, which is how both vendors implement orderings.
    #[inline(always)]
    #[track_caller]
    fn apply(self, operation: Operation<T>, before: Ordering, after: impl Fn(T) -> Ordering) -> T {
        match before {
            Relaxed | Acquire => {}
            SeqCst => Active::atomic_fence(SeqCst, self.scope),
            _ => Active::atomic_fence(Release, self.scope),
        }
        let old = match operation {
            Operation::Min(value) if T::IS_FLOAT => self.float_extreme(value, false),
            Operation::Max(value) if T::IS_FLOAT => self.float_extreme(value, true),
            _ => self.relaxed(operation),
        };
        if !matches!(after(old), Relaxed | Release) {
            Active::atomic_fence(Acquire, self.scope);
        }
        old
    }

    /// Works on the element as a `U`, which must have its size.
    #[inline(always)]
    #[track_caller]
    fn relaxed<U: Atom>(self, operation: Operation<U>) -> T {
        // SAFETY: all other accesses to the element are atomic too, and any bits are a valid number.
        let old = unsafe { Active::atomic(self.element.cast(), operation, self.scope) };
        T::from_word(old.to_word())
    }

    /// One integer atomic, which every GPU has. As signed integers, floats without a sign keep their order and lie
    /// above all others. As unsigned integers, negative floats have the reverse order and lie above all others.
    #[inline(always)]
    #[track_caller]
    fn float_extreme(self, value: T, is_max: bool) -> T {
        let all_ones = u64::MAX >> (64 - 8 * size_of::<T>());
        // A NaN becomes the bits that the integer minimum below never picks.
        let bits = match value.is_nan() {
            true => all_ones >> u32::from(!is_max),
            false => value.to_word(),
        };
        let (signed, unsigned) = (T::Signed::from_word(bits), T::Unsigned::from_word(bits));
        match (bits > all_ones / 2, is_max) {
            (false, false) => self.relaxed(Operation::Min(signed)),
            (false, true) => self.relaxed(Operation::Max(signed)),
            (true, false) => self.relaxed(Operation::Max(unsigned)),
            (true, true) => self.relaxed(Operation::Min(unsigned)),
        }
    }

    /// Reads the value.
    ///
    /// # Panics
    /// If `ordering` is `Release` or `AcqRel`.
    #[inline(always)]
    #[track_caller]
    pub fn load(self, ordering: Ordering) -> T {
        assert!(
            !matches!(ordering, Release | AcqRel),
            "a load cannot release"
        );
        self.apply(Operation::Load, ordering, |_| ordering)
    }

    /// Sets the value.
    ///
    /// # Panics
    /// If `ordering` is `Acquire` or `AcqRel`.
    #[inline(always)]
    #[track_caller]
    pub fn store(self, value: T, ordering: Ordering) {
        assert!(
            !matches!(ordering, Acquire | AcqRel),
            "a store cannot acquire"
        );
        self.apply(Operation::Store(value), ordering, |_| Relaxed);
    }

    /// Sets the value to `new` if it has the bits of `current`.
    ///
    /// # Errors
    /// Returns the value that it found, if that has other bits.
    ///
    /// # Panics
    /// If `failure` is `Release` or `AcqRel`.
    #[inline(always)]
    #[track_caller]
    pub fn compare_exchange(
        self,
        current: T,
        new: T,
        success: Ordering,
        failure: Ordering,
    ) -> Result<T, T> {
        assert!(
            !matches!(failure, Release | AcqRel),
            "a failure cannot release"
        );
        let is_current = |old: T| old.to_word() == current.to_word();
        let old = self.apply(
            Operation::CompareExchange {
                expected: current,
                new,
            },
            if failure == SeqCst { SeqCst } else { success },
            |old| if is_current(old) { success } else { failure },
        );
        if is_current(old) { Ok(old) } else { Err(old) }
    }

    updates! {
        /// Replaces the value.
        swap: Operation::Swap;
        /// Adds to the value. Integers wrap. A GPU may flush a denormal `f32` to zero.
        fetch_add: Operation::Add;
        /// Subtracts from the value, with the wrapping and flushing of [`fetch_add`](Self::fetch_add).
        fetch_sub: |value: T| Operation::Add(value.negated());
        /// Stores the minimum of the old value and `value`.
        ///
        /// Floats are compared by IEEE's total order, but a `value` that is NaN changes nothing. So start
        /// from infinity, and not from a NaN.
        fetch_min: Operation::Min;
        /// Stores the maximum of the old value and `value`. Floats are treated as in [`fetch_min`](Self::fetch_min).
        fetch_max: Operation::Max;
    }
}

impl<T: HasAtomic> ScopedAtomic<'_, T> {
    updates! {
        /// Stores the bitwise and of the old value and `value`.
        fetch_and: Operation::And;
        /// Stores the bitwise or of the old value and `value`.
        fetch_or: Operation::Or;
        /// Stores the bitwise exclusive or of the old value and `value`.
        fetch_xor: Operation::Xor;
    }
}
