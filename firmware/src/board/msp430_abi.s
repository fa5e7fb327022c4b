; The arithmetic that LLVM expects from libgcc, as the MSP430 Embedded ABI defines it. A 32-bit value is in
; r13:r12, and a second one in r15:r14. r11 is free to use.

.macro routine name
    .section .text.__mspabi_\name, "ax"
    .global __mspabi_\name
    .type __mspabi_\name, @function
__mspabi_\name:
.endm

.macro return name
    ret
    .size __mspabi_\name, . - __mspabi_\name
.endm

routine slll
    and #31, r14
    jz 2f
1:  add r12, r12
    addc r13, r13
    dec r14
    jnz 1b
2:  return slll

routine srll
    and #31, r14
    jz 2f
1:  clrc
    rrc r13
    rrc r12
    dec r14
    jnz 1b
2:  return srll

routine mpyi
    mov r12, r14
    clr r12
1:  clrc
    rrc r13
    jnc 2f
    add r14, r12
2:  add r14, r14
    tst r13
    jnz 1b
    return mpyi

routine mpyl
    push r10
    mov r12, r10
    mov r13, r11
    clr r12
    clr r13
1:  clrc
    rrc r15
    rrc r14
    jnc 2f
    add r10, r12
    addc r11, r13
2:  add r10, r10
    addc r11, r11
    tst r14
    jnz 1b
    tst r15
    jnz 1b
    pop r10
    return mpyl

; Also leaves the remainder in r15:r14.
routine divul
    push r9
    push r10
    clr r10
    clr r11
    mov #32, r9
1:  add r12, r12
    addc r13, r13
    addc r10, r10
    addc r11, r11
    jc 3f
    cmp r15, r11
    jne 2f
    cmp r14, r10
2:  jlo 4f
3:  sub r14, r10
    subc r15, r11
    bis #1, r12
4:  dec r9
    jnz 1b
    mov r10, r14
    mov r11, r15
    pop r10
    pop r9
    return divul

routine remul
    call #__mspabi_divul
    mov r14, r12
    mov r15, r13
    return remul

routine divu
    mov r13, r14
    clr r13
    clr r15
    call #__mspabi_divul
    return divu

routine remu
    call #__mspabi_divu
    mov r14, r12
    return remu

; Multiplies r11:r8 by r15:r12, from the top bit of the latter down.
routine mpyll
    push r4
    push r5
    push r6
    push r7
    push #64
    clr r4
    clr r5
    clr r6
    clr r7
1:  add r4, r4
    addc r5, r5
    addc r6, r6
    addc r7, r7
    add r12, r12
    addc r13, r13
    addc r14, r14
    addc r15, r15
    jnc 2f
    add r8, r4
    addc r9, r5
    addc r10, r6
    addc r11, r7
2:  dec 0(r1)
    jnz 1b
    mov r4, r12
    mov r5, r13
    mov r6, r14
    mov r7, r15
    incd r1
    pop r7
    pop r6
    pop r5
    pop r4
    return mpyll
