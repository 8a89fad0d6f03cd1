#include "calls.h"

	.text

// void foreign_load_and_call(struct call *)
	.globl foreign_load_and_call
	.hidden foreign_load_and_call
	.type foreign_load_and_call, @function
foreign_load_and_call:
	.cfi_startproc
	push %rbp
	.cfi_def_cfa_offset 16
	.cfi_offset %rbp, -16
	mov %rsp, %rbp
	.cfi_def_cfa_register %rbp
	push %rbx
	.cfi_offset %rbx, -24
	mov %rdi, %rbx
	mov STACK_WORDS(%rbx), %rcx
	mov STACK(%rbx), %rsi
	lea (,%rcx,8), %rax
	sub %rax, %rsp
	and $-16, %rsp
1:	jrcxz 2f
	dec %rcx
	mov (%rsi,%rcx,8), %rax
	mov %rax, (%rsp,%rcx,8)
	jmp 1b
2:
	.irp n, 0, 1, 2, 3, 4, 5, 6, 7
	movq VECTOR(\n)(%rbx), %xmm\n
	.endr
	mov INTEGER(0)(%rbx), %rax // for a variadic function, the number of vector registers
	mov INTEGER(1)(%rbx), %rcx
	mov INTEGER(2)(%rbx), %rdx
	mov INTEGER(6)(%rbx), %rsi
	mov INTEGER(7)(%rbx), %rdi
	mov INTEGER(8)(%rbx), %r8
	mov INTEGER(9)(%rbx), %r9
	call *TARGET(%rbx)
	mov %rax, INTEGER(0)(%rbx)
	mov %rdx, INTEGER(2)(%rbx)
	movq %xmm0, VECTOR(0)(%rbx)
	movq %xmm1, VECTOR(1)(%rbx)
	mov -8(%rbp), %rbx
	leave
	.cfi_def_cfa %rsp, 8
	ret
	.cfi_endproc
	.size foreign_load_and_call, . - foreign_load_and_call

// Each upcall's stub jumps here with its number in r10.
	.globl foreign_upcall_entry
	.type foreign_upcall_entry, @function
foreign_upcall_entry:
	.cfi_startproc
	push %rbp
	.cfi_def_cfa_offset 16
	.cfi_offset %rbp, -16
	mov %rsp, %rbp
	.cfi_def_cfa_register %rbp
	sub $CALL_SIZE, %rsp
	.irp n, 0, 1, 2, 3, 4, 5, 6, 7
	movq %xmm\n, VECTOR(\n)(%rsp)
	.endr
	mov %rcx, INTEGER(1)(%rsp)
	mov %rdx, INTEGER(2)(%rsp)
	mov %rsi, INTEGER(6)(%rsp)
	mov %rdi, INTEGER(7)(%rsp)
	mov %r8, INTEGER(8)(%rsp)
	mov %r9, INTEGER(9)(%rsp)
	mov %r10, TARGET(%rsp)
	lea 16(%rbp), %rax
	mov %rax, STACK(%rsp)
	mov %rsp, %rdi
	call foreign_enter_go
	mov INTEGER(0)(%rsp), %rax
	mov INTEGER(2)(%rsp), %rdx
	movq VECTOR(0)(%rsp), %xmm0
	movq VECTOR(1)(%rsp), %xmm1
	leave
	.cfi_def_cfa %rsp, 8
	ret
	.cfi_endproc
	.size foreign_upcall_entry, . - foreign_upcall_entry

	.section .note.GNU-stack, "", @progbits
