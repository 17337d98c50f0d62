//! Launches whose arguments the compiler checks.

use std::any::{Any, type_name};
use std::slice;

use bytemuck::Pod;
use gpuintrin::__private::{FromParameters, registry};
use gpuintrin::cpu::{ErrorKind, Launch};
use gpuintrin::{Buffer, Dim3};

use crate::buffer::{Allocation, DeviceBuffer};
use crate::error::{Error, Result};
use crate::stream::{OnGpu, Stream};

/// `launch!(device, shape, kernel(arguments))` queues a [`gpuintrin::kernel!`] on a [`Device`](crate::Device)
/// or a [`Stream`](crate::Stream), and gives a [`Result`](crate::Result). `shape` is a [`Launch`](crate::Launch).
///
/// | The kernel takes | Pass |
/// |---|---|
/// | A number, a [`ByValue`](gpuintrin::ByValue) struct or a pointer | The same |
/// | `&[T]`, `*const T` | `&buffer`, of a [`DeviceBuffer<T>`](crate::DeviceBuffer) |
/// | `Buffer<T>`, `*mut T` | `&mut buffer` |
///
/// An `unsafe` kernel needs an `unsafe` block around the launch. A wrong argument does not compile:
///
/// ```compile_fail,E0277
/// use gpuintrin_host::{Device, Launch, launch};
///
/// gpuintrin::kernel! {
///     fn fill(values: gpuintrin::Buffer<f32>) {}
/// }
///
/// let device = Device::cpu();
/// let mut values = device.zeros::<f64>(64)?;
/// launch!(device, Launch::new(1, 64), fill(&mut values))?;
/// # Ok::<(), gpuintrin_host::Error>(())
/// ```
#[macro_export]
macro_rules! launch {
    ($stream:expr, $shape:expr, $($kernel:ident)::+ ($($argument:expr),* $(,)?) $(,)?) => {
        $crate::__launch!([$stream, $shape, $($kernel)::+] [] $($argument,)*)
    };
}

/// Takes one argument at a time, since only a new expansion can make a new name.
#[doc(hidden)]
#[macro_export]
macro_rules! __launch {
    ($call:tt [$($done:tt)*] $argument:expr, $($rest:tt)*) => {
        $crate::__launch!($call [$($done)* (passed, $argument)] $($rest)*)
    };
    ([$stream:expr, $shape:expr, $($kernel:tt)+] [$(($name:ident, $argument:expr))*]) => {
        match ($shape, $($crate::Pass::pass($argument),)*) {
            (shape, $($name,)*) => {
                // This call is what checks the types.
                let on_cpu = || $($kernel)+($($name.on_cpu()),*);
                let (stream, kernel) = (::core::convert::AsRef::as_ref(&$stream), &$($kernel)+);
                // SAFETY: the closure above has checked that these arguments match the kernel's parameters.
                #[allow(unused_unsafe)]
                let outcome = unsafe {
                    $crate::__private::launch(stream, shape, kernel, &[$($name.raw()),*], &on_cpu)
                };
                outcome
            }
        }
    };
}

/// What [`launch!`] takes for a kernel's parameter of type `P`.
#[diagnostic::on_unimplemented(
    message = "the kernel takes `{P}` here, and `{Self}` cannot stand for that",
    label = "wrong argument",
    note = "pass a number or a struct as it is, `&DeviceBuffer<T>` for `&[T]`, and `&mut DeviceBuffer<T>` for `Buffer<T>`"
)]
pub trait Pass<'a, P> {
    #[doc(hidden)]
    fn pass(self) -> Passed<'a, P>;
}

/// An argument. On a GPU a buffer has no `value`, since the host cannot refer to its memory.
pub struct Passed<'a, P> {
    value: Option<P>,
    buffer: Option<Memory<'a>>,
}

#[derive(Clone, Copy)]
struct Memory<'a> {
    allocation: Option<&'a Allocation>,
    writes: bool,
    /// `None` if the parameter is a raw pointer.
    len: Option<usize>,
}

/// An argument without its type.
pub struct Raw<'a>(Form<'a>);

enum Form<'a> {
    Value(&'a [u8]),
    Buffer(&'a Memory<'a>),
}

impl<P: Copy> Passed<'_, P> {
    /// The argument as the kernel's Rust function takes it.
    pub fn on_cpu(&self) -> P {
        self.value.expect("the launch has checked the device")
    }

    /// The argument as a driver takes it.
    pub fn raw(&self) -> Raw<'_> {
        Raw(match (&self.buffer, &self.value) {
            (Some(memory), _) => Form::Buffer(memory),
            // SAFETY: it is a number, a pointer or `Pod`, so it has no padding.
            (None, Some(value)) => Form::Value(unsafe {
                slice::from_raw_parts((&raw const *value).cast(), size_of::<P>())
            }),
            (None, None) => unreachable!("an argument is a value or a buffer"),
        })
    }
}

#[diagnostic::do_not_recommend]
impl<P: FromParameters<Second = ()>> Pass<'_, P> for P {
    fn pass(self) -> Passed<'static, P> {
        let (value, buffer) = (Some(self), None);
        Passed { value, buffer }
    }
}

macro_rules! buffers {
    ($($parameter:ty: [$($mutable:tt)?] $writes:literal, $has_len:literal, $from_vec:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<'a, T: Pod> Pass<'a, $parameter> for &'a $($mutable)? DeviceBuffer<T> {
            fn pass(self) -> Passed<'a, $parameter> {
                let len = $has_len.then_some(self.len());
                let allocation = self.on_gpu.as_ref();
                Passed {
                    value: allocation.is_none().then_some($from_vec(&$($mutable)? self.on_cpu)),
                    buffer: Some(Memory { allocation, writes: $writes, len }),
                }
            }
        }
    )*};
}
buffers! {
    &'a [T]: [] false, true, Vec::as_slice;
    *const T: [] false, false, Vec::as_ptr;
    Buffer<'a, T>: [mut] true, true, Buffer::new;
    *mut T: [mut] true, false, Vec::as_mut_ptr;
}

/// # Safety
/// `arguments` are of the types of `F`'s parameters, and `on_cpu` calls it with them.
#[track_caller]
pub unsafe fn launch<F: Any>(
    stream: &Stream,
    launch: Launch,
    _: &F,
    arguments: &[Raw],
    on_cpu: &dyn Fn(),
) -> Result<()> {
    const NO_KERNEL: &str = "it is not declared in `gpuintrin::kernel!`";
    let kernel =
        registry::find::<F>().ok_or_else(|| Error::refused(type_name::<F>(), NO_KERNEL))?;
    let refuse = |reason| Error::refused(kernel.name(), reason);
    let (_, block, _) = launch.__shape().map_err(refuse)?;
    let bounds = Dim3::from(kernel.block_size);
    if bounds.x != 0 && bounds != block {
        let reason = format!("its launch bounds are {bounds} threads in a block, not {block}");
        return Err(refuse(reason));
    }

    let (mut parameters, mut allocations) = (Vec::<&[u8]>::new(), Vec::new());
    for (Raw(argument), number) in arguments.iter().zip(1..) {
        match (argument, &stream.0) {
            (Form::Value(bytes), _) => parameters.push(bytes),
            (Form::Buffer(memory), None) if memory.allocation.is_none() => {}
            (Form::Buffer(memory), Some(gpu))
                if let Some(allocation) = memory.allocation
                    && allocation.queue.driver.is_same_gpu(&gpu.queue.driver) =>
            {
                parameters.push(bytemuck::bytes_of(&allocation.address));
                parameters.extend(memory.len.as_ref().map(bytemuck::bytes_of));
                allocations.push((allocation, memory.writes));
            }
            _ => return Err(refuse(format!("argument {number} is on another device"))),
        }
    }

    let Some(OnGpu { queue, kernels }) = &stream.0 else {
        let outcome = launch.__in_place_of_a_gpu(kernel.stack_size).run(on_cpu);
        return outcome.map_err(|error| match (error.kind(), error.place()) {
            (ErrorKind::Refused, None) => refuse(error.__into_reason()),
            _ => Error::Failed {
                kernels: vec![kernel.name().into()],
                cause: error.to_string(),
            },
        });
    };
    let function = kernels.function(&queue.driver, kernel)?;
    (allocations.into_iter())
        .try_for_each(|(allocation, writes)| allocation.acquire(queue, writes))?;
    // A struct without fields is not a parameter of the compiled kernel.
    parameters.retain(|bytes| !bytes.is_empty());
    // SAFETY: the code has this kernel's signature, and each buffer now waits for the launch.
    unsafe { function.launch(stream, launch, &parameters) }
}
