//go:build !noasm

#include "textflag.h"

// TILE computes 4 rows of c, two vectors wide. Its eight accumulators cover the
// latency of two FMA pipes. W is a vector's size in bytes.
#define TILE(W, C0, C1, C2, C3, C4, C5, C6, C7, B0, B1, A) \
	MOVQ c+0(FP), DI \
	MOVQ a+8(FP), SI \
	MOVQ b+16(FP), BX \
	MOVQ k+24(FP), CX \
	MOVQ cRow+32(FP), R8 \
	MOVQ aRow+40(FP), R9 \
	MOVQ aCol+48(FP), R10 \
	MOVQ bRow+56(FP), R11 \
	SHLQ $3, R8; SHLQ $3, R9; SHLQ $3, R10; SHLQ $3, R11 \
	LEAQ (R9)(R9*2), R12 \
	VXORPD X0, X0, X0; VXORPD X1, X1, X1; VXORPD X2, X2, X2; VXORPD X3, X3, X3 \
	VXORPD X4, X4, X4; VXORPD X5, X5, X5; VXORPD X6, X6, X6; VXORPD X7, X7, X7 \
loop: \
	VMOVUPD (BX), B0; VMOVUPD W(BX), B1 \
	VBROADCASTSD (SI), A;        VFMADD231PD B0, A, C0; VFMADD231PD B1, A, C1 \
	VBROADCASTSD (SI)(R9*1), A;  VFMADD231PD B0, A, C2; VFMADD231PD B1, A, C3 \
	VBROADCASTSD (SI)(R9*2), A;  VFMADD231PD B0, A, C4; VFMADD231PD B1, A, C5 \
	VBROADCASTSD (SI)(R12*1), A; VFMADD231PD B0, A, C6; VFMADD231PD B1, A, C7 \
	ADDQ R10, SI; ADDQ R11, BX \
	DECQ CX \
	JNZ  loop \
	VMOVUPD C0, (DI); VMOVUPD C1, W(DI); ADDQ R8, DI \
	VMOVUPD C2, (DI); VMOVUPD C3, W(DI); ADDQ R8, DI \
	VMOVUPD C4, (DI); VMOVUPD C5, W(DI); ADDQ R8, DI \
	VMOVUPD C6, (DI); VMOVUPD C7, W(DI) \
	VZEROUPPER

// NEXT closes a loop over AX = 0, step, ... below CX.
#define NEXT(step) \
	ADDQ $step, AX \
	CMPQ AX, CX \
	JLT  loop

// STORE writes a vector of the result at DI, and closes the loop.
#define STORE(y) VMOVUPD y, (DI)(AX*8); NEXT(4)

// BEGIN loads the arguments of a kernel func(dst, a, b *float64, n int), and starts its loop at 0.
#define BEGIN \
	MOVQ dst+0(FP), DI \
	MOVQ a+8(FP), SI   \
	MOVQ b+16(FP), BX  \
	MOVQ n+24(FP), CX  \
	XORQ AX, AX

// HORNER takes both series of SinCos one coefficient further.
#define HORNER(j) \
	VBROADCASTSD (32+8*j)(R8), Y6;  VFMADD213PD Y6, Y3, Y4 \
	VBROADCASTSD (120+8*j)(R8), Y7; VFMADD213PD Y7, Y3, Y5

// func tile4x8(c, a, b *float64, k, cRow, aRow, aCol, bRow int)
TEXT ·tile4x8(SB), NOSPLIT, $0-64
	TILE(32, Y0, Y1, Y2, Y3, Y4, Y5, Y6, Y7, Y8, Y9, Y10)
	RET

// func tile4x16(c, a, b *float64, k, cRow, aRow, aCol, bRow int)
TEXT ·tile4x16(SB), NOSPLIT, $0-64
	TILE(64, Z0, Z1, Z2, Z3, Z4, Z5, Z6, Z7, Z8, Z9, Z10)
	RET

// func mulAVX2(dst, a, b *float64, n int)
TEXT ·mulAVX2(SB), NOSPLIT, $0-32
	BEGIN

loop:
	VMOVUPD (SI)(AX*8), Y0
	VMULPD  (BX)(AX*8), Y0, Y0
	STORE(Y0)
	VZEROUPPER
	RET

// func addMulAVX2(dst, a, b *float64, n int)
TEXT ·addMulAVX2(SB), NOSPLIT, $0-32
	BEGIN

loop:
	VMOVUPD     (DI)(AX*8), Y0
	VMOVUPD     (SI)(AX*8), Y1
	VFMADD231PD (BX)(AX*8), Y1, Y0
	STORE(Y0)
	VZEROUPPER
	RET

// func scaleAVX2(dst, a *float64, s float64, n int)
TEXT ·scaleAVX2(SB), NOSPLIT, $0-32
	MOVQ         dst+0(FP), DI
	MOVQ         a+8(FP), SI
	VBROADCASTSD s+16(FP), Y1
	MOVQ         n+24(FP), CX
	XORQ         AX, AX

loop:
	VMULPD  (SI)(AX*8), Y1, Y0
	STORE(Y0)
	VZEROUPPER
	RET

// func dotAVX2(a, b *float64, n int) float64
TEXT ·dotAVX2(SB), NOSPLIT, $0-32
	MOVQ   a+0(FP), SI
	MOVQ   b+8(FP), BX
	MOVQ   n+16(FP), CX
	XORQ   AX, AX
	VXORPD X0, X0, X0
	VXORPD X1, X1, X1

loop:
	VMOVUPD      (SI)(AX*8), Y2
	VMOVUPD      32(SI)(AX*8), Y3
	VFMADD231PD  (BX)(AX*8), Y2, Y0
	VFMADD231PD  32(BX)(AX*8), Y3, Y1
	NEXT(8)
	VADDPD       Y1, Y0, Y0
	VEXTRACTF128 $1, Y0, X1
	VADDPD       X1, X0, X0
	VHADDPD      X0, X0, X0
	VZEROUPPER
	MOVSD        X0, ret+24(FP)
	RET

// func addSignAVX2(dst, a, b *float64, n int)
TEXT ·addSignAVX2(SB), NOSPLIT, $0-32
	BEGIN
	VXORPD   X4, X4, X4
	VPCMPEQQ Y5, Y5, Y5
	VPSLLQ   $63, Y5, Y5

loop:
	VMOVUPD (BX)(AX*8), Y0
	VCMPPD  $4, Y4, Y0, Y1       // b != 0
	VANDPD  Y5, Y0, Y0
	VXORPD  (SI)(AX*8), Y0, Y0
	VANDPD  Y1, Y0, Y0
	VADDPD  (DI)(AX*8), Y0, Y0
	STORE(Y0)
	VZEROUPPER
	RET

// func maskAVX2(dst *float64, random *uint64, cut uint64, keep float64, n int)
TEXT ·maskAVX2(SB), NOSPLIT, $0-40
	MOVQ         dst+0(FP), DI
	MOVQ         random+8(FP), SI
	VPBROADCASTQ cut+16(FP), Y1
	VBROADCASTSD keep+24(FP), Y2
	MOVQ         n+32(FP), CX
	XORQ         AX, AX

loop:
	VPMOVZXWQ (SI)(AX*2), Y0
	VPCMPGTQ  Y0, Y1, Y0     // cut > bits
	VPANDN    Y2, Y0, Y0
	STORE(Y0)
	VZEROUPPER
	RET

// func sinCosAVX2(sin, cos, x, table *float64, n int)
TEXT ·sinCosAVX2(SB), NOSPLIT, $0-40
	MOVQ         sin+0(FP), DI
	MOVQ         cos+8(FP), BX
	MOVQ         x+16(FP), SI
	MOVQ         table+24(FP), R8
	MOVQ         n+32(FP), CX
	XORQ         AX, AX
	VBROADCASTSD (R8), Y10
	VBROADCASTSD 8(R8), Y11
	VBROADCASTSD 16(R8), Y12
	VBROADCASTSD 24(R8), Y13

loop:
	VMOVUPD      (SI)(AX*8), Y0
	VMOVAPD      Y11, Y1
	VFMADD231PD  Y10, Y0, Y1     // t
	VSUBPD       Y11, Y1, Y2     // k
	VFMADD231PD  Y12, Y2, Y0
	VFMADD231PD  Y13, Y2, Y0     // r
	VMULPD       Y0, Y0, Y3
	VBROADCASTSD 32(R8), Y4
	VBROADCASTSD 120(R8), Y5
	HORNER(1); HORNER(2); HORNER(3); HORNER(4); HORNER(5)
	HORNER(6); HORNER(7); HORNER(8); HORNER(9); HORNER(10)
	VMULPD       Y0, Y4, Y4
	VPSLLQ       $63, Y1, Y1
	VXORPD       Y1, Y4, Y4
	VXORPD       Y1, Y5, Y5
	VMOVUPD      Y4, (DI)(AX*8)
	VMOVUPD      Y5, (BX)(AX*8)
	NEXT(4)
	VZEROUPPER
	RET

// func adamAVX2(w, grad, m, v *float64, s *adamStep, n int)
TEXT ·adamAVX2(SB), NOSPLIT, $0-48
	MOVQ         w+0(FP), DI
	MOVQ         grad+8(FP), SI
	MOVQ         m+16(FP), BX
	MOVQ         v+24(FP), DX
	MOVQ         s+32(FP), R8
	MOVQ         n+40(FP), CX
	XORQ         AX, AX
	VBROADCASTSD (R8), Y8
	VBROADCASTSD 8(R8), Y9
	VBROADCASTSD 16(R8), Y10
	VBROADCASTSD 24(R8), Y11
	VBROADCASTSD 32(R8), Y12
	VBROADCASTSD 40(R8), Y13

loop:
	VMOVUPD     (SI)(AX*8), Y0
	VMULPD      Y0, Y9, Y1
	VFMADD231PD (BX)(AX*8), Y8, Y1
	VMOVUPD     Y1, (BX)(AX*8)
	VMULPD      Y0, Y0, Y2
	VMULPD      Y11, Y2, Y2
	VFMADD231PD (DX)(AX*8), Y10, Y2
	VMOVUPD     Y2, (DX)(AX*8)
	VSQRTPD     Y2, Y2
	VADDPD      Y13, Y2, Y2
	VMULPD      Y12, Y1, Y1
	VDIVPD      Y2, Y1, Y1
	VMOVUPD     (DI)(AX*8), Y3
	VSUBPD      Y1, Y3, Y3
	STORE(Y3)
	VZEROUPPER
	RET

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

// func expAVX2(dst, x, table *float64, n int) int
TEXT ·expAVX2(SB), NOSPLIT, $0-40
	BEGIN
	MOVQ BX, R8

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
	STORE(Y3)

done:
	MOVQ AX, ret+32(FP)
	VZEROUPPER
	RET

// func logAVX2(dst, x, table *float64, n int) int
TEXT ·logAVX2(SB), NOSPLIT, $0-40
	BEGIN
	MOVQ BX, R8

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
	STORE(Y3)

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
	STORE(Y0)
	VZEROUPPER
	RET

// func divAVX2(dst, a, b *float64, n int)
TEXT ·divAVX2(SB), NOSPLIT, $0-32
	BEGIN

loop:
	VMOVUPD (SI)(AX*8), Y0
	VDIVPD  (BX)(AX*8), Y0, Y0
	STORE(Y0)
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
	STORE(Y0)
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
	NEXT(8)
	TOTAL(Y0, Y1, 0)
	TOTAL(Y2, Y3, 8)
	TOTAL(Y4, Y5, 16)
	TOTAL(Y6, Y7, 24)
	VZEROUPPER
	RET

// ONE is the last coefficient of the series.
#define ONE CONST(19)

// EXP sets Y3 to the exponential of Y0, and overwrites Y0 to Y2.
#define EXP \
	VMAXPD      CONST(0), Y0, Y0 \
	VMINPD      CONST(1), Y0, Y0 \
	VMOVUPD     CONST(3), Y1     \
	VFMADD231PD CONST(2), Y0, Y1 \
	VSUBPD      CONST(3), Y1, Y2 \
	VFMADD231PD CONST(4), Y2, Y0 \
	VMOVUPD     CONST(8), Y3     \
	TERM(9); TERM(10); TERM(11); TERM(12); TERM(13); TERM(14) \
	TERM(15); TERM(16); TERM(17); TERM(18); TERM(19) \
	VPSLLQ      $52, Y1, Y1      \
	VPADDQ      Y1, Y3, Y3

// DOWN closes a loop over the rows of the matrix in softmaxAVX2.
#define DOWN(label) \
	ADDQ DX, AX \
	CMPQ AX, BX \
	JLT  label

// func geluAVX2(y, slope, x, table *float64, n int)
TEXT ·geluAVX2(SB), NOSPLIT, $0-40
	MOVQ    y+0(FP), DI
	MOVQ    slope+8(FP), BX
	MOVQ    x+16(FP), SI
	MOVQ    table+24(FP), R8
	MOVQ    n+32(FP), CX
	XORQ    AX, AX
	VMOVUPD ONE, Y8
	VMOVUPD CONST(6), Y9

loop:
	VMOVUPD      (SI)(AX*8), Y4
	VMULPD       Y4, Y4, Y5
	VMOVAPD      Y9, Y0
	VFMADD231PD  CONST(5), Y5, Y0
	VMULPD       Y4, Y0, Y0
	EXP
	VADDPD       Y8, Y3, Y3
	VDIVPD       Y3, Y8, Y3       // gate
	VMULPD       Y3, Y4, Y4       // y
	VSUBPD       Y3, Y8, Y6
	VMULPD       Y4, Y6, Y6
	VFMADD132PD  CONST(7), Y9, Y5 // minus the slope of the gate's argument
	VFNMADD231PD Y5, Y6, Y3
	VMOVUPD      Y3, (BX)(AX*8)
	STORE(Y4)
	VZEROUPPER
	RET

// func softmaxAVX2(a, table *float64, scale float64, size, stride, n int)
TEXT ·softmaxAVX2(SB), NOSPLIT, $0-48
	MOVQ         a+0(FP), DI
	MOVQ         table+8(FP), R8
	VBROADCASTSD scale+16(FP), Y8
	MOVQ         size+24(FP), BX
	MOVQ         stride+32(FP), DX
	MOVQ         n+40(FP), CX
	VMOVUPD      ONE, Y9

columns:
	VMOVUPD (DI), Y4
	XORQ    AX, AX

top:
	VMAXPD (DI)(AX*8), Y4, Y4
	DOWN(top)
	VXORPD X5, X5, X5
	XORQ   AX, AX

sum:
	VMOVUPD (DI)(AX*8), Y0
	VSUBPD  Y4, Y0, Y0
	VMULPD  Y8, Y0, Y0
	EXP
	VMOVUPD Y3, (DI)(AX*8)
	VADDPD  Y3, Y5, Y5
	DOWN(sum)
	VDIVPD  Y5, Y9, Y5
	XORQ    AX, AX

divide:
	VMULPD  (DI)(AX*8), Y5, Y0
	VMOVUPD Y0, (DI)(AX*8)
	DOWN(divide)
	ADDQ    $32, DI
	SUBQ    $4, CX
	JNZ     columns
	VZEROUPPER
	RET
