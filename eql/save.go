package eql

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
)

// MaxModelBytes is the size of the largest file that Load accepts.
const MaxModelBytes = 512 << 20

const (
	formatName    = "facetwork/eql"
	networkFormat = "facetwork/eql-network"
	formatVersion = 1
)

type fileHeader struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

type modelFile struct {
	fileHeader
	Inputs   []column    `json:"inputs"`
	Target   column      `json:"target"`
	Layers   []layerFile `json:"layers"`
	Factored bool        `json:"factored,omitempty"`
}

type layerFile struct {
	Units   []groupFile `json:"units"`
	Dropout float64     `json:"dropout,omitempty"`
	Weights []weightRow `json:"weights"`
}

// weightRow refuses the nulls that some programs write for NaN, which would read as 0.
type weightRow []float64

func (w *weightRow) UnmarshalJSON(data []byte) error {
	if bytes.Contains(data, []byte("null")) {
		return errors.New("a weight is null")
	}
	return json.Unmarshal(data, (*[]float64)(w))
}

type groupFile struct {
	Unit  string `json:"unit"`
	Count int    `json:"count"`
}

// Save writes the model as versioned JSON. [Load] restores every weight exactly.
func (m *Model) Save(w io.Writer) error {
	if m.net == nil {
		return errUntrained
	}
	f := modelFile{fileHeader: fileHeader{formatName, formatVersion}, Inputs: m.inputs, Target: m.target,
		Layers: m.net.file(), Factored: m.factored}
	return json.NewEncoder(w).Encode(f)
}

type networkFile struct {
	fileHeader
	Inputs int         `json:"inputs"`
	Layers []layerFile `json:"layers"`
}

// Save writes the network as versioned JSON. [LoadNetwork] restores every weight exactly.
func (n *Network) Save(w io.Writer) error {
	if n.layers == nil {
		return errNoLayers
	}
	return json.NewEncoder(w).Encode(networkFile{fileHeader{networkFormat, formatVersion}, n.layers[0].in, n.file()})
}

func (n *Network) file() (layers []layerFile) {
	for i := range n.layers {
		l := &n.layers[i]
		lf := layerFile{Dropout: l.Dropout}
		for _, g := range l.Units {
			lf.Units = append(lf.Units, groupFile{g.Unit.Name, g.Count})
		}
		for r := range l.rows {
			lf.Weights = append(lf.Weights, l.row(n.w, r))
		}
		layers = append(layers, lf)
	}
	return layers
}

var errUntrained = errors.New("eql: the model was neither trained nor loaded")

// Load reads what [Model.Save] wrote, in this release or an earlier one. Units of
// your own that the model uses must be passed as custom.
func Load(data []byte, custom ...*Unit) (*Model, error) {
	f, err := decode[modelFile](data, formatName, "model")
	if err != nil {
		return nil, err
	}
	m := &Model{frame: frame{f.Inputs, f.Target}, factored: f.Factored}
	if err := checkNames(m.Inputs()); err != nil {
		return nil, err
	}
	for _, c := range append(slices.Clone(f.Inputs), f.Target) {
		if c.Scale <= 0 {
			return nil, fmt.Errorf("eql: damaged model: the scale of %q is %v", c.Name, c.Scale)
		}
	}
	m.net, err = loadLayers(len(f.Inputs), f.Layers, custom)
	if err != nil {
		return nil, err
	}
	if _, outputs := m.net.Dims(); outputs != 1 {
		return nil, fmt.Errorf("eql: the last layer has %d units, not 1", outputs)
	}
	return m, nil
}

// LoadNetwork reads what [Network.Save] wrote. Units of your own that the network
// uses must be passed as custom.
func LoadNetwork(data []byte, custom ...*Unit) (*Network, error) {
	f, err := decode[networkFile](data, networkFormat, "network")
	if err != nil {
		return nil, err
	}
	return loadLayers(f.Inputs, f.Layers, custom)
}

func decode[File modelFile | networkFile](data []byte, format, what string) (f File, err error) {
	if len(data) > MaxModelBytes {
		return f, fmt.Errorf("eql: a %s may take at most %d bytes", what, MaxModelBytes)
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	var h fileHeader
	if err := json.Unmarshal(data, &h); err != nil {
		return f, fmt.Errorf("eql: not a saved %s: %w", what, err)
	}
	if h.Format != format {
		return f, fmt.Errorf("eql: not a saved %s: its format is %q, not %q", what, h.Format, format)
	}
	if h.Version != formatVersion {
		return f, fmt.Errorf("eql: the %s has format version %d; this release reads version %d",
			what, h.Version, formatVersion)
	}
	if err := json.Unmarshal(data, &f); err != nil {
		return f, fmt.Errorf("eql: damaged %s: %w", what, err)
	}
	return f, nil
}

func loadLayers(inputs int, files []layerFile, custom []*Unit) (*Network, error) {
	layers, err := architecture(files, custom)
	if err != nil {
		return nil, err
	}
	n, err := buildNetwork(inputs, layers)
	if err != nil {
		return nil, err
	}
	for i, lf := range files {
		l := &n.layers[i]
		ragged := slices.ContainsFunc(lf.Weights, func(row weightRow) bool { return len(row) != l.in+1 })
		if ragged || len(lf.Weights) != l.rows {
			return nil, fmt.Errorf("eql: damaged model: layer %d needs %d rows of %d weights", i+1, l.rows, l.in+1)
		}
		for r, row := range lf.Weights {
			copy(l.row(n.w, r), row)
		}
	}
	return n, nil
}

func architecture(files []layerFile, custom []*Unit) ([]Layer, error) {
	units := map[string]*Unit{}
	for _, u := range append(BuiltinUnits(), custom...) {
		if err := u.validate(); err != nil {
			return nil, err
		}
		units[u.Name] = u
	}
	layers := make([]Layer, len(files))
	for i, lf := range files {
		layers[i].Dropout = lf.Dropout
		for _, g := range lf.Units {
			if units[g.Unit] == nil {
				return nil, fmt.Errorf("eql: the model uses the unit %q, which was not passed as custom", g.Unit)
			}
			layers[i].Units = append(layers[i].Units, Group{units[g.Unit], g.Count})
		}
	}
	return layers, nil
}
