package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/lattice/polyio"
	"github.com/facetwork/facetwork/normalform/census"
	"github.com/facetwork/facetwork/triangulate"
)

func (b *bench) v26() string { return filepath.Join(b.data, "v26.gz") }

// normalForms gives PALP the file already unpacked, and us the gzip.
func (b *bench) normalForms(ctx context.Context) error {
	_, text, err := b.run(ctx, command{args: []string{"gzip", "-dc", b.v26()}})
	plain := filepath.Join(b.dir, "v26.txt")
	if err := errors.Join(err, os.WriteFile(plain, text, 0o600)); err != nil {
		return err
	}
	seconds, outputs, err := b.race(ctx, 5, b.ours("0", "polytope", "-only", "normal_form", b.v26()),
		command{cores: "0", args: []string{"poly-4d.x", "-N", plain}}, b.ours("0", "facets", b.v26()))
	if err != nil {
		return err
	}
	ours, n := json.NewDecoder(bytes.NewReader(outputs[0])), 0
	for theirs, err := range polyio.Read(bytes.NewReader(outputs[1]), "PALP", nil) {
		var row struct {
			Form []lattice.Point `json:"normal_form"`
		}
		if err := errors.Join(err, ours.Decode(&row)); err != nil {
			return err
		}
		n++
		if !slices.EqualFunc(row.Form, theirs.Points, slices.Equal) {
			return fmt.Errorf("normal form %d differs from PALP's", n)
		}
	}
	b.printf("normal forms, %d equal: ours %.2f s, poly-4d.x -N %.2f s, ratio %.1f", n, seconds[0], seconds[1],
		seconds[1]/seconds[0])
	b.printf("census of the same list: %.2f s, or %.2f of PALP's time", seconds[2], seconds[2]/seconds[1])
	return nil
}

// facetsBySize returns the 2-skeletons of the distinct facets in v26.gz by their
// number of points, each list in a random order.
func (b *bench) facetsBySize(ctx context.Context) (map[int][]*triangulate.Configuration, error) {
	bySize := map[int][]*triangulate.Configuration{}
	for facet, err := range census.DistinctFacets(ctx, b.v26()) {
		if err != nil {
			return nil, err
		}
		c, err := triangulate.Skeleton(ctx, facet, 2)
		if err != nil {
			return nil, err
		}
		bySize[len(c.Points())] = append(bySize[len(c.Points())], c)
	}
	for size, list := range bySize {
		rand.New(rand.NewPCG(b.app.Seed, uint64(size))).Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
	}
	return bySize, nil
}

// facetFiles writes n random facets with from low to high fine triangulations,
// taking the given sizes in turn, in TOPCOM's format.
func (b *bench) facetFiles(ctx context.Context, n int, low, high int64, sizes ...int) ([]string, error) {
	bySize, err := b.facetsBySize(ctx)
	if err != nil {
		return nil, err
	}
	var files []string
	for i := 0; len(files) < n; i++ {
		list := bySize[sizes[i%len(sizes)]]
		if i/len(sizes) >= len(list) {
			return nil, errors.New("too few facets of that size")
		}
		c := list[i/len(sizes)]
		count, err := triangulate.Count(ctx, c, &triangulate.Options{Fine: true})
		if err != nil {
			return nil, err
		}
		if count.Int64() < low || count.Int64() > high {
			continue
		}
		text, err := polyio.AppendTOPCOM(nil, c.Points(), nil)
		files = append(files, filepath.Join(b.dir, fmt.Sprint("facet", i)))
		if err := errors.Join(err, os.WriteFile(files[len(files)-1], text, 0o600)); err != nil {
			return nil, err
		}
	}
	return files, nil
}

func (b *bench) counts(ctx context.Context) error {
	files, err := b.facetFiles(ctx, 10, 1e6, 1e7, 14, 15, 16)
	if err != nil {
		return err
	}
	var ratios []float64
	for _, file := range files {
		theirs, text, err := b.run(ctx, command{cores: "0", stdin: file, args: []string{"topcom-points2nallfinetriangs"}})
		if err != nil {
			return err
		}
		ours, outputs, err := b.race(ctx, 5, b.ours("0", "count", "-fine", file))
		if err != nil {
			return err
		}
		count := strings.TrimSpace(string(text))
		if !bytes.Contains(outputs[0], []byte(`"count":"`+count+`"`)) {
			return fmt.Errorf("TOPCOM counts %s, and we print %s", count, outputs[0])
		}
		ratios = append(ratios, theirs.wall/ours[0])
		b.printf("  %8s fine: ours %.1f ms, points2nallfinetriangs %.1f s, ratio %.0f", count, 1000*ours[0], theirs.wall,
			theirs.wall/ours[0])
	}
	b.printf("fine counts, 10 equal: median ratio %.0f, from %.0f to %.0f", median(ratios), slices.Min(ratios),
		slices.Max(ratios))
	return nil
}

// regularListing takes for each facet the quicker of TOPCOM's two listers.
func (b *bench) regularListing(ctx context.Context) error {
	files, err := b.facetFiles(ctx, 5, 5e3, 2e4, 11, 12)
	if err != nil {
		return err
	}
	var ratios []float64
	for _, file := range files {
		theirs, lists, err := b.race(ctx, 1,
			command{cores: "0", stdin: file, args: []string{"topcom-points2finetriangs", "--regular"}},
			command{cores: "0", stdin: file, args: []string{"topcom-points2allfinetriangs", "--regular"}})
		if err != nil {
			return err
		}
		ours, outputs, err := b.race(ctx, 5, b.ours("0", "count", "-fine", "-regular", "-list", file))
		if err != nil {
			return err
		}
		n := bytes.Count(outputs[0], []byte(`"simplices"`))
		if want := bytes.Count(lists[1], []byte(":=")); n != want {
			return fmt.Errorf("TOPCOM lists %d, and we list %d", want, n)
		}
		ratios = append(ratios, slices.Min(theirs)/ours[0])
		b.printf("  %6d listed: ours %.1f ms, TOPCOM by flips %.1f s, by extension %.1f s", n, 1000*ours[0], theirs[0], theirs[1])
	}
	b.printf("fine regular listings, 5 of equal length: median ratio %.0f, from %.0f to %.0f", median(ratios),
		slices.Min(ratios), slices.Max(ratios))
	return nil
}

var clock = regexp.MustCompile(`"seconds":[^,]*`)

// workers also times two one-core processes at once, which is the most that the
// machine's two cores can give.
func (b *bench) workers(ctx context.Context) error {
	files, err := b.facetFiles(ctx, 1, 1e9, 1e10, 18, 19)
	if err != nil {
		return err
	}
	for _, job := range [][]string{{"polytope", "-only", "normal_form", b.v26()}, {"count", "-fine", files[0]},
		{"hirsch", "-goal", "7", "-turns", "128"}} {
		on := func(cores string) command { return b.ours(cores, job[0], job[1:]...) }
		seconds, outputs, err := b.race(ctx, 5, on("0"), on("0,1"))
		if err != nil {
			return err
		}
		if !bytes.Equal(clock.ReplaceAll(outputs[0], nil), clock.ReplaceAll(outputs[1], nil)) {
			return errors.New("the output depends on the number of workers")
		}
		var both errgroup.Group
		var each [2]float64
		for core := range each {
			both.Go(func() error {
				s, _, err := b.race(ctx, 3, on(fmt.Sprint(core)))
				if err == nil {
					each[core] = s[0]
				}
				return err
			})
		}
		if err := both.Wait(); err != nil {
			return err
		}
		b.printf("%s: one worker %.2f s, two %.2f s, ratio %.2f (two separate processes: %.2f)",
			job[0], seconds[0], seconds[1], seconds[0]/seconds[1], seconds[0]/each[0]+seconds[0]/each[1])
	}
	return nil
}
