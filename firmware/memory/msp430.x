/* mspdebug's simulator: peripherals below 0x200, and then RAM, which it loads from the image. */
MEMORY {
  STACK : ORIGIN = 0x0200, LENGTH = 0x0e00
  IMAGE : ORIGIN = 0x1000, LENGTH = 0xefe0
  RESET : ORIGIN = 0xfffe, LENGTH = 2
}

ENTRY(reset);
stack_top = ORIGIN(STACK) + LENGTH(STACK);

SECTIONS {
  .text   : { *(.text .text.*) } > IMAGE
  .rodata : { *(.rodata .rodata.*) } > IMAGE
  .data   : { *(.data .data.*) } > IMAGE
  .bss    : { bss_start = .; *(.bss .bss.*) bss_end = .; } > IMAGE
  .reset  : { KEEP(*(.reset)) } > RESET
}
