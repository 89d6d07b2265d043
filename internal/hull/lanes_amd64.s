//go:build !noasm

#include "go_asm.h"
#include "textflag.h"

// Each lane is a facet.
#define N0 Z0
#define N1 Z1
#define N2 Z2
#define N3 Z3
#define OFFSET Z4
#define ON_LOW Z5
#define ON_HIGH Z6
#define VALUE Z7
#define LIVE K6

// Each lane is a pair of facets, and then the facet made of them.
#define INSIDE Z15
#define OUTSIDE Z16
#define NEW0 Z8
#define NEW1 Z9
#define NEW2 Z10
#define NEW3 Z11
#define NEW_OFFSET Z12
#define NEW_LOW Z13
#define NEW_HIGH Z14
#define PAIRS K7

// This gathers the bits of all entries and values, for the check at the end.
#define MAGNITUDES Z22

#define LANE Z24
#define DIVISORS Z25
#define BIT_LOW Z26
#define BIT_HIGH Z27
#define ZERO Z28
#define TWO Z29
#define SHIFTS Z30
#define INVERSES Z31

#define POINT R8
#define NUM_POINTS R9
#define NUM_FACETS R10
#define INSERTED R11
#define NUM_PAIRS R12

// FIRST sets a mask to the first n lanes.
#define FIRST(n, mask) \
	MOVQ  $-1, DX; \
	BZHIQ n, DX, DX; \
	KMOVD DX, mask

#define TERM(at, normal, term) \
	VPBROADCASTW at(DI)(POINT*8), term; \
	VPMULLW      normal, term, term

// EVALUATE sets each facet's VALUE at the point, and the halves of the point's bit.
#define EVALUATE \
	TERM(0, N0, Z17); \
	TERM(2, N1, Z18); \
	TERM(4, N2, Z19); \
	TERM(6, N3, Z20); \
	VPADDW       OFFSET, Z17, Z17; \
	VPADDW       Z18, Z19, Z19; \
	VPADDW       Z17, Z20, Z20; \
	VPADDW       Z19, Z20, VALUE; \
	VPABSW.Z     VALUE, LIVE, Z17; \
	VPORD        Z17, MAGNITUDES, MAGNITUDES; \
	MOVL         $1, DX; \
	SHLXL        POINT, DX, DX; \
	VPBROADCASTW DX, BIT_LOW; \
	SHRL         $16, DX; \
	VPBROADCASTW DX, BIT_HIGH

#define MIX(old, new) \
	VPERMW   old, OUTSIDE, new; \
	VPERMW   old, INSIDE, Z19; \
	VPMULLW  Z17, new, new; \
	VPMULLW  Z18, Z19, Z19; \
	VPSUBW.Z Z19, new, PAIRS, new

#define DIVISORS_OF(new, bits) \
	VPABSW   new, bits; \
	VPORD    bits, MAGNITUDES, MAGNITUDES; \
	VPERMI2B laneTables_divisors+64(SI), DIVISORS, bits

#define DIVIDE(new) \
	VPSRAVW Z17, new, new; \
	VPMULLW Z18, new, new

// COMBINE makes of each pair the combination that vanishes at the point, and divides
// it by the small factors that its entries share.
#define COMBINE \
	VPERMW VALUE, INSIDE, Z17; \
	VPERMW VALUE, OUTSIDE, Z18; \
	MIX(N0, NEW0); \
	MIX(N1, NEW1); \
	MIX(N2, NEW2); \
	MIX(N3, NEW3); \
	MIX(OFFSET, NEW_OFFSET); \
	DIVISORS_OF(NEW0, Z17); \
	DIVISORS_OF(NEW1, Z18); \
	DIVISORS_OF(NEW2, Z19); \
	DIVISORS_OF(NEW3, Z20); \
	VPANDD    Z17, Z18, Z18; \
	VPANDD    Z19, Z20, Z20; \
	VPANDD    Z18, Z20, Z17; \
	VMOVDQA64 Z17, Z18; \
	VPERMI2W  laneTables_shift+64(SI), SHIFTS, Z17; \
	VPERMI2W  laneTables_inverse+64(SI), INVERSES, Z18; \
	DIVIDE(NEW0); \
	DIVIDE(NEW1); \
	DIVIDE(NEW2); \
	DIVIDE(NEW3); \
	DIVIDE(NEW_OFFSET)

#define UNIT(mask, normal) \
	MOVL           $mask, DX; \
	KMOVD          DX, K1; \
	VPBROADCASTW.Z AX, K1, normal

#define SHARED(on, count) \
	VPERMW   on, Z17, count; \
	VPANDD   on, count, count; \
	VPOPCNTW count, count

#define RIDGE(on, bit, new) \
	VPERMW     on, INSIDE, new; \
	VPERMW     on, OUTSIDE, Z17; \
	VPTERNLOGD $0xea, bit, Z17, new

// func insertAll(l *lanes, t *laneTables, n int) (facets int, vertices uint32)
TEXT ·insertAll(SB), NOSPLIT, $0-36
	MOVQ         l+0(FP), DI
	MOVQ         t+8(FP), SI
	MOVQ         n+16(FP), NUM_POINTS
	VMOVDQU64    laneTables_lane(SI), LANE
	VMOVDQU64    laneTables_divisors(SI), DIVISORS
	VMOVDQU64    laneTables_shift(SI), SHIFTS
	VMOVDQU64    laneTables_inverse(SI), INVERSES
	VPXORD       ZERO, ZERO, ZERO
	VMOVDQA64    ZERO, ON_LOW
	VMOVDQA64    ZERO, ON_HIGH
	VMOVDQA64    ZERO, MAGNITUDES
	MOVL         $2, AX
	VPBROADCASTW AX, TWO

	// The first simplex comes from the unit vectors by elimination. R13 holds the
	// facets that have not been a pivot.
	MOVL      $1, AX
	UNIT(1, N0)
	UNIT(2, N1)
	UNIT(4, N2)
	UNIT(8, N3)
	UNIT(16, OFFSET)
	MOVQ      $5, NUM_FACETS
	MOVL      $31, R13
	KMOVD     R13, LIVE
	XORL      INSERTED, INSERTED
	MOVQ      $-1, POINT
	VMOVDQA64 LANE, OUTSIDE

simplex:
	INCQ         POINT
	CMPQ         POINT, NUM_POINTS
	JGE          giveUp
	EVALUATE
	VPTESTMW     VALUE, VALUE, K1
	KMOVD        K1, AX
	ANDL         R13, AX
	JZ           simplex
	TZCNTL       AX, BX
	BLSIL        AX, AX
	XORL         AX, R13
	BTSL         POINT, INSERTED
	VPBROADCASTW BX, INSIDE
	KMOVD        AX, K1
	KXORD        K1, LIVE, PAIRS
	VPCMPGTW     VALUE, ZERO, K1, K2
	VPSUBW       N0, ZERO, K2, N0
	VPSUBW       N1, ZERO, K2, N1
	VPSUBW       N2, ZERO, K2, N2
	VPSUBW       N3, ZERO, K2, N3
	VPSUBW       OFFSET, ZERO, K2, OFFSET
	VPSUBW       VALUE, ZERO, K2, VALUE
	COMBINE
	VMOVDQU16    NEW0, PAIRS, N0
	VMOVDQU16    NEW1, PAIRS, N1
	VMOVDQU16    NEW2, PAIRS, N2
	VMOVDQU16    NEW3, PAIRS, N3
	VMOVDQU16    NEW_OFFSET, PAIRS, OFFSET
	VPADDW       BIT_LOW, ON_LOW, PAIRS, ON_LOW
	VPADDW       BIT_HIGH, ON_HIGH, PAIRS, ON_HIGH
	TESTL        R13, R13
	JNZ          simplex

	MOVQ $-1, POINT

insert:
	INCQ     POINT
	CMPQ     POINT, NUM_POINTS
	JGE      check
	BTL      POINT, INSERTED
	JCS      insert
	EVALUATE
	VPCMPGTW VALUE, ZERO, LIVE, K1
	KMOVD    K1, R13                            // the negative facets
	TESTL    R13, R13
	JZ       insert
	BTSL     POINT, INSERTED
	VPCMPGTW ZERO, VALUE, LIVE, K2              // the positive facets
	XORL     NUM_PAIRS, NUM_PAIRS
	MOVL     R13, AX

horizon:
	// Pair a negative facet with the positive ones that share over two points with it.
	TZCNTL        AX, BX
	VPBROADCASTW  BX, Z17
	SHARED(ON_LOW, Z18)
	SHARED(ON_HIGH, Z19)
	VPADDW        Z18, Z19, Z18
	VPCMPGTW      TWO, Z18, K2, K3
	VPCOMPRESSW.Z LANE, K3, Z18
	MOVQ          $-1, DX
	SHLXQ         NUM_PAIRS, DX, DX
	KMOVD         DX, K4
	VPEXPANDW     Z18, K4, INSIDE
	VMOVDQU16     Z17, K4, OUTSIDE
	KMOVD         K3, DX
	POPCNTL       DX, DX
	ADDQ          DX, NUM_PAIRS
	BLSRL         AX, AX
	JNZ           horizon

	CMPQ      NUM_PAIRS, $32
	JGT       giveUp
	FIRST(NUM_PAIRS, PAIRS)
	COMBINE
	RIDGE(ON_LOW, BIT_LOW, NEW_LOW)
	RIDGE(ON_HIGH, BIT_HIGH, NEW_HIGH)
	VPTESTNMW VALUE, VALUE, K1
	VPADDW    BIT_LOW, ON_LOW, K1, ON_LOW
	VPADDW    BIT_HIGH, ON_HIGH, K1, ON_HIGH

	// The new facets go after the old, and the last of all fill the gaps, from the
	// last gap to the first. Z20 gets the place that each lane's facet comes from.
	VPBROADCASTW NUM_FACETS, Z21
	ADDQ         NUM_PAIRS, NUM_FACETS
	VMOVDQA64    LANE, Z20

fill:
	DECQ         NUM_FACETS
	BSRL         R13, BX
	XORL         DX, DX
	BTSL         BX, DX
	KMOVD        DX, K1
	VPBROADCASTW NUM_FACETS, Z17
	VPERMI2W     laneTables_lane+64(SI), Z20, Z17
	VMOVDQU16    Z17, K1, Z20
	XORL         DX, R13
	JNZ          fill

	CMPQ     NUM_FACETS, $32
	JGT      giveUp
	FIRST(NUM_FACETS, LIVE)

	// Places from the old number of facets on are those of the new ones, from 32 on.
	VPCMPW   $5, Z21, Z20, K1
	VPSLLW   $4, TWO, Z17
	VPSUBW   Z21, Z17, Z17
	VPADDW   Z17, Z20, K1, Z20
	VPERMT2W NEW0, Z20, N0
	VPERMT2W NEW1, Z20, N1
	VPERMT2W NEW2, Z20, N2
	VPERMT2W NEW3, Z20, N3
	VPERMT2W NEW_OFFSET, Z20, OFFSET
	VPERMT2W NEW_LOW, Z20, ON_LOW
	VPERMT2W NEW_HIGH, Z20, ON_HIGH
	JMP      insert

check:
	VPSRLW    $7, MAGNITUDES, Z17
	VPTESTMW  Z17, Z17, K1
	KORTESTD  K1, K1
	JNZ       giveUp
	VMOVDQU64 N0, lanes_facets(DI)
	VMOVDQU64 N1, lanes_facets+64(DI)
	VMOVDQU64 N2, lanes_facets+128(DI)
	VMOVDQU64 N3, lanes_facets+192(DI)
	VMOVDQU64 OFFSET, lanes_facets+256(DI)
	VMOVDQU64 ON_LOW, lanes_facets+320(DI)
	VMOVDQU64 ON_HIGH, lanes_facets+384(DI)

	// Now each lane is a point, and gets the points that all its facets have. A vertex
	// has itself alone.
	VPTERNLOGD $0xff, ZERO, ZERO, Z17
	VMOVDQA64  Z17, Z18
	XORL       AX, AX

meet:
	MOVWLZX      lanes_facets+320(DI)(AX*2), BX
	MOVWLZX      lanes_facets+384(DI)(AX*2), DX
	VPBROADCASTW BX, Z19
	VPBROADCASTW DX, Z20
	SHLL         $16, DX
	ORL          BX, DX
	KMOVD        DX, K1
	VPANDD       Z17, Z19, Z19
	VPANDD       Z18, Z20, Z20
	VMOVDQU16    Z19, K1, Z17
	VMOVDQU16    Z20, K1, Z18
	INCQ         AX
	CMPQ         AX, NUM_FACETS
	JLT          meet

	VPOPCNTW Z17, Z17
	VPOPCNTW Z18, Z18
	VPADDW   Z17, Z18, Z17
	KMOVD    INSERTED, K1
	VPCMPW   $5, TWO, Z17, K1, K2
	KORTESTD K2, K2
	JZ       done

giveUp:
	XORL NUM_FACETS, NUM_FACETS

done:
	VZEROUPPER
	MOVQ NUM_FACETS, facets+24(FP)
	MOVL INSERTED, vertices+32(FP)
	RET
