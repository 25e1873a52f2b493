/* Fibers. swapcontext would make a system call at every switch, and a shuffle takes 32 switches.
 *
 * word emulated_switch(void **from, void *to, word result)
 *     Pushes the registers that a callee must keep, stores the stack pointer in *from, and returns
 *     `result` from the call that stored `to`. It gets there by a jump: the processor would expect
 *     a return to go where this lane stopped, but the next lane is still one collective behind.
 *
 * void *emulated_prepare(char *top, void (*entry)(void))
 *     Returns a stack pointer at which `entry` starts. Its return address is 0, which ends a
 *     backtrace. `top` is aligned to 16 bytes. */

    .text
    .globl emulated_switch, emulated_prepare
    .type emulated_switch, %function
    .type emulated_prepare, %function
    .p2align 4

#if defined(__x86_64__)

emulated_switch:
    push %rbp
    push %rbx
    push %r12
    push %r13
    push %r14
    push %r15
    mov %rsp, (%rdi)
    mov %rsi, %rsp
    pop %r15
    pop %r14
    pop %r13
    pop %r12
    pop %rbx
    pop %rbp
    mov %rdx, %rax
    mov %rcx, %rdx
    pop %rcx
    jmp *%rcx

emulated_prepare:
    movq $0, -8(%rdi)
    mov %rsi, -16(%rdi)
    movq $0, -24(%rdi)
    lea -64(%rdi), %rax
    ret

#elif defined(__aarch64__)

emulated_switch:
    stp x29, x30, [sp, -160]!
    stp x19, x20, [sp, 16]
    stp x21, x22, [sp, 32]
    stp x23, x24, [sp, 48]
    stp x25, x26, [sp, 64]
    stp x27, x28, [sp, 80]
    stp d8, d9, [sp, 96]
    stp d10, d11, [sp, 112]
    stp d12, d13, [sp, 128]
    stp d14, d15, [sp, 144]
    mov x4, sp
    str x4, [x0]
    mov sp, x1
    mov x0, x2
    mov x1, x3
    ldp x19, x20, [sp, 16]
    ldp x21, x22, [sp, 32]
    ldp x23, x24, [sp, 48]
    ldp x25, x26, [sp, 64]
    ldp x27, x28, [sp, 80]
    ldp d8, d9, [sp, 96]
    ldp d10, d11, [sp, 112]
    ldp d12, d13, [sp, 128]
    ldp d14, d15, [sp, 144]
    ldp x29, x30, [sp], 160
    br x30

emulated_prepare:
    adr x2, .Lenter
    stp xzr, x2, [x0, -160]!
    str x1, [x0, 16]
    ret
.Lenter:
    mov x30, xzr
    mov x16, x19
    br x16

#else
#error "The emulator's fibers are written for x86-64 and AArch64"
#endif

    .section .note.GNU-stack, "", %progbits
