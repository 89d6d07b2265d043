package rundir

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/facetwork/facetwork/hopper"
)

type storedFind struct {
	Version int `json:"version"`
	hopper.Find
}

func findName(number int) string { return filepath.Join(findsDir, fmt.Sprintf("%06d", number)) }

// Record implements [hopper.Repository]. The find is on disk when it returns.
func (d *Dir) Record(ctx context.Context, find hopper.Find) error {
	d.writing.Lock()
	defer d.writing.Unlock()
	if d.Holds(find) {
		return nil
	}
	if err := d.writeFind(ctx, find); err != nil {
		return d.wrap(err)
	}
	d.last++
	return d.Pool.Record(ctx, find)
}

func (d *Dir) writeFind(ctx context.Context, find hopper.Find) error {
	var ext bytes.Buffer
	if err := d.game.Write(ctx, &ext, find); err != nil {
		return err
	}
	data, err := json.Marshal(storedFind{version, find})
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Join(d.path, findsDir), 0o777); err != nil {
		return err
	}
	// The .json goes last, since it is what makes the find count.
	if err := d.write(findName(d.last+1)+".ext", ext.Bytes()); err != nil {
		return err
	}
	return d.write(findName(d.last+1)+".json", data)
}

func (d *Dir) readFinds(ctx context.Context) ([]hopper.Find, error) {
	files, err := os.ReadDir(filepath.Join(d.path, findsDir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var numbers []int
	for _, file := range files {
		stem, isJSON := strings.CutSuffix(file.Name(), ".json")
		if number, err := strconv.Atoi(stem); isJSON && err == nil {
			numbers = append(numbers, number)
		}
	}
	slices.Sort(numbers)
	var finds []hopper.Find
	for _, d.last = range numbers {
		name := findName(d.last) + ".json"
		var stored storedFind
		err := d.readJSON(name, &stored)
		if err == nil {
			err = d.game.Verify(ctx, stored.Find)
		}
		switch {
		case err == nil:
			finds = append(finds, stored.Find)
		case !errors.Is(err, hopper.ErrInadmissible):
			return nil, fmt.Errorf("%s: %w", name, err)
		case d.warn != nil:
			d.warn(fmt.Sprintf("%s is left out: %v", filepath.Join(d.path, name), err))
		}
	}
	return finds, nil
}
