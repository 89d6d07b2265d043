package census

import (
	"context"
	"errors"

	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/lattice/polyio"
	"github.com/facetwork/facetwork/normalform"
)

const (
	taskRecords = 512
	// maxTasks bounds the records held. More would not help, since one goroutine reads them all.
	maxTasks = 32
)

// A Remote gets a task to [Work] on another machine, and passes the result to accept,
// which refuses a malformed one. If it returns [errors.ErrUnsupported], the task is done
// here. Package hopper/swarm makes one.
type Remote = func(ctx context.Context, task Task, accept func(Result) error) error

// A Task is some records to describe.
type Task struct {
	Filter  lattice.Filter
	Records []taskRecord
}

type taskRecord struct {
	Points           []lattice.Point
	Side             lattice.Side
	MaybeHomogeneous bool
}

// A Result has an entry for each record of a [Task], and each distinct facet once.
type Result struct {
	Keys    []normalform.Form
	Entries []resultEntry
}

type resultEntry struct {
	Centre lattice.Point
	H11    int
	ID     ID
	// Facets pairs an index into Keys with a count.
	Facets [][2]int
}

// Work does a task on one goroutine.
func Work(ctx context.Context, t Task) (r Result, _ error) {
	index := map[normalform.Form]int{}
	for _, given := range t.Records {
		record := polyio.Record{Points: given.Points, Side: given.Side, MaybeHomogeneous: given.MaybeHomogeneous}
		e, err := describeRecord(ctx, record, t.Filter)
		if err != nil {
			return r, err
		}
		entry := resultEntry{Centre: e.Centre, H11: e.H11, ID: e.ID}
		for _, m := range e.Facets {
			if _, known := index[m.Form]; !known {
				index[m.Form], r.Keys = len(r.Keys), append(r.Keys, m.Form)
			}
			entry.Facets = append(entry.Facets, [2]int{index[m.Form], m.Count})
		}
		r.Entries = append(r.Entries, entry)
	}
	return r, nil
}

func (o *Options) describeElsewhere(ctx context.Context, records []polyio.Record) (entries []Entry, err error) {
	t := Task{Filter: o.Filter}
	for _, r := range records {
		if r.SideOpen != nil {
			return nil, errors.ErrUnsupported
		}
		t.Records = append(t.Records, taskRecord{r.Points, r.Side, r.MaybeHomogeneous})
	}
	err = o.Remote(ctx, t, func(r Result) (err error) {
		entries, err = r.entries(records)
		return err
	})
	return entries, err
}

func (r Result) entries(records []polyio.Record) (entries []Entry, _ error) {
	if len(r.Entries) != len(records) {
		return nil, errors.New("the entries are not one for each record")
	}
	for i, e := range r.Entries {
		entry := Entry{Record: records[i], Side: records[i].Side, Centre: e.Centre, H11: e.H11, ID: e.ID}
		for _, pair := range e.Facets {
			form, count := pair[0], pair[1]
			if form < 0 || form >= len(r.Keys) || r.Keys[form] == (normalform.Form{}) || count < 1 || e.H11 < 0 {
				return nil, errors.New("an entry is malformed")
			}
			entry.Facets = append(entry.Facets, Multiplicity{Form: r.Keys[form], Count: count})
		}
		entries = append(entries, entry)
	}
	return entries, nil
}
