package brain

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"slices"
)

const (
	magic   = "FWBRAIN\n"
	version = 1

	// Training comes near none of these limits. Its moments are at most
	// maxGradient, give or take rounding.
	maxWeight = 1e6
	maxMoment = 2 * maxGradient
	maxCount  = 1 << 62
	maxSteps  = math.MaxInt / 2
)

var errZero = errors.New("brain: only a brain made by New can be saved or loaded")

// A header starts a checkpoint. The weights, Adam's first and second moments and a
// CRC-32 of all that follow, little-endian throughout.
type header struct {
	Magic   [len(magic)]byte
	Version uint32
	Sizes   storedSizes
	Weights uint32
	Steps   uint64
	Samples [classes]uint64
}

// storedSizes are all zero for a regression, which serves any dimension.
type storedSizes struct {
	Dim, Heads, BaseLayers, BaseKey, WholeLayers, WholeKey, JointLayers, JointKey, Hidden, Features uint32
}

func (s Sizes) stored() storedSizes {
	return storedSizes{uint32(s.Dim), uint32(s.Heads), uint32(s.Base.Layers), uint32(s.Base.Key),
		uint32(s.Whole.Layers), uint32(s.Whole.Key), uint32(s.Joint.Layers), uint32(s.Joint.Key),
		uint32(s.Hidden), uint32(count(s.Features))}
}

// model returns the model of these sizes for a brain of the given dimension, and
// the number of its weights.
func (s storedSizes) model(dim int) (_ model, weights int, _ error) {
	if s == (storedSizes{}) {
		return regression{}, regressionLayer.size(), nil
	}
	if s.Dim != uint32(dim) {
		return nil, 0, fmt.Errorf("brain: the checkpoint is for dimension %d, and this brain for dimension %d", s.Dim, dim)
	}
	stage := func(layers, key uint32) Stage { return Stage{int(layers), int(key)} }
	network, err := Sizes{Dim: dim, Heads: int(s.Heads), Hidden: int(s.Hidden), Features: s.Features != 0,
		Base: stage(s.BaseLayers, s.BaseKey), Whole: stage(s.WholeLayers, s.WholeKey), Joint: stage(s.JointLayers, s.JointKey),
	}.network()
	if err != nil {
		return nil, 0, fmt.Errorf("%w, in the checkpoint", err)
	}
	return network, network.weights, nil
}

// MarshalBinary returns a checkpoint with the sizes, the weights, the optimiser's
// state and the counts of outcomes, but not the replay buffer. It waits for a
// training step in progress, and does not hold up Weigh or Learn.
func (b *Brain) MarshalBinary() ([]byte, error) {
	if b.current.Load() == nil {
		return nil, errZero
	}
	b.stepping.Lock()
	now := b.current.Load()
	_, m, v := b.adam.State()
	floats := slices.Concat(now.weights, m, v)
	b.stepping.Unlock()

	data, err := binary.Append(nil, binary.LittleEndian, header{[len(magic)]byte([]byte(magic)), version,
		now.sizes, uint32(len(now.weights)), uint64(now.steps), now.samples})
	if err == nil {
		data, err = binary.Append(data, binary.LittleEndian, floats)
	}
	if err != nil {
		return nil, fmt.Errorf("brain: %w", err)
	}
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data)), nil
}

// UnmarshalBinary loads a checkpoint for the brain's dimension. The stored network
// takes the place of the brain's, whatever its other [Sizes]; the replay buffer and
// [Training] stay. It may be called while agents use the brain. After an error nothing
// has changed.
func (b *Brain) UnmarshalBinary(data []byte) error {
	if b.current.Load() == nil {
		return errZero
	}
	h, err := readHeader(data)
	if err != nil {
		return err
	}
	model, n, err := h.Sizes.model(b.dim)
	if err != nil {
		return err
	}
	if h.Weights != uint32(n) || h.Steps > maxSteps || slices.Max(h.Samples[:]) > maxCount {
		return errors.New("brain: the checkpoint has a count that is out of range")
	}
	floats := make([]float64, 3*n)
	if _, err := binary.Decode(data[binary.Size(h):], binary.LittleEndian, floats); err != nil {
		return fmt.Errorf("brain: %w", err)
	}
	weights, m, v := slices.Clone(floats[:n]), floats[n:2*n], floats[2*n:]
	if !within(weights, -maxWeight, maxWeight) {
		return fmt.Errorf("brain: the checkpoint has a weight that is NaN or beyond ±%g", maxWeight)
	}
	if !within(m, -maxMoment, maxMoment) || !within(v, 0, maxMoment) {
		return errors.New("brain: the checkpoint's optimiser state is NaN or out of range")
	}

	b.stepping.Lock()
	defer b.stepping.Unlock()
	b.recording.Lock()
	defer b.recording.Unlock()
	b.start(&snapshot{model: model, sizes: h.Sizes, weights: weights, samples: h.Samples, steps: int(h.Steps)})
	b.adam.Restore(int(h.Steps), m, v)
	return nil
}

// readHeader checks the version, the length and the checksum.
func readHeader(data []byte) (h header, _ error) {
	if !bytes.HasPrefix(data, []byte(magic)) {
		return h, errors.New("brain: not a checkpoint of a guide")
	}
	if _, err := binary.Decode(data, binary.LittleEndian, &h); err != nil {
		return h, errors.New("brain: the checkpoint is cut short")
	}
	end := int64(binary.Size(h)) + 3*8*int64(h.Weights)
	switch {
	case h.Version != version:
		return h, fmt.Errorf("brain: the checkpoint has version %d, and this program reads version %d", h.Version, version)
	case int64(len(data)) != end+crc32.Size:
		return h, fmt.Errorf("brain: the checkpoint has %d bytes, and should have %d", len(data), end+crc32.Size)
	case crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]):
		return h, errors.New("brain: the checkpoint is damaged: its checksum is wrong")
	}
	return h, nil
}
