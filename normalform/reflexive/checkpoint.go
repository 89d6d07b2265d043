package reflexive

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/klauspost/compress/zstd"

	"github.com/facetwork/facetwork/internal/outfile"
)

// A checkpoint is one Zstandard frame, which has a checksum. It holds a
// checkpointHead and then, for each bucket in use, a bucketHead, the keys and the
// coordinates, all little-endian.
type checkpointHead struct {
	Magic                [16]byte
	Version, Dim, MaxH11 uint32
}

type bucketHead struct {
	H11, NumVertices, Size uint32
	Done                   [numMoves]uint32
}

const (
	checkpointVersion = 1
	// Reading goes a piece at a time, so that a damaged size cannot claim memory.
	checkpointPiece = 1 << 14
)

var checkpointMagic = [16]byte([]byte("facetwork walk\r\n"))

// save replaces the file only once the new one is whole and on disk.
func (s *store) save(path string) error {
	if err := outfile.Write(path, s.write); err != nil {
		return fmt.Errorf("cannot save the checkpoint: %w", err)
	}
	return nil
}

func (s *store) write(w io.Writer) error {
	z, err := zstd.NewWriter(w, zstd.WithEncoderLevel(zstd.SpeedFastest))
	if err != nil {
		return err
	}
	put := func(part any) { err = cmp.Or(err, binary.Write(z, binary.LittleEndian, part)) }
	put(checkpointHead{checkpointMagic, checkpointVersion, uint32(s.dim), uint32(s.maxH11)})
	for h11 := range s.buckets {
		for n, b := range s.buckets[h11] {
			if len(b.keys) == 0 {
				continue
			}
			head := bucketHead{H11: uint32(h11), NumVertices: uint32(n), Size: uint32(len(b.keys))}
			for k, done := range b.done {
				head.Done[k] = uint32(done)
			}
			put(head)
			put(b.keys)
			put(b.coordinates)
		}
	}
	return errors.Join(err, z.Close())
}

// load fills an empty store from the file, and reports false if there is none.
func (s *store) load(path string) (bool, error) {
	f, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	if err := errors.Join(s.read(f), f.Close()); err != nil {
		return false, fmt.Errorf("cannot resume from %s: %w", path, err)
	}
	return true, nil
}

func (s *store) read(r io.Reader) error {
	z, err := zstd.NewReader(r, zstd.WithDecoderMaxWindow(1<<24))
	if err != nil {
		return err
	}
	defer z.Close()
	var head checkpointHead
	switch err := binary.Read(z, binary.LittleEndian, &head); {
	case err != nil || head.Magic != checkpointMagic:
		return errors.New("it is damaged, or no checkpoint")
	case head.Version != checkpointVersion:
		return fmt.Errorf("it has version %d, and this release reads version %d", head.Version, checkpointVersion)
	case int(head.Dim) != s.dim:
		return fmt.Errorf("it is of a walk in dimension %d", head.Dim)
	case int(head.MaxH11) != s.maxH11:
		return fmt.Errorf("it is of a walk up to h11 = %d", head.MaxH11)
	}
	for {
		var b bucketHead
		if err = binary.Read(z, binary.LittleEndian, &b); errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = s.readBucket(z, b)
		}
		if err != nil {
			return fmt.Errorf("it is damaged: %w", err)
		}
	}
}

func (s *store) readBucket(r io.Reader, head bucketHead) error {
	if head.H11 >= uint32(len(s.buckets)) || head.NumVertices <= uint32(s.dim) || head.NumVertices > maxVertices ||
		slices.Max(head.Done[:]) > head.Size {
		return errors.New("a number is out of range")
	}
	b, size := &s.buckets[head.H11][head.NumVertices], int(head.Size)
	if len(b.keys) > 0 {
		return errors.New("a part is repeated")
	}
	piece := make([]uint64, min(size, checkpointPiece))
	for len(b.keys) < size {
		piece = piece[:min(len(piece), size-len(b.keys))]
		if err := binary.Read(r, binary.LittleEndian, piece); err != nil {
			return err
		}
		for _, key := range piece {
			if key == 0 || !s.keys.add(key) {
				return errors.New("a polytope is repeated")
			}
		}
		b.keys = append(b.keys, piece...)
	}
	for k, done := range head.Done {
		b.done[k] = int(done)
	}
	s.counts[b.h11] += size
	b.coordinates = make([]byte, 4*b.numVertices*size)
	_, err := io.ReadFull(r, b.coordinates)
	return err
}
