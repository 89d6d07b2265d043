//go:build !noasm

#include "textflag.h"

// CONST is entry i of the table at R8.
#define CONST(i) (32*i)(R8)

// TERM is a step of Horner's rule, for the sum Y3 in the variable Y0.
#define TERM(i) VFMADD213PD CONST(i), Y0, Y3

// LOAD reads a vector into Y0, and leaves for done unless it lies between the
// table's first two entries.
#define LOAD(done) \
	VMOVUPD   (SI)(AX*8), Y0          \
	VCMPPD    $0x1d, CONST(0), Y0, Y1 \
	VCMPPD    $0x12, CONST(1), Y0, Y2 \
	VANDPD    Y1, Y2, Y1              \
	VMOVMSKPD Y1, DX                  \
	CMPL      DX, $15                 \
	JNE       done

// STORE writes a vector and closes the loop.
#define STORE(y, loop) \
	VMOVUPD y, (DI)(AX*8) \
	ADDQ    $4, AX        \
	CMPQ    AX, CX        \
	JLT     loop

// func expAVX2(dst, x, table *float64, n int) int
TEXT ·expAVX2(SB), NOSPLIT, $0-40
	MOVQ dst+0(FP), DI
	MOVQ x+8(FP), SI
	MOVQ table+16(FP), R8
	MOVQ n+24(FP), CX
	XORQ AX, AX

loop:
	LOAD(done)
	VMOVUPD     CONST(3), Y1
	VFMADD231PD CONST(2), Y0, Y1
	VSUBPD      CONST(3), Y1, Y2 // k
	VFMADD231PD CONST(4), Y2, Y0
	VFMADD231PD CONST(5), Y2, Y0 // r
	VMOVUPD     CONST(6), Y3
	TERM(7); TERM(8); TERM(9); TERM(10); TERM(11); TERM(12); TERM(13)
	TERM(14); TERM(15); TERM(16); TERM(17); TERM(18); TERM(19)
	VPSLLQ      $52, Y1, Y1
	VPADDQ      Y1, Y3, Y3
	STORE(Y3, loop)

done:
	MOVQ AX, ret+32(FP)
	VZEROUPPER
	RET

// func logAVX2(dst, x, table *float64, n int) int
TEXT ·logAVX2(SB), NOSPLIT, $0-40
	MOVQ dst+0(FP), DI
	MOVQ x+8(FP), SI
	MOVQ table+16(FP), R8
	MOVQ n+24(FP), CX
	XORQ AX, AX

loop:
	LOAD(done)
	VPADDQ      CONST(2), Y0, Y0
	VPSRLQ      $52, Y0, Y1
	VPOR        CONST(3), Y1, Y1
	VSUBPD      CONST(4), Y1, Y1 // k
	VPAND       CONST(5), Y0, Y0
	VPADDQ      CONST(6), Y0, Y0 // m
	VSUBPD      CONST(7), Y0, Y2
	VADDPD      CONST(7), Y0, Y0
	VDIVPD      Y0, Y2, Y2       // s
	VMULPD      Y2, Y2, Y0
	VMOVUPD     CONST(9), Y3
	TERM(10); TERM(11); TERM(12); TERM(13); TERM(14)
	TERM(15); TERM(16); TERM(17); TERM(18); TERM(19)
	VMULPD      Y2, Y3, Y3
	VFMADD231PD CONST(8), Y1, Y3
	STORE(Y3, loop)

done:
	MOVQ AX, ret+32(FP)
	VZEROUPPER
	RET

// func sqrtAVX2(dst, x *float64, n int)
TEXT ·sqrtAVX2(SB), NOSPLIT, $0-24
	MOVQ dst+0(FP), DI
	MOVQ x+8(FP), SI
	MOVQ n+16(FP), CX
	XORQ AX, AX

loop:
	VSQRTPD (SI)(AX*8), Y0
	STORE(Y0, loop)
	VZEROUPPER
	RET

// func divAVX2(dst, a, b *float64, n int)
TEXT ·divAVX2(SB), NOSPLIT, $0-32
	MOVQ dst+0(FP), DI
	MOVQ a+8(FP), SI
	MOVQ b+16(FP), BX
	MOVQ n+24(FP), CX
	XORQ AX, AX

loop:
	VMOVUPD (SI)(AX*8), Y0
	VDIVPD  (BX)(AX*8), Y0, Y0
	STORE(Y0, loop)
	VZEROUPPER
	RET

// func addScaledAVX2(dst, a *float64, s float64, n int)
TEXT ·addScaledAVX2(SB), NOSPLIT, $0-32
	MOVQ         dst+0(FP), DI
	MOVQ         a+8(FP), SI
	VBROADCASTSD s+16(FP), Y1
	MOVQ         n+24(FP), CX
	XORQ         AX, AX

loop:
	VMOVUPD     (DI)(AX*8), Y0
	VFMADD231PD (SI)(AX*8), Y1, Y0
	STORE(Y0, loop)
	VZEROUPPER
	RET

// ROW adds the products of Y8 and Y9 with eight elements of a row to its two sums.
#define ROW(row, lo, hi) \
	VFMADD231PD (row)(AX*8), Y8, lo \
	VFMADD231PD 32(row)(AX*8), Y9, hi

// TOTAL adds up a row's sums in the order that Dot does, and stores the result.
#define TOTAL(lo, hi, offset) \
	VADDPD       hi, lo, Y8 \
	VEXTRACTF128 $1, Y8, X9 \
	VADDPD       X9, X8, X8 \
	VHADDPD      X8, X8, X8 \
	VMOVSD       X8, offset(DI)

// func fourDotsAVX2(dst, x, matrix *float64, stride, n int)
TEXT ·fourDotsAVX2(SB), NOSPLIT, $0-40
	MOVQ   dst+0(FP), DI
	MOVQ   x+8(FP), SI
	MOVQ   matrix+16(FP), R8
	MOVQ   stride+24(FP), DX
	MOVQ   n+32(FP), CX
	LEAQ   (R8)(DX*8), R9
	LEAQ   (R9)(DX*8), R10
	LEAQ   (R10)(DX*8), R11
	XORQ   AX, AX
	VXORPD X0, X0, X0
	VXORPD X1, X1, X1
	VXORPD X2, X2, X2
	VXORPD X3, X3, X3
	VXORPD X4, X4, X4
	VXORPD X5, X5, X5
	VXORPD X6, X6, X6
	VXORPD X7, X7, X7

loop:
	VMOVUPD (SI)(AX*8), Y8
	VMOVUPD 32(SI)(AX*8), Y9
	ROW(R8, Y0, Y1)
	ROW(R9, Y2, Y3)
	ROW(R10, Y4, Y5)
	ROW(R11, Y6, Y7)
	ADDQ    $8, AX
	CMPQ    AX, CX
	JLT     loop
	TOTAL(Y0, Y1, 0)
	TOTAL(Y2, Y3, 8)
	TOTAL(Y4, Y5, 16)
	TOTAL(Y6, Y7, 24)
	VZEROUPPER
	RET
