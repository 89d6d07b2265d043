// Package wire gives tasks and results the bytes in which they are sent and stored.
// A result is CBOR. A task is a line that names its job, and then CBOR. Equal values
// have equal bytes.
package wire

import (
	"bytes"

	"github.com/fxamacker/cbor/v2"
)

// The options are valid, so neither call fails.
var (
	encoder, _ = cbor.EncOptions{Sort: cbor.SortCanonical, TextMarshaler: cbor.TextMarshalerTextString}.EncMode()
	decoder, _ = cbor.DecOptions{TextUnmarshaler: cbor.TextUnmarshalerTextString}.DecMode()
)

// Encode returns a value as CBOR.
func Encode[T any](value T) ([]byte, error) { return encoder.Marshal(value) }

// Decode reads what [Encode] wrote.
func Decode[T any](data []byte) (value T, err error) {
	err = decoder.Unmarshal(data, &value)
	return value, err
}

// EncodeTask returns a task of the named job.
func EncodeTask[T any](job string, task T) ([]byte, error) {
	body, err := Encode(task)
	return append([]byte(job+"\n"), body...), err
}

// SplitTask returns the name of a task's job, and the rest for [Decode].
func SplitTask(task []byte) (job string, body []byte) {
	name, body, _ := bytes.Cut(task, []byte("\n"))
	return string(name), body
}
