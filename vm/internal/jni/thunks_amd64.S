#include "boundary.h"

// Every JNI function enters here with its slot number. Its arguments are laid
// out as a va_list, so Go reads fixed and variadic ones in the same way.

	.text
	.globl jni_thunks
	.hidden jni_thunks
	.balign THUNK_SIZE
jni_thunks:
	.set slot, 0
	.rept SLOTS
	.balign THUNK_SIZE
	mov $slot, %eax
	jmp jni_save_arguments
	.set slot, slot + 1
	.endr

	.type jni_save_arguments, @function
jni_save_arguments:
	.cfi_startproc
	push %rbp
	.cfi_def_cfa_offset 16
	.cfi_offset %rbp, -16
	mov %rsp, %rbp
	.cfi_def_cfa_register %rbp
	sub $208, %rsp
	mov %rdi, 0(%rsp)
	mov %rsi, 8(%rsp)
	mov %rdx, 16(%rsp)
	mov %rcx, 24(%rsp)
	mov %r8, 32(%rsp)
	mov %r9, 40(%rsp)
	.irp n, 0, 1, 2, 3, 4, 5, 6, 7
	movq %xmm\n, 48+16*\n(%rsp)
	.endr
	movl $0, 176(%rsp)
	movl $48, 180(%rsp)
	lea 16(%rbp), %rdi
	mov %rdi, 184(%rsp)
	mov %rsp, 192(%rsp)
	mov %eax, %edi
	lea 176(%rsp), %rsi
	call jni_enter
	movq %rax, %xmm0
	leave
	.cfi_def_cfa %rsp, 8
	ret
	.cfi_endproc
	.size jni_save_arguments, . - jni_save_arguments

	.section .note.GNU-stack, "", @progbits
