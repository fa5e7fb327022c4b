/* The MPS2 AN505, which starts in the secure state. */
MEMORY {
  FLASH : ORIGIN = 0x10000000, LENGTH = 512K
  RAM   : ORIGIN = 0x38000000, LENGTH = 64K
}
