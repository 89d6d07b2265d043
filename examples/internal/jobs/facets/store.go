package facets

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/facetwork/facetwork/lattice/polyio/files"
	"github.com/facetwork/facetwork/normalform/census/store"
)

func (p *program) onDisk(ctx context.Context) (err error) {
	open := store.OpenReadOnly
	if len(p.Args)+len(p.merge)+len(p.remove) > 0 {
		open = store.Open
	}
	s, err := open(p.store)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.Close()) }()

	switch err := p.change(ctx, s); {
	case errors.Is(err, store.ErrOverlap):
		return fmt.Errorf("%w (give that shard's list first, to have it checked; -shards lists the shards)", err)
	case errors.Is(err, store.ErrChanged):
		return fmt.Errorf("%w (-shards lists the shards, and -remove takes one out)", err)
	case err != nil && ctx.Err() != nil:
		return fmt.Errorf("%w; the same command resumes the census", err)
	case err != nil:
		return err
	}
	return p.query(ctx, s)
}

func (p *program) change(ctx context.Context, s *store.Store) error {
	for _, id := range p.remove {
		if err := s.Remove(id); err != nil {
			return err
		}
	}
	if len(p.Args)+len(p.merge) == 0 {
		return nil
	}
	tried := map[int]bool{}
	if err := p.checkOldShards(ctx, s, tried); err != nil {
		return err
	}
	for _, path := range p.merge {
		if files.Same(path, p.store) {
			return fmt.Errorf("%s: a store cannot be merged into itself", path)
		}
		other, err := store.OpenReadOnly(path)
		if err != nil {
			return err
		}
		added, err := s.Merge(ctx, other)
		if err = errors.Join(err, other.Close()); err != nil {
			return err
		}
		if added == 0 {
			p.Warn(path + ": holds nothing new")
		}
		if err := p.checkOldShards(ctx, s, tried); err != nil {
			return err
		}
	}
	for _, path := range p.Args {
		options := &store.Options{Options: *p.options(), CommitEvery: p.commitEvery}
		shard, added, err := s.Add(ctx, shardName(path), p.source.RecordsOf(path), options)
		if err != nil {
			return err
		}
		if added < shard.Polytopes {
			p.Warn(fmt.Sprintf("%s: %d polytopes were counted already; %d are new", path, shard.Polytopes-added, added))
		}
	}
	return nil
}

// checkOldShards reads again the lists of unchecked shards, if they are where they were.
func (p *program) checkOldShards(ctx context.Context, s *store.Store, tried map[int]bool) error {
	shards, err := s.Shards()
	if err != nil {
		return err
	}
	for _, shard := range shards {
		if !shard.Unchecked || tried[shard.ID] || shardName(shard.Name) == "" {
			continue
		}
		tried[shard.ID] = true
		p.Warn(fmt.Sprintf("reading %v again, once, since the release that counted it did not look for repeats", shard))
		options := p.options()
		options.Warn = nil
		err := s.Check(ctx, shard.ID, p.source.RecordsOf(shard.Name), options)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err != nil {
			p.Warn(fmt.Sprintf("%v stays unchecked: %v", shard, err))
		}
	}
	return nil
}

// shardName is empty for a stream, whose name says nothing of its content.
func shardName(path string) string {
	info, err := os.Stat(path)
	if path == "-" || err != nil || !info.Mode().IsRegular() {
		return ""
	}
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}

func (p *program) query(ctx context.Context, s *store.Store) error {
	shards, err := s.Shards()
	if err != nil {
		return err
	}
	complete := true
	for _, shard := range shards {
		if !shard.Complete {
			complete = false
			p.Warn(fmt.Sprintf("%v is unfinished: the results are for its first %d records", shard, shard.Records))
		}
	}
	undecided, err := s.Undecided(ctx)
	if err != nil {
		return err
	}
	if undecided > 0 {
		p.Warn(fmt.Sprintf("the counts of polytopes are upper bounds: up to %d may be repeats, "+
			"which the release that made the store did not look for; "+
			"to settle it, add again the list of each shard that -shards shows as not checked", undecided))
	}
	switch err := p.report(s.Facets(ctx), complete); {
	case err != nil:
		return err
	case p.shards:
		return p.printShards(shards)
	case p.containing != nil:
		printOccurrence := p.occurrencePrinter()
		for o, err := range s.Containing(ctx, *p.containing) {
			if err == nil {
				err = printOccurrence(o)
			}
			if err != nil {
				return err
			}
		}
	case p.wantsSummary():
		summary, err := s.Summary(ctx)
		if err != nil {
			return err
		}
		return p.printSummary(summary, complete)
	}
	return nil
}
