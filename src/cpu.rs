//! One binary that picks its instruction set when it runs.
//!
//! Hot code is generic over a `Cpu`, so it is compiled once for each. A value of such a type proves
//! that the machine has the instructions, which makes using them safe.

use once_cell::sync::Lazy;

// What needs no detecting. A module with vectors cannot even load without them, so it needs no second search.
#[cfg(not(target_feature = "simd128"))]
use self::Portable as Baseline;
#[cfg(target_feature = "simd128")]
use self::Simd128 as Baseline;

pub trait Cpu: Copy {
    /// Calls `work` from a function that is compiled for this CPU. Whatever is inlined into `work`
    /// gains the instructions too; that is why hot functions are `#[inline(always)]`.
    ///
    /// In WebAssembly the search's larger steps stay out of line instead. Browsers compile a huge function
    /// badly, and all that is inlined into one that can pause is slowed by the means to do so.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;
}

/// Only what every CPU of the build's target has.
#[derive(Clone, Copy)]
pub struct Portable;

impl Cpu for Portable {
    #[inline(never)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

macro_rules! extension {
    ($name:ident, $architecture:literal, $detected:ident, $($feature:tt)+) => {
        #[cfg(target_arch = $architecture)]
        #[derive(Clone, Copy)]
        pub struct $name(());

        #[cfg(target_arch = $architecture)]
        impl $name {
            fn detect() -> Option<Isa> {
                ($(std::arch::$detected!($feature))&&+).then_some(Isa::$name(Self(())))
            }
        }

        #[cfg(target_arch = $architecture)]
        impl Cpu for $name {
            #[inline(always)]
            fn run<R>(self, work: impl FnOnce() -> R) -> R {
                $(#[target_feature(enable = $feature)])+
                fn enter<R>(work: impl FnOnce() -> R) -> R {
                    work()
                }
                // SAFETY: `self` comes from `detect`, which found these very features.
                unsafe { enter(work) }
            }
        }
    };
}

extension!(Avx2, "x86_64", is_x86_feature_detected, "avx2" "fma" "bmi1" "bmi2" "popcnt" "lzcnt");
extension!(
    Avx512, "x86_64", is_x86_feature_detected,
    "avx512f" "avx512bw" "avx512vl" "avx512dq" "avx2" "fma" "bmi1" "bmi2" "popcnt" "lzcnt"
);
extension!(Neon, "aarch64", is_aarch64_feature_detected, "neon");

#[cfg(target_arch = "x86_64")]
impl Avx512 {
    /// The same CPU, with vectors of 256 bits. Detecting AVX-512 has found all that they need.
    #[inline(always)]
    pub fn narrowed(self) -> Avx2 {
        Avx2(())
    }
}

/// WebAssembly's vectors. A module cannot ask for them as it runs: it is built with them or without.
#[cfg(target_feature = "simd128")]
#[derive(Clone, Copy)]
pub struct Simd128;

#[cfg(target_feature = "simd128")]
impl Cpu for Simd128 {
    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        Portable.run(work)
    }
}

/// `VEZIR_ISA` names an instruction set that this machine or this build does not have.
#[derive(Debug, thiserror::Error)]
#[error("VEZIR_ISA is '{wanted}', but this machine has only: {}", Isa::available().map(Isa::name).collect::<Vec<_>>().join(", "))]
pub struct UnknownIsa {
    wanted: String,
}

/// An instruction set that this machine has.
#[derive(Clone, Copy)]
pub enum Isa {
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "aarch64")]
    Neon(Neon),
    Portable(Baseline),
}

impl Isa {
    /// The fastest comes first.
    pub fn available() -> impl Iterator<Item = Self> {
        let detected = [
            #[cfg(target_arch = "x86_64")]
            Avx512::detect(),
            #[cfg(target_arch = "x86_64")]
            Avx2::detect(),
            #[cfg(target_arch = "aarch64")]
            Neon::detect(),
            Some(Self::Portable(Baseline)),
        ];
        detected.into_iter().flatten()
    }

    /// The one that the environment variable `VEZIR_ISA` names, or the fastest if that is empty.
    pub fn requested() -> Result<Self, UnknownIsa> {
        Self::named(
            std::env::var_os("VEZIR_ISA")
                .unwrap_or_default()
                .to_string_lossy()
                .trim(),
        )
    }

    fn named(wanted: &str) -> Result<Self, UnknownIsa> {
        Self::available()
            .find(|isa| wanted.is_empty() || isa.name().eq_ignore_ascii_case(wanted))
            .ok_or_else(|| UnknownIsa {
                wanted: wanted.into(),
            })
    }

    /// The [requested](Self::requested) one. A program refuses a wrong request as it starts; a library
    /// cannot, and takes the fastest.
    pub fn chosen() -> Self {
        static CHOSEN: Lazy<Isa> = Lazy::new(|| {
            Isa::requested()
                .or_else(|_| Isa::named(""))
                .unwrap_or(Isa::Portable(Baseline))
        });
        *CHOSEN
    }

    pub fn name(self) -> &'static str {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "avx512",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => "neon",
            Self::Portable(_) if cfg!(target_feature = "simd128") => "simd128",
            Self::Portable(_) => "portable",
        }
    }
}

/// Evaluates `$body` with `$cpu` bound to the `Cpu` of an `Isa`.
#[doc(hidden)]
#[macro_export]
macro_rules! with_cpu {
    ($isa:expr, $cpu:ident => $body:expr) => {
        match $isa {
            #[cfg(target_arch = "x86_64")]
            $crate::network::Isa::Avx512($cpu) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::network::Isa::Avx2($cpu) => $body,
            #[cfg(target_arch = "aarch64")]
            $crate::network::Isa::Neon($cpu) => $body,
            $crate::network::Isa::Portable($cpu) => $body,
        }
    };
}
pub(crate) use with_cpu;

/// Starts fetching `value` into the cache.
#[inline(always)]
pub fn prefetch<T>(value: &T) {
    let address = std::ptr::from_ref(value);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE is part of x86-64, and a prefetch changes nothing that a program can see.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch changes nothing that a program can see.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{0}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    // WebAssembly has no such instruction, and a load in its place costs more than it saves.
    let _ = address;
}

#[cfg(test)]
#[test]
fn an_instruction_set_is_found_by_its_name_and_a_typo_is_refused() {
    for isa in Isa::available() {
        assert_eq!(
            Isa::named(&isa.name().to_uppercase()).map(Isa::name).ok(),
            Some(isa.name())
        );
    }
    assert_eq!(
        Isa::named("").map(Isa::name).ok(),
        Isa::available().next().map(Isa::name)
    );
    let message = Isa::named("avx").err().unwrap().to_string();
    assert!(
        message.starts_with("VEZIR_ISA is 'avx'") && message.ends_with("portable"),
        "{message}"
    );
}
