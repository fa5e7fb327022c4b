//! CRC-32 as in Ethernet and zip. The standard gives its polynomial with the highest power first, but the bits
//! travel lowest first, so the code needs it reversed. `bitrev::soft` does that at compile time.

#![no_std]
#![no_main]

const POLYNOMIAL: u32 = 0x04c1_1db7;
const REFLECTED: u32 = bitrev::soft::brev_u32(POLYNOMIAL);

fn crc32(message: &[u8]) -> u32 {
    let shift = |crc: u32, _| (crc >> 1) ^ if crc & 1 == 1 { REFLECTED } else { 0 };
    !message.iter().fold(u32::MAX, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), shift))
}

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    let message = core::hint::black_box("123456789");
    defmt::println!("CRC-32 of {=str} is {=u32:#010x}", message, crc32(message.as_bytes()));
    bitrev_firmware::finish()
}
