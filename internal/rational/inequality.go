package rational

import (
	"errors"
	"fmt"
	"io"
	"math/big"
	"slices"
)

// Inequality is the condition Normal.x + Offset >= 0.
type Inequality struct {
	Normal []*big.Int
	Offset *big.Int
}

// CheckInequalities returns an error unless the rows are complete and of one
// positive dimension.
func CheckInequalities(rows []Inequality) error {
	if len(rows) == 0 || len(rows[0].Normal) == 0 {
		return errors.New("there are no inequalities, or no variables")
	}
	for i, row := range rows {
		if len(row.Normal) != len(rows[0].Normal) || row.Offset == nil || slices.Contains(row.Normal, nil) {
			return fmt.Errorf("inequality %d needs an offset and %d coefficients", i+1, len(rows[0].Normal))
		}
	}
	return nil
}

// WriteInequalities writes the rows in cddlib's H-format, after the comments.
func WriteInequalities(w io.Writer, rows []Inequality, comments ...string) error {
	if err := CheckInequalities(rows); err != nil {
		return err
	}
	lines := make([]string, len(rows))
	for i, row := range rows {
		lines[i] = row.Offset.String()
		for _, a := range row.Normal {
			lines[i] += " " + a.String()
		}
	}
	return writeMatrix(w, comments, hRepresentation, lines, len(rows[0].Normal)+1)
}
