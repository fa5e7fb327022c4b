//! The microcontrollers: how to compile for each, and what emulates it.

use std::fmt;
use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;
use xshell::Shell;

use crate::needs::Missing;
use crate::sysroot;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Board {
    /// Cortex-M0
    M0,
    /// Cortex-M3
    M3,
    /// Cortex-M4
    M4,
    /// Armv8-M Baseline, run on a Cortex-M33
    M23,
    /// Cortex-M33
    M33,
    /// RV32I
    Rv32i,
    /// RV32IMC
    Rv32imc,
    /// RV32IMC with Zbb and Zbkb
    Rv32zbb,
    /// ATmega1280
    Avr,
    /// MSP430
    Msp430,
}

/// Boards that share a runtime and an emulator.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    CortexM,
    RiscV,
    Avr,
    Msp430,
}

impl Board {
    pub fn family(self) -> Family {
        match self {
            Self::M0 | Self::M3 | Self::M4 | Self::M23 | Self::M33 => Family::CortexM,
            Self::Rv32i | Self::Rv32imc | Self::Rv32zbb => Family::RiscV,
            Self::Avr => Family::Avr,
            Self::Msp430 => Family::Msp430,
        }
    }

    pub fn target(self) -> &'static str {
        match self {
            Self::M0 => "thumbv6m-none-eabi",
            Self::M3 => "thumbv7m-none-eabi",
            Self::M4 => "thumbv7em-none-eabihf",
            Self::M23 => "thumbv8m.base-none-eabi",
            Self::M33 => "thumbv8m.main-none-eabi",
            Self::Rv32i => "riscv32i-unknown-none-elf",
            Self::Rv32imc | Self::Rv32zbb => "riscv32imc-unknown-none-elf",
            Self::Avr => "avr-none",
            Self::Msp430 => "msp430-none-elf",
        }
    }

    /// Whether the target's `asm!` needs a nightly compiler. The others are built as users of stable Rust build.
    pub fn is_unstable(self) -> bool {
        matches!(self, Self::Avr | Self::Msp430)
    }

    pub fn rustflags(self) -> &'static [&'static str] {
        match self {
            Self::Rv32zbb => &["-Ctarget-feature=+zbb,+zbkb"],
            Self::Avr => &["-Ctarget-cpu=atmega1280", "-Cpanic=abort"],
            // Debian has no GCC for the MSP430.
            Self::Msp430 => &[
                "-Clinker=rust-lld",
                "-Clinker-flavor=ld",
                "-Zpre-link-args=-flavor gnu --gc-sections --image-base=0",
            ],
            _ => &[],
        }
    }

    /// Holds `core`, built as rustup would ship it: without the board's optional instructions.
    pub fn sysroot(self, sh: &Shell) -> Result<PathBuf> {
        sysroot::with_core(sh, self.target(), self.core_rustflags())
    }

    fn core_rustflags(self) -> &'static [&'static str] {
        if self == Self::Avr { self.rustflags() } else { &[] }
    }

    /// The emulator and its arguments. A RISC-V lacks the extensions that its build must not use.
    pub fn emulator(self) -> (&'static str, &'static str) {
        let arguments = match self {
            Self::M0 => "-M microbit -global nrf51-soc.sram-size=65536",
            Self::M3 => "-M mps2-an385",
            Self::M4 => "-M mps2-an386",
            Self::M23 | Self::M33 => "-M mps2-an505",
            Self::Rv32i => "-M virt -bios none -cpu rv32,m=false,zbb=false",
            Self::Rv32imc => "-M virt -bios none -cpu rv32,zbb=false",
            Self::Rv32zbb => "-M virt -bios none -cpu rv32,zbb=true,zbkb=true",
            Self::Avr => "-M mega",
            Self::Msp430 => "sim",
        };
        let program = match self.family() {
            Family::CortexM => "qemu-system-arm",
            Family::RiscV => "qemu-system-riscv32",
            Family::Avr => "qemu-system-avr",
            Family::Msp430 => "mspdebug",
        };
        (program, arguments)
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.to_possible_value().ok_or(fmt::Error)?.get_name())
    }
}

/// The first of each run of boards that have the same `key`.
pub fn one_per<K: PartialEq>(boards: &[Board], key: fn(Board) -> K) -> Vec<Board> {
    boards.chunk_by(|&a, &b| key(a) == key(b)).map(|run| run[0]).collect()
}

/// Adds the boards' emulators and linkers, and `core` for each.
pub fn needs(sh: &Shell, missing: &mut Missing, boards: &[Board]) -> Result<()> {
    for board in boards {
        let package = match board.family() {
            Family::CortexM => "qemu-system-arm",
            Family::RiscV | Family::Avr => "qemu-system-misc",
            Family::Msp430 => "mspdebug",
        };
        missing.program(board.emulator().0, &[package]);
        if *board == Board::Avr {
            missing.program("avr-gcc", &["gcc-avr", "avr-libc"]);
        }
        sysroot::needs(sh, missing, board.target(), board.core_rustflags())?;
    }
    Ok(())
}
