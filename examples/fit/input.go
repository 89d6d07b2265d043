package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/facetwork/facetwork/eql"
	"github.com/facetwork/facetwork/eql/table"
	"github.com/facetwork/facetwork/examples/internal/cli"
)

// read hands use the table in a file, and adds the file's name and the flag that
// helps to any error.
func (p *program) read(path string, use func(*table.Table) error) error {
	t, err := cli.Read(path, func(r io.Reader, _ string) (*table.Table, error) { return table.Read(r, &p.format) })
	if _, named := errors.AsType[*fs.PathError](err); named {
		return err
	}
	if err == nil {
		for _, note := range t.Notes {
			p.Warn(path + ": " + note)
		}
		err = use(t)
	}
	hint := ""
	switch {
	case err == nil:
		return nil
	case errors.Is(err, table.ErrDecimal):
		hint = " (-decimal point or -decimal comma)"
	case errors.Is(err, table.ErrHeader):
		hint = " (-header yes or -header no)"
	case errors.Is(err, table.ErrText) && p.model == "":
		hint = " (-ignore leaves a column out)"
	}
	return fmt.Errorf("%s: %w%s", path, err, hint)
}

// columns returns the table's spelling of the names in a list.
func columns(t *table.Table, list string) ([]string, error) {
	if list == "" {
		return nil, nil
	}
	names := strings.Split(list, ",")
	if _, err := t.Find(list); err == nil {
		names = []string{list}
	}
	for i, name := range names {
		j, err := t.Find(name)
		if err != nil {
			return nil, err
		}
		names[i] = t.Names()[j]
	}
	return names, nil
}

func (p *program) readTraining(path string) (d *eql.Data, err error) {
	err = p.read(path, func(t *table.Table) error {
		inputs, err1 := columns(t, p.inputs)
		ignored, err2 := columns(t, p.ignore)
		targets, err3 := columns(t, p.target)
		if err := errors.Join(err1, err2, err3); err != nil {
			return err
		}
		if start := p.search.Start; start != nil && inputs == nil {
			inputs = start.Inputs()
			if targets == nil {
				targets = []string{start.Target()}
			}
		}
		for _, name := range t.Words() {
			if inputs == nil && !slices.Contains(ignored, name) && !slices.Contains(targets, name) {
				p.Warn(fmt.Sprintf("%s: leaving out the column %q, which holds words", path, name))
				ignored = append(ignored, name)
			}
		}
		rest := slices.DeleteFunc(t.Names(), func(name string) bool { return slices.Contains(ignored, name) })
		if targets == nil && len(rest) > 0 {
			targets = rest[len(rest)-1:]
			p.Warn(fmt.Sprintf("%s: learning the last column, %q; -target names another", path, targets[0]))
		}
		if len(targets) != 1 {
			return errors.New("exactly one column must be the target")
		}
		target := targets[0]
		if inputs == nil {
			inputs = slices.DeleteFunc(rest, func(name string) bool { return name == target })
		}
		d, err = t.Data(slices.DeleteFunc(inputs, func(name string) bool { return slices.Contains(ignored, name) }), target)
		return err
	})
	return d, err
}

// readTest returns nil if there is no -test.
func (p *program) readTest(inputs []string, target string) (d *eql.Data, err error) {
	if p.test != "" {
		err = p.read(p.test, func(t *table.Table) error {
			d, err = t.Data(inputs, target)
			return err
		})
	}
	return d, err
}

func (p *program) readInputs(path string, inputs []string) (rows [][]float64, lines []int, err error) {
	err = p.read(path, func(t *table.Table) error {
		rows, err = t.Numbers(inputs)
		lines = t.Lines()
		return err
	})
	return rows, lines, err
}

func loadModel(path string) (*eql.Model, error) {
	data, err := cli.Read(path, func(r io.Reader, _ string) ([]byte, error) {
		return io.ReadAll(io.LimitReader(r, eql.MaxModelBytes+1))
	})
	if err != nil {
		return nil, err
	}
	m, err := eql.Load(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

// pendulum returns periods, timed to 5 ms, for lengths from lo to hi metres under
// the gravity of anything from the Moon to Jupiter.
func pendulum(lo, hi float64) *eql.Data {
	rng := rand.New(rand.NewPCG(1, math.Float64bits(lo)))
	d := &eql.Data{Names: []string{"length", "g"}, Target: "period"}
	for range 200 {
		length, g := lo+(hi-lo)*rng.Float64(), 1.6+23*rng.Float64()
		d.X, d.Y = append(d.X, []float64{length, g}), append(d.Y, 2*math.Pi*math.Sqrt(length/g)+0.005*rng.NormFloat64())
	}
	return d
}
