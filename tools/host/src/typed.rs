//! Launches whose arguments the compiler checks.

use std::any::{Any, type_name};
use std::slice;

use bytemuck::Pod;
use gpuintrin::__private::{FromParameters, registry};
use gpuintrin::cpu::{ErrorKind, Launch};
use gpuintrin::{Buffer, Dim3};

use crate::buffer::DeviceBuffer;
use crate::error::{Error, Result};
use crate::memory::{Access, Kind, on_host};
use crate::module::is_empty;
use crate::stream::{OnGpu, Stream};
use crate::view::{View, ViewMut};

/// `launch!(device, shape, kernel(arguments))` queues a [`gpuintrin::kernel!`] on a [`Device`](crate::Device)
/// or a [`Stream`](crate::Stream), and gives a [`Result`](crate::Result). `shape` is a [`Launch`](crate::Launch).
/// A launch of no blocks does nothing.
///
/// | The kernel takes | Pass |
/// |---|---|
/// | A number, a [`ByValue`](gpuintrin::ByValue) struct or a pointer | The same |
/// | `&[T]`, `*const T` | `&buffer`, of a [`DeviceBuffer<T>`](crate::DeviceBuffer), or a [`View`] |
/// | `Buffer<T>`, `*mut T` | `&mut buffer`, or a [`ViewMut`] |
///
/// A generic kernel's arguments are inferred, or given as in `sum::<f32, 256>(..)`. An `unsafe` kernel needs an `unsafe` block around the launch. A wrong argument does not compile:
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
    ($stream:expr, $shape:expr, $($kernel:ident)::+ $(::<$($generic:tt),+>)? ($($argument:expr),* $(,)?) $(,)?) => {
        $crate::__launch!([$stream, $shape, $($kernel)::+ $(::<$($generic),+>)?] [] $($argument,)*)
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
        match (&$stream, $shape, &$($kernel)+, $($crate::Pass::pass($argument),)*) {
            (stream, shape, kernel, $($name,)*) => {
                // This call is what checks the types.
                let on_cpu = || (*kernel)($($name.on_cpu()),*);
                let stream = ::core::convert::AsRef::as_ref(stream);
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
    buffer: Option<Elements<'a>>,
}

struct Elements<'a> {
    access: Access<'a>,
    address: u64,
    /// `None` if the parameter is a raw pointer.
    len: Option<usize>,
}

/// An argument without its type.
pub struct Raw<'a>(Form<'a>);

enum Form<'a> {
    Value(&'a [u8]),
    Buffer(&'a Elements<'a>),
}

impl<P: Copy> Passed<'_, P> {
    /// The argument as the kernel's Rust function takes it.
    pub fn on_cpu(&self) -> P {
        self.value.expect("the launch has checked the device")
    }

    /// The argument as a driver takes it.
    pub fn raw(&self) -> Raw<'_> {
        Raw(match (&self.buffer, &self.value) {
            (Some(elements), _) => Form::Buffer(elements),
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

impl<'a, P> Passed<'a, P> {
    /// `make` gets the first element and their number, if the host can refer to them.
    fn of<T: Pod>(
        view: View<'a, T>,
        [writes, has_len]: [bool; 2],
        make: impl FnOnce(*mut T, usize) -> P,
    ) -> Self {
        let (access, len) = (view.access(writes), view.len());
        let (address, is_on_cpu) = (access.address(), view.memory.device.queue().is_none());
        let len_parameter = has_len.then_some(len);
        Self {
            value: is_on_cpu.then(|| make(on_host(address), len)),
            buffer: Some(Elements {
                access,
                address,
                len: len_parameter,
            }),
        }
    }
}

macro_rules! buffers {
    ($writes:literal, $with_len:ty = $make:expr, $pointer:ty, $view:expr; $($argument:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<'a, T: Pod> Pass<'a, $with_len> for $argument {
            fn pass(self) -> Passed<'a, $with_len> {
                // SAFETY: the elements are borrowed in that way for `'a`.
                Passed::of($view(self), [$writes, true], |first, len| unsafe { $make(first, len) })
            }
        }

        #[diagnostic::do_not_recommend]
        impl<'a, T: Pod> Pass<'a, $pointer> for $argument {
            fn pass(self) -> Passed<'a, $pointer> {
                Passed::of($view(self), [$writes, false], |first, _| first as _)
            }
        }
    )*};
}
buffers!(false, &'a [T] = slice::from_raw_parts, *const T, View::from;
    &'a DeviceBuffer<T>, View<'a, T>, &'a View<'_, T>, &'a ViewMut<'_, T>);
buffers!(true, Buffer<'a, T> = Buffer::from_raw_parts, *mut T, |it| Into::<ViewMut<T>>::into(it).0;
    &'a mut DeviceBuffer<T>, ViewMut<'a, T>, &'a mut ViewMut<'_, T>);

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
    const NO_KERNEL: &str =
        "it is not declared in `gpuintrin::kernel!`, or is not among its `#[instances]`";
    let kernel =
        registry::find::<F>().ok_or_else(|| Error::refused(type_name::<F>(), NO_KERNEL))?;
    let refuse = |reason| Error::refused(kernel.name(), reason);
    let (grid, block, _) = launch.__shape().map_err(refuse)?;
    let bounds = Dim3::from(kernel.block_size);
    if bounds.x != 0 && bounds != block {
        let reason = format!("its launch bounds are {bounds} threads in a block, not {block}");
        return Err(refuse(reason));
    }

    let (mut parameters, mut accesses) = (Vec::<&[u8]>::new(), Vec::new());
    for (Raw(argument), number) in arguments.iter().zip(1..) {
        match argument {
            Form::Value(bytes) => parameters.push(bytes),
            Form::Buffer(Elements { access, .. }) if !access.memory.is_of(stream) => {
                return Err(refuse(format!("argument {number} is on another device")));
            }
            Form::Buffer(Elements { access, .. }) if access.memory.kind == Kind::Pinned => {
                let reason = "is in the host's memory; copy it to a `DeviceBuffer`";
                return Err(refuse(format!("argument {number} {reason}")));
            }
            Form::Buffer(Elements {
                access,
                address,
                len,
            }) => {
                parameters.push(bytemuck::bytes_of(address));
                parameters.extend(len.as_ref().map(bytemuck::bytes_of));
                accesses.push(access.clone());
            }
        }
    }
    if is_empty(grid) {
        return Ok(());
    }

    let Some(OnGpu { queue, kernels, .. }) = stream.on_gpu() else {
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
    // A struct without fields is not a parameter of the compiled kernel.
    parameters.retain(|bytes| !bytes.is_empty());
    // SAFETY: the code has this kernel's signature, and each buffer will wait for the launch.
    queue.submit(&accesses, || unsafe {
        function.launch(stream, launch, &parameters)
    })
}
