package triangulate

import (
	"context"
	"math/big"
	"slices"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/internal/lp"
	"github.com/facetwork/facetwork/triangulate/internal/front"
)

// Relation is a primitive affine relation among a minimal dependent set of
// points, a circuit: the coefficients, none zero, sum to zero, and so do the
// points weighted by them. Points increases.
type Relation struct {
	Points       []int
	Coefficients []*big.Int
}

// SecondaryCone returns the inequalities of the cone of heights that induce the
// triangulation: heights h do so exactly when the sum of Coefficients[i] times
// h[Points[i]] is positive for every relation. There is one for each circuit
// that spans an interior ridge or holds an unused point; some may be redundant.
func (t *Triangulation) SecondaryCone() []Relation {
	rows := t.conditions()
	cone := make([]Relation, len(rows))
	for i, r := range rows {
		cone[i] = relationOf(r)
	}
	return cone
}

func relationOf(r *lp.Row) Relation { return Relation{Points: r.Index, Coefficients: r.Coef.Bigs()} }

func (t *Triangulation) conditions() []*lp.Row {
	var rows []*lp.Row
	vectors := t.config.vectors
	for _, r := range t.ridges() {
		if len(r.apexes) == 2 {
			rows = append(rows, front.Relation(vectors, append(r.points, r.apexes[0]), r.apexes[1]))
		}
	}
	var unused []int
	for v, star := range t.stars() {
		if star == nil {
			unused = append(unused, v)
		}
	}
	for _, s := range t.simplices {
		if len(unused) == 0 {
			break
		}
		weights := barycentric(vectors, s)
		unused = slices.DeleteFunc(unused, func(v int) bool {
			if slices.ContainsFunc(weights, func(w exact.Vector) bool { return w.Dot(vectors[v]).Sign() < 0 }) {
				return false
			}
			rows = append(rows, front.Relation(vectors, s, v))
			return true
		})
	}
	// The two sides of a circuit are never both in one triangulation.
	slices.SortFunc(rows, func(a, b *lp.Row) int { return slices.Compare(a.Index, b.Index) })
	return slices.CompactFunc(rows, func(a, b *lp.Row) bool { return slices.Equal(a.Index, b.Index) })
}

// barycentric returns the linear forms that give a point's coordinates in a
// simplex, times the simplex's volume.
func barycentric(vectors exact.Matrix, simplex []int) exact.Matrix {
	forms, det := vectors.Pick(simplex).Transpose().Adjugate()
	if det.Sign() < 0 {
		for _, form := range forms {
			form.Negate()
		}
	}
	return forms
}

// Certificate proves that a triangulation is regular or that it is not.
type Certificate struct {
	// Heights, one for each point, induce the triangulation. It is nil if no
	// heights do.
	Heights []*big.Int
	// Otherwise Relations, which are inequalities of the secondary cone, sum
	// to zero with the positive Weights, so they cannot all be positive. This
	// is Farkas's lemma.
	Relations []Relation
	Weights   []*big.Int
}

// Regular reports which of the two the certificate proves.
func (c Certificate) Regular() bool { return c.Heights != nil }

// Regularity decides exactly whether the triangulation is regular.
func (t *Triangulation) Regularity(ctx context.Context) (Certificate, error) {
	rows, system := t.conditions(), lp.New(len(t.config.points))
	if len(rows) > rowsPerBatch {
		t.config.sortAlongSweep(rows)
	}
	// Most triangulations that are not regular have a small part that is not. So the
	// rows come in batches along the longest axis, until some of them contradict each other.
	for batch := range slices.Chunk(rows, max(rowsPerBatch, len(rows)/maxBatches)) {
		refuted, err := system.Refuted(ctx)
		if err != nil {
			return Certificate{}, err
		}
		if refuted {
			break
		}
		for _, r := range batch {
			system.Add(r)
		}
	}
	// Adding a constant to the heights changes nothing, so they may be taken
	// non-negative; and since each row sums to zero, y A <= 0 means y A = 0.
	proof, err := system.Solve(ctx)
	if err != nil {
		return Certificate{}, err
	}
	if proof.X != nil {
		return Certificate{Heights: proof.X.Bigs()}, nil
	}
	var c Certificate
	for i, y := range proof.Y {
		if !y.IsZero() {
			c.Relations, c.Weights = append(c.Relations, relationOf(rows[i])), append(c.Weights, y.Big())
		}
	}
	return c, nil
}

const (
	rowsPerBatch = 112
	maxBatches   = 8
)

// sortAlongSweep sorts rows by the last of their points that a sweep reaches.
func (c *Configuration) sortAlongSweep(rows []*lp.Row) {
	place := make([]int, len(c.points))
	for i, v := range c.sweepOrder() {
		place[v] = i
	}
	last := func(r *lp.Row) int {
		latest := 0
		for _, v := range r.Index {
			latest = max(latest, place[v])
		}
		return latest
	}
	slices.SortStableFunc(rows, func(a, b *lp.Row) int { return last(a) - last(b) })
}

// Verify reports whether a certificate is a valid proof for the triangulation.
// It does no search, and trusts nothing in the certificate.
func (t *Triangulation) Verify(c Certificate) bool {
	rows := t.conditions()
	if c.Regular() {
		heights, ok := fromBigs(c.Heights)
		return ok && len(heights) == len(t.config.points) &&
			!slices.ContainsFunc(rows, func(r *lp.Row) bool { return r.Dot(heights).Sign() <= 0 })
	}
	weights, ok := fromBigs(c.Weights)
	if !ok || len(weights) == 0 || len(weights) != len(c.Relations) {
		return false
	}
	sum := make(exact.Vector, len(t.config.points))
	for i, rel := range c.Relations {
		coef, ok := fromBigs(rel.Coefficients)
		ours := func(r *lp.Row) bool { return slices.Equal(r.Index, rel.Points) && r.Coef.Compare(coef) == 0 }
		if !ok || weights[i].Sign() <= 0 || !slices.ContainsFunc(rows, ours) {
			return false
		}
		for j, v := range rel.Points {
			sum[v] = sum[v].Add(weights[i].Mul(coef[j]))
		}
	}
	return sum.Content().IsZero()
}

func fromBigs(values []*big.Int) (exact.Vector, bool) {
	out := make(exact.Vector, len(values))
	for i, v := range values {
		if v == nil {
			return nil, false
		}
		out[i] = exact.FromBig(v)
	}
	return out, true
}
