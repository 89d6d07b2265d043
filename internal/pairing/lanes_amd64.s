//go:build !noasm

#include "go_asm.h"
#include "textflag.h"

#define TERM(row, others, term) \
	VPBROADCASTW (64*row)(SI)(AX*2), term; \
	VPMULLW      others, term, term

// PLANE stores the top bit of each lane of Z6 as word k of the line, and moves up the next.
#define PLANE(k) \
	VPMOVW2M Z6, K1; \
	KMOVQ    K1, (8*k)(BX); \
	VPADDW   Z6, Z6, Z6

// func fillSide(t *Table, s *Side, own, others *vectors, lanes uint32) uint16
TEXT ·fillSide(SB), NOSPLIT, $0-42
	MOVQ         t+0(FP), R8
	MOVQ         s+8(FP), DI
	MOVQ         own+16(FP), SI
	MOVQ         others+24(FP), DX
	MOVL         lanes+32(FP), AX
	KMOVD        AX, K7
	VMOVDQU64    (DX), Z0
	VMOVDQU64    64(DX), Z1
	VMOVDQU64    128(DX), Z2
	VMOVDQU64    192(DX), Z3
	VMOVDQU64    256(DX), Z4
	VPXORD       Z5, Z5, Z5
	VPXORD       Z12, Z12, Z12
	VPXORD       Z13, Z13, Z13
	MOVL         $const_MaxEntry, AX
	VPBROADCASTW AX, Z11
	LEAQ         Side_Lines(DI), BX
	XORL         AX, AX

line:
	TERM(0, Z0, Z6)
	TERM(1, Z1, Z7)
	TERM(2, Z2, Z8)
	TERM(3, Z3, Z9)
	TERM(4, Z4, Z10)
	VPADDW    Z7, Z6, Z6
	VPADDW    Z9, Z8, Z8
	VPADDW    Z10, Z6, Z6
	VPADDW    Z8, Z6, Z6
	VPORD     Z6, Z5, Z5
	VPTESTNMW Z6, Z6, K7, K1
	KMOVQ     K1, Side_Incident(DI)(AX*8)
	VPMINUW   Z11, Z6, Z6
	VPMAXUW   Z6, Z12, Z12
	VPADDW    Z6, Z13, Z13
	VPSLLW    $(16-const_numPlanes), Z6, Z6
	PLANE(6)
	PLANE(5)
	PLANE(4)
	PLANE(3)
	PLANE(2)
	PLANE(1)
	PLANE(0)
	ADDQ      $64, BX
	INCQ      AX
	CMPQ      AX, Side_Len(DI)
	JLT       line
	VMOVDQU64 Z12, Table_Greatest(R8)
	VMOVDQU64 Z13, Table_Sum(R8)

	// Fold the union of all distances into one lane.
	VEXTRACTI64X4 $1, Z5, Y6
	VPOR          Y6, Y5, Y5
	VEXTRACTI128  $1, Y5, X6
	VPOR          X6, X5, X5
	VMOVQ         X5, AX
	VPEXTRQ       $1, X5, DX
	ORQ           DX, AX
	MOVQ          AX, DX
	SHRQ          $32, DX
	ORL           DX, AX
	MOVL          AX, DX
	SHRL          $16, DX
	ORL           DX, AX
	MOVW          AX, ret+40(FP)
	VZEROUPPER
	RET

#define SHARE_THREE(sets, mask) \
	VPANDQ   sets, Z5, Z6; \
	VPOPCNTQ Z6, Z6; \
	VPCMPGTQ Z4, Z6, mask

// func adjacent(s *Side, neighbours *[MaxSize]uint64)
TEXT ·adjacent(SB), NOSPLIT, $0-16
	MOVQ         s+0(FP), SI
	MOVQ         neighbours+8(FP), DI
	VMOVDQU64    Side_Incident(SI), Z0
	VMOVDQU64    Side_Incident+64(SI), Z1
	VMOVDQU64    Side_Incident+128(SI), Z2
	VMOVDQU64    Side_Incident+192(SI), Z3
	MOVL         $2, AX
	VPBROADCASTQ AX, Z4
	MOVQ         Side_Len(SI), CX
	MOVL         $1, BX
	SHLQ         CX, BX
	DECQ         BX                        // the places in use
	XORL         AX, AX

next:
	VPBROADCASTQ Side_Incident(SI)(AX*8), Z5
	SHARE_THREE(Z0, K1)
	SHARE_THREE(Z1, K2)
	SHARE_THREE(Z2, K3)
	SHARE_THREE(Z3, K4)
	KUNPCKBW     K1, K2, K1
	KUNPCKBW     K3, K4, K3
	KUNPCKWD     K1, K3, K1
	KMOVD        K1, DX
	ANDQ         BX, DX
	BTRQ         AX, DX
	MOVQ         DX, (DI)(AX*8)
	INCQ         AX
	CMPQ         AX, CX
	JLT          next
	VZEROUPPER
	RET
