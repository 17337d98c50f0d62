//! Every kernel of the program, for `gpuintrin-host`. A function can carry no data, and a second item
//! of its name would clash with users' modules.

use core::any::{Any, TypeId};

pub use inventory::submit;

/// A kernel that `kernel!` has declared.
#[expect(missing_docs, reason = "the names say it")]
pub struct Registered {
    pub function: &'static (dyn Any + Sync),
    pub name: &'static str,
    pub signature: u64,
    /// Zeros, unless it has launch bounds.
    pub block_size: [u32; 3],
    /// Zero, unless it states one.
    pub stack_size: u32,
}

impl Registered {
    /// Its symbol on a GPU.
    pub fn name(&self) -> &'static str {
        self.name.trim_start_matches("r#")
    }
}

inventory::collect!(Registered);

/// The kernel that is the function item `F`, if that is one.
pub fn find<F: Any>() -> Option<&'static Registered> {
    let is_it = |kernel: &&Registered| (*kernel.function).type_id() == TypeId::of::<F>();
    inventory::iter::<Registered>().find(is_it)
}

#[doc(hidden)]
#[macro_export]
macro_rules! __register {
    ($name:ident, $signature:expr, $bounds:expr) => {
        $crate::__private::registry::submit! {
            $crate::__private::registry::Registered {
                function: &$name,
                name: ::core::stringify!($name),
                signature: $signature,
                block_size: $bounds.size,
                stack_size: $bounds.stack_size,
            }
        }
    };
}
