//! The steps of `kernel!`.

/// Takes `launch_bounds`, `stack_size` and `instances` out of the attributes, and then writes the function.
#[doc(hidden)]
#[macro_export]
macro_rules! __kernel {
    // Takes six lines of docs at a time, so that long docs do not reach the recursion limit.
    (
        [[doc = $a:tt] [doc = $b:tt] [doc = $c:tt] [doc = $d:tt] [doc = $e:tt] [doc = $f:tt] $($rest:tt)*]
        [$($kept:tt)*] $($function:tt)*
    ) => {
        $crate::__kernel!(
            [$($rest)*]
            [$($kept)* #[doc = $a] #[doc = $b] #[doc = $c] #[doc = $d] #[doc = $e] #[doc = $f]]
            $($function)*
        );
    };
    (
        [[launch_bounds($size:expr $(, min_blocks = $min_blocks:expr)? $(,)?)] $($rest:tt)*]
        $kept:tt [] $($function:tt)*
    ) => {
        $crate::__kernel!(
            [$($rest)*] $kept
            [$crate::__private::BlockSize($size).bounds()$(.with_min_blocks($min_blocks))?]
            $($function)*
        );
    };
    ([[launch_bounds $($wrong:tt)*] $($rest:tt)*] $($function:tt)*) => {
        ::core::compile_error!(
            "write one `#[launch_bounds(256)]`, `#[launch_bounds([16, 16])]` or \
             `#[launch_bounds(256, min_blocks = 2)]`"
        );
    };
    ([[stack_size($bytes:expr)] $($rest:tt)*] $kept:tt $bounds:tt [] $($function:tt)*) => {
        $crate::__kernel!([$($rest)*] $kept $bounds [$bytes] $($function)*);
    };
    ([[stack_size $($wrong:tt)*] $($rest:tt)*] $($function:tt)*) => {
        ::core::compile_error!("write one `#[stack_size(16 << 10)]`, in bytes for each thread");
    };
    (
        [[instances($($symbol:ident = <$($argument:tt),+>),+ $(,)?)] $($rest:tt)*]
        $kept:tt $bounds:tt $stack:tt [] $($function:tt)*
    ) => {
        $crate::__kernel!([$($rest)*] $kept $bounds $stack [$($symbol [$($argument)+])+] $($function)*);
    };
    ([[instances $($wrong:tt)*] $($rest:tt)*] $($function:tt)*) => {
        ::core::compile_error!(
            "write one `#[instances(sum_f32 = <f32, 4>, sum_u32 = <u32, 8>)]`; give a type of several words an alias"
        );
    };
    ([$attribute:tt $($rest:tt)*] [$($kept:tt)*] $($function:tt)*) => {
        $crate::__kernel!([$($rest)*] [$($kept)* #$attribute] $($function)*);
    };
    (
        [] [$($kept:tt)*] [$($bounds:expr)?] $stack:tt $instances:tt [$visibility:vis] [$($word:ident)+]
        [$($generics:tt)*] $names:tt ($($parameters:tt)*) [$($where:tt)*] $body:block
    ) => {
        $($kept)*
        #[inline]
        $visibility $($word)+ $($generics)* ($($parameters)*) $($where)* {
            $(const { $bounds }.check_on_cpu();)?
            $body
        }

        $crate::__instances!($instances $names [[$($word)+] [$($bounds)?] $stack ($($parameters)*)]);
    };
}

/// Splits off a generic kernel, and finds the names of its generic parameters.
#[doc(hidden)]
#[macro_export]
macro_rules! __generic_kernel {
    // Long steps keep many kernels within the recursion limit.
    (@body $head:tt [$($seen:tt)*] {$($body:tt)*} $($rest:tt)*) => {
        $crate::__generic_kernel!(@parameter [$head {$($body)*}] [<] [] $($seen)*);
        $crate::kernel!($($rest)*);
    };
    (@body $head:tt [$($seen:tt)*] $a:tt {$($body:tt)*} $($rest:tt)*) => {
        $crate::__generic_kernel!(@body $head [$($seen)* $a] {$($body)*} $($rest)*);
    };
    (@body $head:tt [$($seen:tt)*] $a:tt $b:tt {$($body:tt)*} $($rest:tt)*) => {
        $crate::__generic_kernel!(@body $head [$($seen)* $a $b] {$($body)*} $($rest)*);
    };
    (@body $head:tt [$($seen:tt)*] $a:tt $b:tt $c:tt $($rest:tt)*) => {
        $crate::__generic_kernel!(@body $head [$($seen)* $a $b $c] $($rest)*);
    };

    (@parameter $function:tt [$($seen:tt)*] [$($names:tt)*] const $name:ident: $type:ident $($rest:tt)*) => {
        $crate::__generic_kernel!(
            @bounds $function [$($seen)* const $name: $type] [$($names)* [$name: $type]] [] $($rest)*
        );
    };
    (@parameter $function:tt [$($seen:tt)*] [$($names:tt)*] $name:ident $($rest:tt)*) => {
        $crate::__generic_kernel!(@bounds $function [$($seen)* $name] [$($names)* [$name]] [] $($rest)*);
    };
    (@parameter $function:tt $seen:tt $names:tt > $($rest:tt)*) => {
        $crate::__generic_kernel!(@bounds $function $seen $names [] > $($rest)*);
    };

    // The last brackets have a `<` for each that is open within the bounds.
    (
        @bounds [[$attributes:tt $visibility:tt $words:tt] $body:tt] [$($seen:tt)*] $names:tt []
        > $parameters:tt $(where $($where:tt)*)?
    ) => {
        $crate::__kernel!(
            $attributes [] [] [] [] $visibility $words [$($seen)* >] $names $parameters [$(where $($where)*)?] $body
        );
    };
    (@bounds $function:tt [$($seen:tt)*] $names:tt [] , $($rest:tt)*) => {
        $crate::__generic_kernel!(@parameter $function [$($seen)* ,] $names $($rest)*);
    };
    (@bounds $function:tt $seen:tt $names:tt $open:tt >> $($rest:tt)*) => {
        $crate::__generic_kernel!(@bounds $function $seen $names $open > > $($rest)*);
    };
    (@bounds $function:tt [$($seen:tt)*] $names:tt [$($open:tt)*] < $($rest:tt)*) => {
        $crate::__generic_kernel!(@bounds $function [$($seen)* <] $names [< $($open)*] $($rest)*);
    };
    (@bounds $function:tt [$($seen:tt)*] $names:tt [< $($open:tt)*] > $($rest:tt)*) => {
        $crate::__generic_kernel!(@bounds $function [$($seen)* >] $names [$($open)*] $($rest)*);
    };
    (@bounds $function:tt [$($seen:tt)*] $names:tt $open:tt $token:tt $($rest:tt)*) => {
        $crate::__generic_kernel!(@bounds $function [$($seen)* $token] $names $open $($rest)*);
    };
    ($($other:tt)*) => {
        ::core::compile_error!("a kernel's generic parameters are types and constants, and it has no result");
    };
}

/// Writes an entry point for each instance, in a scope where each generic parameter names its argument.
#[doc(hidden)]
#[macro_export]
macro_rules! __instances {
    ([] [] [[$(unsafe)? fn $name:ident] $($rest:tt)*]) => {
        $crate::__instances!(@bind $name [] [] [] [[fn $name] $($rest)*]);
    };
    ([$($symbol:ident $arguments:tt)+] $names:tt $function:tt) => {$(
        const _: () = {
            $crate::__instances!(@bind $symbol $arguments $names [] $function);
        };
    )+};
    ([] $($generic:tt)*) => {
        ::core::compile_error!("list a generic kernel's instances, as in `#[instances(sum_f32 = <f32>)]`");
    };
    (@bind $symbol:tt [$type:tt $($arguments:tt)*] [[$name:ident] $($names:tt)*] [$($bound:tt)*] $function:tt) => {
        type $name = $type;
        $crate::__instances!(@bind $symbol [$($arguments)*] [$($names)*] [$($bound)* $name] $function);
    };
    (
        @bind $symbol:tt [$value:tt $($arguments:tt)*] [[$name:ident: $type:ty] $($names:tt)*] [$($bound:tt)*]
        $function:tt
    ) => {
        const $name: $type = $value;
        $crate::__instances!(@bind $symbol [$($arguments)*] [$($names)*] [$($bound)* $name] $function);
    };
    (
        @bind $symbol:ident [] [] [$($bound:ident)*]
        [[$(unsafe)? fn $name:ident] [$($bounds:expr)?] [$($stack:expr)?] ($($parameters:tt)*)]
    ) => {
        $crate::__entry_point!(
            [$symbol; $name::<$($bound),*>; [$($bounds,)? $crate::__private::Bounds::NONE][0]$(.with_stack_size($stack))?]
            [] $($parameters)*
        );
    };
    (@bind $symbol:ident $($unmatched:tt)*) => {
        ::core::compile_error!(::core::concat!(
            "`", ::core::stringify!($symbol), "` needs one argument for each of the kernel's generic parameters"
        ));
    };
}

/// Writes the entry point. It recurses over the parameters, because only a new expansion makes fresh names for each.
#[doc(hidden)]
#[macro_export]
#[cfg_attr(gpu, allow_internal_unstable(abi_gpu_kernel))]
macro_rules! __entry_point {
    ($name:tt $done:tt mut $($rest:tt)*) => {
        $crate::__entry_point!($name $done $($rest)*);
    };
    ($name:tt [$($done:tt)*] $parameter:tt: $type:ty $(, $($rest:tt)*)?) => {
        $crate::__entry_point!($name [$($done)* (first, second, $type)] $($($rest)*)?);
    };
    ([$name:ident; $function:expr; $bounds:expr] [$(($first:ident, $second:ident, $type:ty))*]) => {
        const _: () = {
            const __BOUNDS: $crate::__private::Bounds = $bounds;
            const __SIGNATURE: u64 = __BOUNDS.signature(
                ::core::concat!(::core::module_path!(), "::", ::core::stringify!($name)),
                &[$(<$type as $crate::__private::FromParameters>::LAYOUT),*],
            );
            let _ = __SIGNATURE;

            $crate::__register!($name, $function, __SIGNATURE, __BOUNDS);

            $crate::__on_gpu! {
                #[unsafe(export_name = ::core::stringify!($name))]
                #[allow(improper_ctypes_definitions, improper_gpu_kernel_arg, unused_unsafe)]
                unsafe extern "gpu-kernel" fn __entry_point($(
                    $first: <$type as $crate::__private::FromParameters>::First,
                    $second: <$type as $crate::__private::FromParameters>::Second,
                )*) {
                    $crate::__private::describe_kernel(
                        __SIGNATURE,
                        const { __BOUNDS.size[0] },
                        const { __BOUNDS.size[1] },
                        const { __BOUNDS.size[2] },
                        const { __BOUNDS.min_blocks },
                        const { __BOUNDS.stack_size },
                    );
                    // SAFETY: the host must keep to the bounds, to `Argument`'s rules and to the kernel's contract.
                    unsafe {
                        __BOUNDS.assume();
                        $function($(
                            <$type as $crate::__private::FromParameters>::from_parameters($first, $second)
                        ),*)
                    }
                }
            }
        };
    };
}

#[cfg(not(all(cpu, feature = "registry")))]
#[doc(hidden)]
#[macro_export]
macro_rules! __register {
    ($($anything:tt)*) => {};
}
