/* The BBC micro:bit. The MPS2 AN385 and AN386 have more of both at the same addresses. */
MEMORY {
  FLASH : ORIGIN = 0x00000000, LENGTH = 256K
  RAM   : ORIGIN = 0x20000000, LENGTH = 16K
}
