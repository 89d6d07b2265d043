package main

import (
	"context"
	"sync"

	"github.com/facetwork/facetwork/triangulate/threefold"
)

// data computes each part of a threefold's data when it is first asked for.
type data struct {
	choice
	ambient   func() (*threefold.Ambient, error)
	threefold func() (*threefold.Threefold, error)
	mori      func() (*threefold.Cone, error)
	tip       func() (threefold.Tip, error)
	// point is where the volumes are taken.
	point   func() ([]float64, error)
	volumes func() (threefold.Volumes, error)
}

// then returns f of an earlier value, computed at most once.
func then[A, B any](earlier func() (A, error), f func(A) (B, error)) func() (B, error) {
	return sync.OnceValues(func() (b B, err error) {
		a, err := earlier()
		if err != nil {
			return b, err
		}
		return f(a)
	})
}

func (p *program) newData(ctx context.Context, c choice) *data {
	d := &data{choice: c}
	d.ambient = sync.OnceValues(func() (*threefold.Ambient, error) { return c.findAmbient(ctx, p.app.Seed) })
	if c.faces != nil {
		d.threefold = sync.OnceValues(func() (*threefold.Threefold, error) { return c.family.OfTwoFaces(c.faces) })
	} else {
		d.threefold = then(d.ambient, func(a *threefold.Ambient) (*threefold.Threefold, error) { return a.Threefold(), nil })
	}
	d.mori = then(d.ambient, func(a *threefold.Ambient) (*threefold.Cone, error) {
		if p.walls {
			return a.WallCurves()
		}
		return a.Mori(ctx)
	})
	d.tip = then(d.mori, func(mori *threefold.Cone) (threefold.Tip, error) { return mori.Tip(ctx) })
	d.point = func() ([]float64, error) {
		if p.kahler != nil {
			return p.kahler, nil
		}
		tip, err := d.tip()
		return tip.Point, err
	}
	d.volumes = then(d.point, func(point []float64) (threefold.Volumes, error) {
		x, err := d.threefold()
		if err != nil {
			return threefold.Volumes{}, err
		}
		return x.Volumes(point)
	})
	return d
}
