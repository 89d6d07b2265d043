package twoface

// Options adjusts a search. Nil and the zero value are the defaults.
type Options struct {
	// Classes makes [All] list one triangulation of each class under the
	// polytope's automorphisms, and [Count] count the classes too.
	Classes bool
	// Budget is the most linear programs that [All] and [Count] may decide, or
	// that [Random] may decide for one triangulation; 0 is no limit. Past it the
	// error is a [triangulate.ErrBudget].
	Budget int64
	Seed   uint64
	// Progress, if not nil, is told of the work done so far, and of the total
	// if that is known, else 0. Calls do not overlap.
	Progress func(done, total int64)
}

func (o *Options) orDefault() Options {
	if o == nil {
		return Options{}
	}
	return *o
}
