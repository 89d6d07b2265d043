package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"time"

	"github.com/facetwork/facetwork/lattice/polyio"
)

// hodgeNumbers gives PALP and us the same bare matrices of M vertices.
func (b *bench) hodgeNumbers(ctx context.Context) error {
	var threefolds []byte
	for r, err := range polyio.ReadFile(b.v26(), nil) {
		if err == nil {
			threefolds, err = polyio.AppendPALP(threefolds, r.Points, "")
		}
		if err != nil {
			return err
		}
	}
	const fourfolds = `cws.x -m5 150 155 | poly-5d.x -fg | grep N: | sed 's/ M:.*//' | ` +
		`poly-5d.x -fv | sed 's/ *Vertices of P//'`
	weighted, err := exec.CommandContext(ctx, "sh", "-c", fourfolds).Output()
	if err != nil {
		return err
	}
	return errors.Join(b.againstPALP(ctx, "poly-4d.x", threefolds), b.againstPALP(ctx, "poly-5d.x", weighted))
}

var palpNumbers = regexp.MustCompile(`M:(\d+) .* H:([\d,]+)`)

func (b *bench) againstPALP(ctx context.Context, palp string, matrices []byte) error {
	list := filepath.Join(b.dir, "matrices")
	if err := os.WriteFile(list, matrices, 0o600); err != nil {
		return err
	}
	ours, rows, err := b.cpuTime(ctx, time.Hour.Seconds(), "",
		filepath.Join(b.dir, "polytope"), "-json", "-lattice", "M", "-only", "points,h11,h21,h31", list)
	if err != nil {
		return err
	}
	theirs, lines, err := b.cpuTime(ctx, time.Hour.Seconds(), "", palp, "-g", list)
	if err != nil {
		return err
	}
	decoder, answers := json.NewDecoder(bytes.NewReader(rows)), palpNumbers.FindAllSubmatch(lines, -1)
	for i, answer := range answers {
		var row struct {
			Points, H11, H21 int
			H31              *int
		}
		if err := decoder.Decode(&row); err != nil {
			return err
		}
		got := fmt.Sprintf("%d %d,%d", row.Points, row.H11, row.H21)
		if row.H31 != nil {
			got += fmt.Sprint(",", *row.H31)
		}
		if got != fmt.Sprintf("%s %s", answer[1], answer[2]) {
			return fmt.Errorf("polytope %d has %s, and for %s %s", i+1, got, palp, answer[0])
		}
	}
	if decoder.More() {
		return fmt.Errorf("%s answered for only %d polytopes", palp, len(answers))
	}
	b.printf("points and Hodge numbers, %d equal: ours %.3f s, %s -g %.3f s, ratio %.1f",
		len(answers), ours, palp, theirs, theirs/ours)
	return nil
}
