package brain_test

import (
	"fmt"
	"log"

	"github.com/facetwork/facetwork/hopper"
	"github.com/facetwork/facetwork/hopper/brain"
)

// square asks about a side and a diagonal of a square.
func square() *hopper.Question {
	return &hopper.Question{
		Points:  [][]float64{{1, 0}, {0, 1}, {-1, 0}, {0, -1}},
		Planes:  [][]float64{{0.7071, 0.7071, -0.7071}, {1, 0, 0}},
		Through: []uint64{0b0011, 0b1010},
		Hint:    -1,
	}
}

// teach stands in for a search in which only hops beside the side succeed.
func teach(guide hopper.Guide) {
	side, diagonal := square(), square()
	side.Planes, side.Through = side.Planes[:1], side.Through[:1]
	diagonal.Planes, diagonal.Through = diagonal.Planes[1:], diagonal.Through[1:]
	for range 2000 {
		guide.Learn(side, hopper.Improved)
		guide.Learn(diagonal, hopper.NoBetter)
	}
}

func ExampleNew() {
	guide, err := brain.New(brain.Paper(2))
	if err != nil {
		log.Fatal(err)
	}
	weights := make([]float64, 2)
	guide.Weigh(square(), weights)
	fmt.Printf("before: %.2f\n", weights)
	teach(guide)
	guide.Weigh(square(), weights)
	fmt.Printf("after:  %.2f\n", weights)
	// Output:
	// before: [0.33 0.33]
	// after:  [1.00 0.05]
}

// A checkpoint carries what one guide has learned to another, as from the machine
// that trains to those that search.
func ExampleBrain_UnmarshalBinary() {
	trainer, err := brain.New(brain.Paper(2))
	if err != nil {
		log.Fatal(err)
	}
	teach(trainer)
	data, err := trainer.MarshalBinary()
	if err != nil {
		log.Fatal(err)
	}
	worker, err := brain.New(brain.Paper(2))
	if err != nil {
		log.Fatal(err)
	}
	if err := worker.UnmarshalBinary(data); err != nil {
		log.Fatal(err)
	}
	weights := make([]float64, 2)
	worker.Weigh(square(), weights)
	fmt.Printf("%d steps: %.1f\n", worker.Stats().Steps, weights[0])
	// Output: 62 steps: 1.0
}
