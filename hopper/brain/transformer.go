package brain

import (
	"math"
	"math/rand/v2"

	"github.com/facetwork/facetwork/internal/kernel"
)

// hintClasses is the number of classes of the auxiliary loss (A.11.5).
const hintClasses = 128

// The rows of the joint stage's positional encoding (A.11.1 and A.11.2).
const (
	tagHopTop = iota
	tagHopBottom
	tagTop
	tagBottom
	tagVertex
	tagProcessed
	tagRaw
	tags
)

type attention struct{ query, keyValue, out dense }

// A stage projects its input to its own width and applies its layers.
type stage struct {
	embed  dense
	layers []attention
}

// A transformer says where each layer of the network of A.11 lies in the weights.
type transformer struct {
	Sizes
	base, whole, joint            stage
	vertex, plane, head, hintHead []dense
	// all lists the layers in the order of the weights, which checkpoints rely on.
	all     []dense
	weights int
}

func newTransformer(s Sizes) *transformer {
	n := &transformer{Sizes: s}
	base, whole, equation := s.Heads*s.Base.Key, s.Heads*s.Whole.Key, s.Dim+1
	n.base = n.stage(s.Dim, s.Base)
	n.vertex = n.block(base, 2, base)
	n.whole = n.stage(base+2, s.Whole)
	n.plane = n.block(equation+features*count(s.Features), 3, whole)
	n.joint = n.stage(max(whole, equation)+tags, s.Joint)
	n.head = n.block(s.Heads*s.Joint.Key, 4, classes)
	n.hintHead = n.block(whole, 4, hintClasses)
	return n
}

func (n *transformer) dense(in, out int) dense {
	d := dense{n.weights, in, out}
	n.all = append(n.all, d)
	n.weights += d.size()
	return d
}

func (n *transformer) block(in, layers, out int) (block []dense) {
	for range layers - 1 {
		block, in = append(block, n.dense(in, n.Hidden)), n.Hidden
	}
	return append(block, n.dense(in, out))
}

func (n *transformer) stage(in int, size Stage) stage {
	width := n.Heads * size.Key
	s := stage{embed: n.dense(in, width)}
	for range size.Layers {
		s.layers = append(s.layers, attention{n.dense(width, width), n.dense(width, 2*width), n.dense(width, width)})
	}
	return s
}

// initial draws weights of variance 1/inputs, or twice that before a GELU. Residual
// branches start at zero, so that coordinates reach the joint stage unblurred, and
// so do the outputs, so that a new brain weighs all planes alike.
func (n *transformer) initial(r *rand.Rand) []float64 {
	w := make([]float64, n.weights)
	draw := func(d dense, gain float64) {
		for i := range d.size() {
			w[d.offset+i] = r.NormFloat64() * math.Sqrt(gain/float64(d.in+1))
		}
	}
	for _, s := range []stage{n.base, n.whole, n.joint} {
		draw(s.embed, 1)
		for _, layer := range s.layers {
			draw(layer.query, 1)
			draw(layer.keyValue, 1)
		}
	}
	for _, block := range [][]dense{n.vertex, n.plane, n.head, n.hintHead} {
		for _, d := range block[:len(block)-1] {
			draw(d, 2)
		}
	}
	// These two are the only way from the plane and the vertices to the head.
	draw(n.plane[len(n.plane)-1], 1)
	draw(n.joint.layers[len(n.joint.layers)-1].out, 1)
	return w
}

// selfAttend applies layers to x in place, within groups as in [tape.attend].
func (n *transformer) selfAttend(t *tape, layers []attention, x *matrix, lead, size int) {
	for _, layer := range layers {
		used, y := t.mark(), t.norm(x)
		q, kv := t.linear(layer.query, y), t.linear(layer.keyValue, y)
		t.accumulate(x, t.linear(layer.out, t.attend(n.Heads, q, kv, lead, size)))
		t.release(used)
	}
}

// encode does all the work that depends on the polytope alone.
func (n *transformer) encode(t *tape, s *scene) {
	vertices := s.points.cols
	tagBases := func(x *matrix, row int) {
		kernel.Fill(x.row(row)[:s.top], 1)
		kernel.Fill(x.row(row + 1)[s.top:vertices], 1)
	}
	x := t.linear(n.base.embed, s.points)
	n.selfAttend(t, n.base.layers, x, s.top, vertices-s.top)
	t.accumulate(x, t.feedForward(n.vertex, t.norm(x)))

	x = t.resize(x, x.rows+2, vertices)
	tagBases(x, x.rows-2)
	s.polytope = t.linear(n.whole.embed, x)
	n.selfAttend(t, n.whole.layers, s.polytope, vertices, vertices)

	x = t.resize(s.polytope, n.joint.embed.in, vertices)
	tagBases(x, x.rows-tags+tagTop)
	kernel.Fill(x.row(x.rows-tags+tagVertex), 1)
	s.tokens = t.linear(n.joint.embed, x)
	x = t.norm(s.tokens)
	s.keyValues = t.linear(n.joint.layers[0].keyValue, x)
	if len(n.joint.layers) > 1 {
		s.queries = t.linear(n.joint.layers[0].query, x)
	}
}

// chunk keeps the matrices of one call of logits within the processor's cache.
func (n *transformer) chunk() int {
	if len(n.joint.layers) > 1 {
		return lanes
	}
	return 8 * lanes
}

// planeTokens returns the processed planes and, a whole stride further on, the raw ones.
func (n *transformer) planeTokens(t *tape, s *scene, from, to int) *matrix {
	input := s.planes(t, from, to, n.Features)
	stride := input.stride
	x := t.zeroMatrix(n.joint.embed.in, 2*stride)
	t.move(span{x, 0, 1}, span{t.feedForward(n.plane, input), 0, 1}, input.cols)
	for i := range n.Dim + 1 {
		copy(x.row(i)[stride:], input.row(i))
	}
	// The paper writes a plane as a·x ≤ b.
	for j, b := range input.row(n.Dim) {
		x.row(n.Dim)[stride+j] = -b
	}
	tag := x.rows - tags
	kernel.Fill(x.row(tag + tagProcessed)[:stride], 1)
	kernel.Fill(x.row(tag + tagRaw)[stride:], 1)
	if s.Layer != 0 {
		kernel.Fill(x.row(tag+tagHopTop+count(s.Layer < 0)), 1)
	}
	return t.linear(n.joint.embed, x)
}

func (n *transformer) logits(t *tape, s *scene, from, to int) *matrix {
	planes, own, common := to-from, n.planeTokens(t, s, from, to), s.keyValues
	if len(n.joint.layers) > 1 {
		own, common = n.mix(t, s, own, planes), nil
	}
	// The head reads only the processed plane, so the last layer has no other query.
	last := n.joint.layers[len(n.joint.layers)-1]
	x, normed := t.resize(own, own.rows, planes), t.norm(own)
	q := t.linear(last.query, t.resize(normed, own.rows, planes))
	t.accumulate(x, t.linear(last.out, t.attendPerPlane(n.Heads, q, t.linear(last.keyValue, normed), common)))
	return t.feedForward(n.head, x)
}

// mix applies all joint layers but the last. They make the vertices depend on the
// plane, so each plane gets its own copy of them, laid out as [tape.attendPerPlane] wants.
func (n *transformer) mix(t *tape, s *scene, own *matrix, planes int) *matrix {
	stride, size := own.stride/2, s.points.cols+2
	join := func(ofPlanes, ofVertices *matrix) *matrix {
		x := t.zeroMatrix(ofPlanes.rows, planes*size)
		t.move(span{x, 0, size}, span{ofPlanes, 0, 1}, planes)
		t.move(span{x, 1, size}, span{ofPlanes, stride, 1}, planes)
		for j := range planes {
			t.move(span{x, j*size + 2, 1}, span{ofVertices, 0, 1}, size-2)
		}
		return x
	}
	x, first := join(own, s.tokens), n.joint.layers[0]
	used, normed := t.mark(), t.norm(own)
	q, kv := join(t.linear(first.query, normed), s.queries), join(t.linear(first.keyValue, normed), s.keyValues)
	t.accumulate(x, t.linear(first.out, t.attend(n.Heads, q, kv, size, size)))
	t.release(used)
	n.selfAttend(t, n.joint.layers[1:len(n.joint.layers)-1], x, size, size)

	y := t.zeroMatrix(x.rows, size*stride)
	for j := range planes {
		t.move(span{y, j, stride}, span{x, j * size, 1}, size)
	}
	return y
}

func (n *transformer) sideLoss(t *tape, s *scene) float64 {
	if s.Hint < 0 {
		return 0
	}
	return t.crossEntropy(t.feedForward(n.hintHead, t.mean(s.polytope)), min(s.Hint, hintClasses-1))
}
