#ifndef crypto_asm_hidden_h
#define crypto_asm_hidden_h

/* The assembler directive that keeps a global symbol out of a shared library's interface. */
// clang-format off
#define ASM_HIDDEN .hidden
// clang-format on

#endif
