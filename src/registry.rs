//! A list of the program's kernels, in which `gpuintrin-host` finds a function's name and signature. A function cannot
//! carry that data itself, and a generated item with the kernel's name could clash with a user's module.

use core::any::{Any, TypeId};

pub use inventory::submit;

/// A kernel that `kernel!` has declared.
#[expect(missing_docs, reason = "the names say it")]
pub struct Registered {
    pub function: &'static (dyn Any + Sync),
    pub name: &'static str,
    pub signature: u64,
    /// All zeros if the kernel has no `#[launch_bounds]`.
    pub block_size: [u32; 3],
    /// Zero if the kernel has no `#[stack_size]`.
    pub stack_size: u32,
}

impl Registered {
    /// The kernel's symbol in the GPU's code.
    pub fn name(&self) -> &'static str {
        self.name.trim_start_matches("r#")
    }
}

inventory::collect!(Registered);

/// Finds the kernel whose function item has the type `F`.
pub fn find<F: Any>() -> Option<&'static Registered> {
    let is_it = |kernel: &&Registered| (*kernel.function).type_id() == TypeId::of::<F>();
    inventory::iter::<Registered>().find(is_it)
}

#[doc(hidden)]
#[macro_export]
macro_rules! __register {
    ($name:ident, $function:expr, $signature:expr, $bounds:expr) => {
        $crate::__private::registry::submit! {
            $crate::__private::registry::Registered {
                function: &$function,
                name: ::core::stringify!($name),
                signature: $signature,
                block_size: $bounds.size,
                stack_size: $bounds.stack_size,
            }
        }
    };
}
