package estimate

import (
	"context"
	"math/big"

	"github.com/facetwork/facetwork/triangulate"
)

// affordable returns a [triangulate.ErrBudget] if a search is too large for the back end.
// Only the native one is known to keep a budget. Another may go through every fine
// triangulation, so it is given a configuration only if those are within the budget.
func (o Options) affordable(ctx context.Context, c *triangulate.Configuration, search *triangulate.Options) error {
	if _, native := o.Backend.(triangulate.Native); native {
		return nil
	}
	fine, err := triangulate.Count(ctx, c, &triangulate.Options{Fine: true, Budget: search.Budget, Workers: o.Workers})
	if err == nil && fine.Cmp(big.NewInt(search.Budget)) > 0 {
		return triangulate.ErrBudget
	}
	return err
}

// count makes an exact count through the back end.
func (o Options) count(ctx context.Context, c *triangulate.Configuration, search *triangulate.Options) (*big.Int, error) {
	if err := o.affordable(ctx, c, search); err != nil {
		return nil, err
	}
	return o.Backend.Count(ctx, c, search)
}
