package brain

import (
	"encoding/binary"
	"hash/crc32"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/hopper"
)

func checkpoint(t testing.TB, l *learner) []byte {
	data, err := l.MarshalBinary()
	require.NoError(t, err)
	return data
}

// seal gives data a right checksum.
func seal(data []byte) []byte {
	end := max(len(data)-crc32.Size, 0)
	return binary.LittleEndian.AppendUint32(slices.Clone(data[:end]), crc32.ChecksumIEEE(data[:end]))
}

func TestALoadedGuideAnswersAndTrainsAlike(t *testing.T) {
	others, q := everyGuide(t), randomQuestion(seeded(1), 9, 3, 20, -1)
	for name, l := range everyGuide(t) {
		feed(l, 2, 300)
		other := others[name]
		require.NotEqual(t, weigh(l, q), weigh(other, q), name)
		require.NoError(t, other.UnmarshalBinary(checkpoint(t, l)))
		assert.Equal(t, weigh(l, q), weigh(other, q), name)

		other.batch, other.samples = l.batch, l.samples
		l.step()
		other.step()
		assert.Equal(t, checkpoint(t, l), checkpoint(t, other), name)
	}
}

func TestBadCheckpointsAreRefused(t *testing.T) {
	l := mustNew(t, tiny(1, true))
	good := checkpoint(t, l)
	feed(l, 3, 200)
	before, start, n := checkpoint(t, l), binary.Size(header{}), len(l.gradient)
	with := func(offset int, value uint64) []byte {
		data := slices.Clone(good)
		binary.LittleEndian.PutUint64(data[offset:], value)
		return seal(data)
	}
	float := func(i int, v float64) []byte { return with(start+8*i, math.Float64bits(v)) }
	for _, c := range []struct {
		data []byte
		want string
	}{
		{nil, "not a checkpoint"},
		{[]byte(`{"weights": []}`), "not a checkpoint"},
		{good[:20], "cut short"},
		{good[:len(good)-1], "should have"},
		{slices.Concat(good, make([]byte, 1<<20)), "should have"},
		{with(8, 2), "version 2"},
		{with(12, 1<<31), "Dim:2147483648"},
		{checkpoint(t, &NewLinear().learner), "of a linear guide"},
		{checkpoint(t, mustNew(t, tiny(2, true))), "JointLayers:2"},
		{with(52, 7), "count"},
		{with(56, math.MaxUint64), "count"},
		{with(64, math.MaxUint64), "count"},
		{float(0, math.NaN()), "weight"},
		{float(n-1, 1e300), "weight"},
		{float(n, math.Inf(1)), "optimiser"},
		{float(3*n-1, -1), "optimiser"},
	} {
		assert.ErrorContains(t, l.UnmarshalBinary(c.data), c.want)
	}
	for i := 0; i < len(good); i += 1 + i/50 {
		data := slices.Clone(good)
		data[i] ^= 1 << (i % 8)
		assert.Error(t, l.UnmarshalBinary(data), "byte %d", i)
	}
	assert.Equal(t, before, checkpoint(t, l))
	assert.ErrorContains(t, NewLinear().UnmarshalBinary(good), "this is a linear guide")
	assert.ErrorContains(t, new(Brain).UnmarshalBinary(good), "made by New")
	_, err := new(Linear).MarshalBinary()
	assert.ErrorContains(t, err, "made by New")
}

// The files were written by version 1 and must never be rewritten. The answers pin
// the meaning of the weights as well as the layout of the bytes.
func TestVersion1FilesStillLoad(t *testing.T) {
	q := &hopper.Question{
		Points:  [][]float64{{1, 0, 1}, {0, 1, 1}, {-1, -2, 1}, {1, 2, -1}, {-2, 0, -1}, {1, -1, -1}},
		Planes:  [][]float64{{1, 0, 0, -1}, {0, 1, 0, 0}, {0, 0, 1, 1}},
		Through: []uint64{0b101001, 0b010001, 0b111000},
		Layer:   -1,
	}
	for _, c := range []struct {
		file string
		*learner
		want []float64
	}{
		{"testdata/transformer.v1", mustNew(t, tiny(2, true)),
			[]float64{0.32845719041553206, 0.33488499503728975, 0.32484380217330827}},
		{"testdata/linear.v1", &NewLinear().learner, []float64{0.3197207933043754, 0.29967457840935413, 0.27288954590236064}},
	} {
		data, err := os.ReadFile(c.file)
		require.NoError(t, err)
		require.NoError(t, c.UnmarshalBinary(data))
		assert.InEpsilonSlice(t, c.want, weigh(c.learner, q), 1e-10)
		assert.Equal(t, data, checkpoint(t, c.learner))
	}
}

func FuzzUnmarshalBinary(f *testing.F) {
	s := Small(3)
	s.Sizes = Sizes{Dim: 3, Heads: 1, Base: Stage{0, 2}, Whole: Stage{1, 2}, Joint: Stage{2, 2}, Hidden: 1}
	guides := func(t testing.TB) []*learner { return []*learner{mustNew(t, s), &NewLinear().learner} }
	for _, l := range guides(f) {
		feed(l, 4, 100)
		f.Add(checkpoint(f, l))
	}
	q := randomQuestion(seeded(5), 6, 3, 4, 1)
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, l := range guides(t) {
			for _, data := range [][]byte{data, seal(data)} {
				if l.UnmarshalBinary(data) == nil {
					require.Equal(t, data, checkpoint(t, l))
					feed(l, 6, 64)
					require.True(t, within(weigh(l, q), math.SmallestNonzeroFloat64, 1))
					require.NoError(t, l.UnmarshalBinary(checkpoint(t, l)))
				}
			}
		}
	})
}
