package batch_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/facetwork/facetwork/estimate/batch"
	"github.com/facetwork/facetwork/lattice/polyio"
)

func ExampleFRST() {
	records := polyio.Read(strings.NewReader("5 1 1 1 1 1\n18 1 1 1 6 9\n84 1 1 12 28 42\n"), "weights", nil)
	// With the option Store, a second run would take these results from a file.
	for entry, err := range batch.FRST(context.Background(), records, nil) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(entry.Record.Line, entry.Result.Hodge.H11, entry.Result.Exact)
	}
	// Output:
	// 1 1 1
	// 2 2 1
	// 3 11 252
}
