package facetparquet_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/lattice/polyio"
	"github.com/facetwork/facetwork/normalform/census"
	"github.com/facetwork/facetwork/normalform/census/facetparquet"
)

func ExampleWrite() {
	c, err := census.Take(context.Background(), polyio.Read(strings.NewReader("5 1 1 1 1 1\n8 1 1 2 2 2\n"), "weights", nil),
		nil)
	if err != nil {
		log.Fatal(err)
	}
	var file bytes.Buffer
	if err := facetparquet.Write(&file, c.Facets()); err != nil {
		log.Fatal(err)
	}
	type row struct {
		FirstH11  int64     `parquet:"first_h11"`
		Count     int64     `parquet:"count"`
		Polytopes int64     `parquet:"polytopes"`
		Vertices  [][]int64 `parquet:"vertices,list" parquet-element:",list"`
	}
	fmt.Println(parquet.Read[row](bytes.NewReader(file.Bytes()), int64(file.Len())))
	// Output: [{1 7 2 [[0 0 0] [1 0 0] [0 1 0] [0 0 1]]} {2 3 1 [[0 0 0] [1 0 0] [0 1 0] [0 1 2]]}] <nil>
}

func TestErrorsPassThrough(t *testing.T) {
	err := facetparquet.Write(new(bytes.Buffer), census.ReadCSV(strings.NewReader("x"), "f.csv"))
	require.ErrorContains(t, err, "f.csv:1")
}
