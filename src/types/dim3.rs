//! Positions and sizes in a launch.

use core::fmt;

/// A position or a size in three dimensions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct Dim3<T = u32> {
    /// The dimension that varies fastest.
    pub x: T,
    /// The second dimension.
    pub y: T,
    /// The dimension that varies slowest.
    pub z: T,
}

impl<T> Dim3<T> {
    /// The three components, in order.
    #[inline(always)]
    pub const fn new(x: T, y: T, z: T) -> Self {
        Self { x, y, z }
    }
}

impl<T: Into<u64>> Dim3<T> {
    /// This position's index in a flat array of `size`, or `None` if it lies outside along any
    /// dimension. A [`Buffer`](crate::Buffer) takes the result as it is.
    ///
    /// ```
    /// use gpuintrin::Dim3;
    ///
    /// assert_eq!(Dim3::new(2_u32, 1, 0).index_in([4, 3]), Some(6));
    /// assert_eq!(Dim3::new(4_u32, 1, 0).index_in([4, 3]), None);
    /// ```
    #[inline(always)]
    pub fn index_in(self, size: impl Into<Dim3>) -> Option<usize> {
        let [x, y, z] = [self.x.into(), self.y.into(), self.z.into()];
        let size: Dim3 = size.into();
        let [width, height, depth] = [size.x.into(), size.y.into(), size.z.into()];
        if x >= width || y >= height || z >= depth {
            return None;
        }
        let index = (z * height + y).checked_mul(width)?.checked_add(x)?;
        index.try_into().ok()
    }
}

/// A size of one dimension: the others are 1.
impl From<u32> for Dim3 {
    #[inline(always)]
    fn from(x: u32) -> Self {
        Self::new(x, 1, 1)
    }
}

/// A size of two dimensions: z is 1.
impl From<[u32; 2]> for Dim3 {
    #[inline(always)]
    fn from([x, y]: [u32; 2]) -> Self {
        Self::new(x, y, 1)
    }
}

impl<T> From<[T; 3]> for Dim3<T> {
    #[inline(always)]
    fn from([x, y, z]: [T; 3]) -> Self {
        Self::new(x, y, z)
    }
}

impl<T> From<Dim3<T>> for [T; 3] {
    #[inline(always)]
    fn from(Dim3 { x, y, z }: Dim3<T>) -> Self {
        [x, y, z]
    }
}

impl<T: fmt::Display> fmt::Display for Dim3<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "({}, {}, {})", self.x, self.y, self.z)
    }
}
