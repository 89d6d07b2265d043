package brain

import (
	"encoding/binary"
	"hash/crc32"
	"math"
	"os"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/hopper"
)

func checkpoint(t testing.TB, l *Brain) []byte {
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
	q := randomQuestion(seeded(1), 9, 3, 20, -1)
	for name, l := range everyGuide(t) {
		feed(l, 2, 300)
		other := mustNew(t, Paper(3)) // its network is none of theirs
		other.training = l.training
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
		{checkpoint(t, mustNew(t, small(4))), "for dimension 4"},
		{with(16, 9), "Heads is 9"},
		{with(20, 1|2<<32), "count"}, // one layer fewer than its weights are for
		{with(52, math.MaxUint32), "should have"},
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
	assert.ErrorContains(t, new(Brain).UnmarshalBinary(good), "made by New")
	_, err := new(Brain).MarshalBinary()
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
	for file, want := range map[string][]float64{
		"testdata/transformer.v1": {0.32845719041553206, 0.33488499503728975, 0.32484380217330827},
		"testdata/linear.v1":      {0.3197207933043754, 0.29967457840935413, 0.27288954590236064},
	} {
		data, err := os.ReadFile(file)
		require.NoError(t, err)
		b := mustNew(t, Paper(3))
		require.NoError(t, b.UnmarshalBinary(data))
		assert.InEpsilonSlice(t, want, weigh(b, q), 1e-10)
		assert.Equal(t, data, checkpoint(t, b))
	}
}

func TestTheNetworkMayChangeWhileAgentsUseIt(t *testing.T) {
	var checkpoints [][]byte
	for _, l := range everyGuide(t) {
		checkpoints = append(checkpoints, checkpoint(t, l))
	}
	b, q := mustNew(t, tiny(1, false)), randomQuestion(seeded(1), 9, 3, 20, -1)
	var agents sync.WaitGroup
	for agent := range 3 {
		agents.Go(func() {
			for i := range 8 {
				assert.NoError(t, b.UnmarshalBinary(checkpoints[(agent+i)%len(checkpoints)]))
				feed(b, uint64(i), 70)
				assert.True(t, within(weigh(b, q), math.SmallestNonzeroFloat64, 1))
			}
		})
	}
	agents.Wait()
	assert.Zero(t, b.Stats().Malformed)
}

func FuzzUnmarshalBinary(f *testing.F) {
	s := small(3)
	s.Sizes = Sizes{Dim: 3, Heads: 1, Base: Stage{0, 2}, Whole: Stage{1, 2}, Joint: Stage{2, 2}, Hidden: 1}
	for _, l := range []*Brain{mustNew(f, s), linear(f)} {
		feed(l, 4, 100)
		f.Add(checkpoint(f, l))
	}
	q := randomQuestion(seeded(5), 6, 3, 4, 1)
	f.Fuzz(func(t *testing.T, data []byte) {
		l := mustNew(t, s)
		for _, data := range [][]byte{data, seal(data)} {
			if l.UnmarshalBinary(data) == nil {
				require.Equal(t, data, checkpoint(t, l))
				feed(l, 6, 64)
				require.True(t, within(weigh(l, q), math.SmallestNonzeroFloat64, 1))
				require.NoError(t, l.UnmarshalBinary(checkpoint(t, l)))
			}
		}
	})
}
