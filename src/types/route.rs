//! Which lane a shuffle reads.

/// The size of the segments that a shuffle cuts the wave into, or of a [tile](crate::tile): a power of two.
///
/// Each segment of consecutive lanes shuffles as if it were a wave of its own. A width above the
/// wave's size means the whole wave.
///
/// ```
/// use gpuintrin::Width;
///
/// assert_eq!(Width::new(16), Some(Width::of::<16>()));
/// assert_eq!(Width::new(12), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Width(u32);

impl Width {
    /// The whole wave, whatever its size.
    pub const WAVE: Self = Self(64);

    /// A constant width. Anything but a power of two up to 64 does not compile:
    ///
    /// ```compile_fail,E0080
    /// let width = gpuintrin::Width::of::<12>();
    /// ```
    #[inline(always)]
    pub const fn of<const LANES: u32>() -> Self {
        const { Self::new(LANES).expect("a width is a power of two from 1 to 64") }
    }

    /// A width known at run time, if it is a power of two up to 64.
    #[inline(always)]
    pub const fn new(lanes: u32) -> Option<Self> {
        if lanes.is_power_of_two() && lanes <= 64 {
            Some(Self(lanes))
        } else {
            None
        }
    }

    /// A width known at run time, unchecked.
    ///
    /// # Safety
    /// `lanes` must be a power of two.
    #[inline(always)]
    pub const unsafe fn new_unchecked(lanes: u32) -> Self {
        Self(lanes)
    }

    /// The lanes in a segment of a wave of `num_lanes`.
    #[inline(always)]
    pub(crate) fn within(self, num_lanes: u32) -> u32 {
        self.0.min(num_lanes)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pattern {
    Index,
    Up,
    Down,
    Xor,
    RotateUp,
    RotateDown,
}

/// A shuffle's arguments, less the value.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Route {
    pub(crate) pattern: Pattern,
    /// The index or the distance.
    pub(crate) n: u32,
    /// A power of two, at most the wave's size.
    pub(crate) width: u32,
}

impl Route {
    #[inline(always)]
    pub(crate) fn new(pattern: Pattern, n: u32, width: Width, num_lanes: u32) -> Self {
        let width = width.within(num_lanes);
        Self { pattern, n, width }
    }

    /// The lane that `lane` reads.
    #[inline(always)]
    pub(crate) fn source(self, lane: u32) -> u32 {
        let Self { pattern, n, width } = self;
        let last = width.wrapping_sub(1);
        let wrapped = |position: u32| lane & !last | position & last;
        match pattern {
            Pattern::Index => wrapped(n),
            Pattern::RotateUp => wrapped(lane.wrapping_sub(n)),
            Pattern::RotateDown => wrapped(lane.wrapping_add(n)),
            _ if !self.stays_in_segment(lane) => lane,
            Pattern::Up => lane.wrapping_sub(n),
            Pattern::Down => lane.wrapping_add(n),
            Pattern::Xor => lane ^ n,
        }
    }

    /// Whether `lane` has a source. One that has none keeps its own value.
    #[inline(always)]
    pub(crate) fn stays_in_segment(self, lane: u32) -> bool {
        let last = self.width.wrapping_sub(1);
        match self.pattern {
            Pattern::Up => self.n <= lane & last,
            Pattern::Down => self.n <= !lane & last,
            Pattern::Xor => self.n <= last,
            Pattern::Index | Pattern::RotateUp | Pattern::RotateDown => true,
        }
    }
}
