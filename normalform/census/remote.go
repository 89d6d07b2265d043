package census

import (
	"context"
	"errors"

	"github.com/facetwork/facetwork/internal/parallel"
	"github.com/facetwork/facetwork/internal/wire"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/lattice/polyio"
	"github.com/facetwork/facetwork/normalform"
)

const (
	job wire.Job[task, result] = "census 2"

	taskRecords = 512
	// maxTasks bounds the records held. More would not help, since one goroutine reads them all.
	maxTasks = 32
)

type task struct {
	Filter  lattice.Filter
	Records []taskRecord
}

type taskRecord struct {
	Points           []lattice.Point
	Side             lattice.Side
	MaybeHomogeneous bool
}

type result struct {
	// Keys are those of the distinct forms.
	Keys    [][]byte
	Entries []resultEntry
}

type resultEntry struct {
	Centre lattice.Point
	H11    int
	ID     ID
	// Facets pairs an index into Keys with a count.
	Facets [][2]int
}

// Work does a task that [Options.Remote] was given, on one goroutine.
func Work(ctx context.Context, data []byte) ([]byte, error) {
	return job.Work(ctx, data, func(ctx context.Context, t task) (r result, _ error) {
		index := map[normalform.Form]int{}
		for _, record := range t.Records {
			e, err := describeRecord(ctx, polyio.Record{Points: record.Points, Side: record.Side, MaybeHomogeneous: record.MaybeHomogeneous}, t.Filter)
			if err != nil {
				return r, err
			}
			entry := resultEntry{Centre: e.Centre, H11: e.H11, ID: e.ID}
			for _, m := range e.Facets {
				if _, known := index[m.Form]; !known {
					index[m.Form], r.Keys = len(r.Keys), append(r.Keys, []byte(m.Form.Key()))
				}
				entry.Facets = append(entry.Facets, [2]int{index[m.Form], m.Count})
			}
			r.Entries = append(r.Entries, entry)
		}
		return r, nil
	})
}

func (o *Options) describeElsewhere(ctx context.Context, records []polyio.Record) (entries []Entry, err error) {
	t := task{Filter: o.Filter}
	for _, r := range records {
		if r.SideOpen != nil {
			return nil, parallel.ErrOneByOne
		}
		t.Records = append(t.Records, taskRecord{r.Points, r.Side, r.MaybeHomogeneous})
	}
	_, err = job.Call(ctx, o.Remote, t, func(r result) (err error) {
		entries, err = r.entries(records)
		return err
	})
	return entries, err
}

func (r result) entries(records []polyio.Record) (entries []Entry, err error) {
	if err := wire.Expect(len(r.Entries), len(records)); err != nil {
		return nil, err
	}
	forms := make([]normalform.Form, len(r.Keys))
	for i, key := range r.Keys {
		if forms[i], err = normalform.ParseKey(string(key)); err != nil {
			return nil, err
		}
	}
	for i, e := range r.Entries {
		entry := Entry{Record: records[i], Side: records[i].Side, Centre: e.Centre, H11: e.H11, ID: e.ID}
		for _, pair := range e.Facets {
			if pair[0] < 0 || pair[0] >= len(forms) || pair[1] < 1 || e.H11 < 0 {
				return nil, errors.New("an entry is malformed")
			}
			entry.Facets = append(entry.Facets, Multiplicity{Form: forms[pair[0]], Count: pair[1]})
		}
		entries = append(entries, entry)
	}
	return entries, nil
}
