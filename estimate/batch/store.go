package batch

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"

	"github.com/facetwork/facetwork/estimate"
	"github.com/facetwork/facetwork/internal/boltfile"
	"github.com/facetwork/facetwork/internal/wire"
)

var (
	resultsBucket = []byte("results")
	storeFormat   = boltfile.ResultsFormat("facetwork estimates", "1", resultsBucket)
)

// keyName stays when a release draws other samples. What an earlier one stored is still a
// sound result, and its output can be continued only with it.
const keyName = "estimate 2"

// key covers the back end and all that a worker is told of an entry, and so all that its
// result depends on. It starts with the line, so that a long run writes at one end of
// the store.
func (r *run) key(e *Entry) ([]byte, error) {
	name := keyName
	if !r.isNative() {
		name += fmt.Sprintf(" %T", r.Backend)
	}
	task, err := wire.EncodeTask(name, r.task(e))
	hash := sha256.Sum256(task)
	return append(binary.BigEndian.AppendUint64(nil, uint64(e.Record.Line)), hash[:16]...), err
}

// recall gives an entry its result if the store has it.
func (r *run) recall(e *Entry) error {
	if r.results == nil {
		return nil
	}
	key, err := r.key(e)
	if err != nil {
		return err
	}
	return r.results.Get(key, func(sealed []byte) error {
		data, err := boltfile.Unseal(sealed)
		if err != nil {
			return err
		}
		results, err := wire.Decode[[]estimate.Result](data)
		if err != nil || check(results, 1) != nil {
			return boltfile.ErrDamaged
		}
		e.Result = &results[0]
		return nil
	})
}

// finish gives an entry its result, and stores that.
func (r *run) finish(e *Entry, result estimate.Result) error {
	e.Result = &result
	if r.results == nil {
		return nil
	}
	key, err := r.key(e)
	if err != nil {
		return err
	}
	data, err := wire.Encode([]estimate.Result{result})
	if err == nil {
		r.results.Put(key, boltfile.Seal(data))
	}
	return err
}
