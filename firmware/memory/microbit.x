/* The BBC micro:bit, with more RAM so that 4,096 complex words fit. The MPS2 AN385 and AN386 have the same addresses. */
MEMORY {
  FLASH : ORIGIN = 0x00000000, LENGTH = 256K
  RAM   : ORIGIN = 0x20000000, LENGTH = 64K
}
