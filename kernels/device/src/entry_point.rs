//! Declares an entry point and holds it to its contract.

/// Declares an entry point, with the same name and parameters under both compilers.
///
/// It compiles only if the module in scope as `contract` has a kernel of that name with those arguments. A
/// kernel takes its argument struct whole, or, with `as`, takes the struct's fields one by one.
#[macro_export]
macro_rules! kernel {
    ($(#[$doc:meta])* fn $name:ident($parameter:ident: $arguments:ty) $body:block) => {
        const _: () = assert!($crate::abi::Kernel::<$arguments>::has_parameters(contract::$name, &[0]));
        $crate::kernel!(@declare $(#[$doc])* $name($parameter: $arguments) $body);
    };
    ($(#[$doc:meta])* fn $name:ident($($parameter:ident: $kind:ty),+) as $arguments:ty $body:block) => {
        const _: fn($($kind),+) -> $arguments = {
            type Fields = $arguments;
            let offsets = [$(core::mem::offset_of!(Fields, $parameter)),+];
            assert!($crate::abi::Kernel::<Fields>::has_parameters(contract::$name, &offsets));
            |$($parameter),+| Fields { $($parameter),+ }
        };
        $crate::kernel!(@declare $(#[$doc])* $name($($parameter: $kind),+) $body);
    };
    (@declare $(#[$doc:meta])* $name:ident($($parameter:ident: $kind:ty),+) $body:block) => {
        $(#[$doc])*
        #[cfg(feature = "rust-cuda")]
        #[cuda_std::kernel]
        pub unsafe fn $name($($parameter: $kind),+) $body

        $(#[$doc])*
        #[cfg(all(not(feature = "rust-cuda"), target_arch = "nvptx64"))]
        #[unsafe(no_mangle)]
        pub unsafe extern "ptx-kernel" fn $name($($parameter: $kind),+) $body

        $(#[$doc])*
        #[cfg(all(not(feature = "rust-cuda"), not(target_arch = "nvptx64")))]
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name($($parameter: $kind),+) $body
    };
}
