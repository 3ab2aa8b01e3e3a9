/* The few steps that C cannot express. */
#ifdef __x86_64__

#define SENTINEL 0x5ca1ab1e0ddba110
#define MXCSR_CONTROL 0xffc0

.macro flag_unless_equal bit
    setne %cl
    movzbl %cl, %ecx
    shlq $(32 + \bit), %rcx
    orq %rcx, %rax
.endm

/* uint64_t call_with_sentinels(Entry entry, const uint64_t words[6])
   Returns entry's result, and from bit 32 up a flag for each of rbx, rbp, r12 to r15, rsp, the
   direction flag and the control bits of MXCSR that it did not preserve. */
    .text
    .globl call_with_sentinels
    .type call_with_sentinels, @function
call_with_sentinels:
    .irp register, rbx, rbp, r12, r13, r14, r15, rax
    pushq %\register
    .endr
    movq %rsp, saved_rsp(%rip)
    stmxcsr saved_mxcsr(%rip)
    movq %rdi, %rax
    movq %rsi, %r10
    .set index, 0
    .irp register, rdi, rsi, rdx, rcx, r8, r9
    movq 8 * index(%r10), %\register
    .set index, index + 1
    .endr
    .set index, 0
    .irp register, rbx, rbp, r12, r13, r14, r15
    movabsq $(SENTINEL + index), %\register
    .set index, index + 1
    .endr
    call *%rax
    movl %eax, %eax
    .set index, 0
    .irp register, rbx, rbp, r12, r13, r14, r15
    movabsq $(SENTINEL + index), %rdx
    cmpq %rdx, %\register
    flag_unless_equal index
    .set index, index + 1
    .endr
    cmpq saved_rsp(%rip), %rsp
    flag_unless_equal 6
    movq saved_rsp(%rip), %rsp
    pushfq
    popq %rdx
    testl $0x400, %edx
    flag_unless_equal 7
    cld
    stmxcsr (%rsp)
    movl (%rsp), %edx
    xorl saved_mxcsr(%rip), %edx
    testl $MXCSR_CONTROL, %edx
    flag_unless_equal 8
    .irp register, rdx, r15, r14, r13, r12, rbp, rbx
    popq %\register
    .endr
    ret
    .size call_with_sentinels, . - call_with_sentinels

/* Where an emulated cpuid or xgetbv resumes. Loading the answer here, not in the signal's
   context, is what tells Valgrind that the registers are now defined. */
    .globl resume_cpuid, resume_xgetbv
resume_cpuid:
    movl cpu_answer + 4(%rip), %ebx
    movl cpu_answer + 8(%rip), %ecx
resume_xgetbv:
    movl cpu_answer(%rip), %eax
    movl cpu_answer + 12(%rip), %edx
    jmp *cpu_resume_address(%rip)

    .lcomm saved_rsp, 8
    .lcomm saved_mxcsr, 4

#endif
    .section .note.GNU-stack, "", %progbits
