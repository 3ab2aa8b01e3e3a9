/* The SHA-512 compression function. Needs AVX, BMI1 and BMI2.
 *
 *     void sha512_blocks(uint64_t state[8], const unsigned char *blocks, size_t count)    rdi, rsi, rdx
 *
 * The rounds keep the four integer units busy (22 operations each), while the vector units extend the message
 * schedule two words at a time, 16 rounds ahead. xmm0 to xmm7 hold the last 16 words; the stack holds each of
 * them plus its round constant. */
#define CONSTANTS %rbp
#define T0 %rax
#define T1 %rbx
#define T2 %rsi
#define SWAP_BYTES %xmm8
#define ROTATE_BYTE %xmm9
#define STATE 128(%rsp)
#define NEXT 136(%rsp)
#define END 144(%rsp)
#define FRAME 168

/* One round, in which d becomes the next e and h the next a. bc holds b ^ c and is spent; ab gets a ^ b, which
 * is the next round's b ^ c. Uses T0, T1 and T2. Four parts of `step` are issued in between. */
.macro ROUND i, a, b, c, d, e, f, g, h, ab, bc, step=NOTHING, part=0, w:vararg
    add 8*(\i)(%rsp), \h
    rorx $14, \e, T0
    rorx $18, \e, T1
    andn \g, \e, T2
    mov \f, \ab
    and \e, \ab
    \step \part, \w
    xor T1, T0
    rorx $41, \e, T1
    add T2, \h
    xor T1, T0                  /* Sigma1(e) */
    add \ab, \h                 /* + Ch(e, f, g), whose two halves share no bit */
    rorx $28, \a, T1
    \step (\part+1), \w
    add T0, \h
    rorx $34, \a, T2
    mov \a, \ab
    xor \b, \ab
    add \h, \d
    rorx $39, \a, T0
    \step (\part+2), \w
    xor T2, T1
    and \ab, \bc
    xor T0, T1                  /* Sigma0(a) */
    xor \b, \bc                 /* Maj(a, b, c) */
    add \bc, \h
    add T1, \h
    \step (\part+3), \w
.endm

.macro NOTHING ignored:vararg
.endm

/* Part 0 to 7 of w[t] = w[t-16] + sigma0(w[t-15]) + w[t-7] + sigma1(w[t-2]), for t and t + 1. The register
 * wN holds the words t - N and t - N + 1; w16 receives the result. Uses xmm10 to xmm13. */
.macro SCHEDULE part, i, w16, w14, w8, w6, w2
.if \part == 0
    vpalignr $8, \w16, \w14, %xmm10
    vpalignr $8, \w8, \w6, %xmm11
    vpsrlq $1, %xmm10, %xmm12
.elseif \part == 1
    vpaddq %xmm11, \w16, \w16
    vpsllq $63, %xmm10, %xmm11
    vpshufb ROTATE_BYTE, %xmm10, %xmm13
.elseif \part == 2
    vpsrlq $7, %xmm10, %xmm10
    vpxor %xmm12, %xmm11, %xmm11
    vpxor %xmm13, %xmm10, %xmm10
.elseif \part == 3
    vpsrlq $19, \w2, %xmm12
    vpxor %xmm11, %xmm10, %xmm10
    vpsllq $45, \w2, %xmm13
.elseif \part == 4
    vpaddq %xmm10, \w16, \w16
    vpsrlq $61, \w2, %xmm10
    vpxor %xmm13, %xmm12, %xmm12
.elseif \part == 5
    vpsllq $3, \w2, %xmm11
    vpxor %xmm10, %xmm12, %xmm12
    vpsrlq $6, \w2, %xmm13
.elseif \part == 6
    vpxor %xmm13, %xmm11, %xmm11
    vpxor %xmm11, %xmm12, %xmm12
    vpaddq %xmm12, \w16, \w16
.else
    QUEUE \i, \w16
.endif
.endm

/* Puts two words, plus their constants, where rounds i and i + 1 will look. */
.macro QUEUE i, w
    vpaddq 8*(\i)(CONSTANTS), \w, %xmm10
    vmovdqa %xmm10, 8*(\i)(%rsp)
.endm

.macro TWO_ROUNDS step, i, a, b, c, d, e, f, g, h, w:vararg
    ROUND \i, \a, \b, \c, \d, \e, \f, \g, \h, %rcx, %rdi, \step, 0, \i, \w
    ROUND (\i+1), \h, \a, \b, \c, \d, \e, \f, \g, %rdi, %rcx, \step, 4, \i, \w
.endm

.macro EIGHT_ROUNDS step, i, w0, w1, w2, w3, w4, w5, w6, w7
    TWO_ROUNDS \step, \i, %r8, %r9, %r10, %r11, %r12, %r13, %r14, %r15, \w0, \w1, \w4, \w5, \w7
    TWO_ROUNDS \step, (\i+2), %r14, %r15, %r8, %r9, %r10, %r11, %r12, %r13, \w1, \w2, \w5, \w6, \w0
    TWO_ROUNDS \step, (\i+4), %r12, %r13, %r14, %r15, %r8, %r9, %r10, %r11, \w2, \w3, \w6, \w7, \w1
    TWO_ROUNDS \step, (\i+6), %r10, %r11, %r12, %r13, %r14, %r15, %r8, %r9, \w3, \w4, \w7, \w0, \w2
.endm

.macro SIXTEEN_ROUNDS step
    EIGHT_ROUNDS \step, 0, %xmm0, %xmm1, %xmm2, %xmm3, %xmm4, %xmm5, %xmm6, %xmm7
    EIGHT_ROUNDS \step, 8, %xmm4, %xmm5, %xmm6, %xmm7, %xmm0, %xmm1, %xmm2, %xmm3
.endm

    .text
    .globl CRYPTO_NAMESPACE(blocks)
    .type CRYPTO_NAMESPACE(blocks), @function
    .p2align 6
CRYPTO_NAMESPACE(blocks):
.irp saved, rbx, rbp, r12, r13, r14, r15
    push %\saved
.endr
    sub $(FRAME), %rsp
    shl $7, %rdx
    add %rsi, %rdx
    mov %rdi, STATE
    mov %rdx, END
    lea CRYPTO_NAMESPACE(round_constants)+8*64(%rip), %rdx
    vmovdqa .Lswap_bytes(%rip), SWAP_BYTES
    vmovdqa .Lrotate_byte(%rip), ROTATE_BYTE
.irp n, 8, 9, 10, 11, 12, 13, 14, 15
    mov 8*(\n-8)(%rdi), %r\n
.endr

.Lblock:
    lea -8*64(%rdx), CONSTANTS
.irp n, 0, 1, 2, 3, 4, 5, 6, 7
    vmovdqu 16*\n(%rsi), %xmm\n
    vpshufb SWAP_BYTES, %xmm\n, %xmm\n
    QUEUE (2*\n), %xmm\n
.endr
    sub $-128, %rsi
    mov %rsi, NEXT
    mov %r9, %rdi
    xor %r10, %rdi

    .p2align 4
.Lextend:
    sub $-128, CONSTANTS
    SIXTEEN_ROUNDS SCHEDULE
    cmp %rdx, CONSTANTS
    jne .Lextend
    SIXTEEN_ROUNDS NOTHING

    mov STATE, %rdi
    mov NEXT, %rsi
.irp n, 8, 9, 10, 11, 12, 13, 14, 15
    add 8*(\n-8)(%rdi), %r\n
    mov %r\n, 8*(\n-8)(%rdi)
.endr
    cmp END, %rsi
    jne .Lblock

    add $(FRAME), %rsp
.irp saved, r15, r14, r13, r12, rbp, rbx
    pop %\saved
.endr
    ret
    .size CRYPTO_NAMESPACE(blocks), . - CRYPTO_NAMESPACE(blocks)

    .section .rodata
    .p2align 4
.Lswap_bytes:
    .byte 7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8
.Lrotate_byte:
    .byte 1, 2, 3, 4, 5, 6, 7, 0, 9, 10, 11, 12, 13, 14, 15, 8

    .section .note.GNU-stack, "", @progbits
