package polyio

import (
	"bytes"
	"errors"
	"testing"

	"github.com/stretchr/testify/require"
)

// fuzzReader checks what every input must give: well-formed records that
// survive being written, and at most one error, which names its place.
func fuzzReader(f *testing.F, seeds ...string) {
	for _, seed := range seeds {
		f.Add([]byte(seed), uint8(Auto))
	}
	f.Fuzz(func(t *testing.T, data []byte, mode uint8) {
		failed := false
		for rec, err := range Read(bytes.NewReader(data), "f",
			&Options{Homogeneous: Homogeneity(mode % 3), Fractions: mode > 127, Warn: func(string) {}}) {
			require.False(t, failed)
			if failed = err != nil; failed {
				e, ok := errors.AsType[*Error](err)
				require.True(t, ok, err)
				require.True(t, e.Line > 0 || errors.Is(err, ErrParquet), err)
				continue
			}
			require.Positive(t, rec.Line)
			_, err := dimension(rec.Points)
			require.NoError(t, err)
			if len(rec.Points) > 1000 || len(rec.Points[0]) == MaxDim {
				continue
			}
			text, err := AppendTOPCOM(nil, rec.Points, rec.Symmetries)
			require.NoError(t, err)
			for back, err := range Read(bytes.NewReader(text), "f", nil) {
				require.NoError(t, err)
				require.Equal(t, rec.Points, back.Points)
			}
		}
	})
}

func FuzzPALP(f *testing.F) {
	fuzzReader(f, "2 3  M:4 3 N:10 3 H:1,2 [-2]\n   1   0  -1\n   0   1  -1\n#NF: 1\n done\n", "3 2\r\n1 0\r\n0 1\r\n-1 -1\r\n",
		"<b>Search command:</b>\nx\n<b>Result:</b>\n1 2\n1 -1\nExceeded limit of 1\n</pre>",
		"M:3 2 Pic:1 Cor:0\n1 2 Vertices of P\n1 -1",
		"M:4 3 N:10 3\n1 0\n0 1\n-1 -1\n",
		"# h11=1 h21=1\n1 2 Vertices of P\n1 -1\n2 1 Equations of P\n1\n1\n1 2 Points of P-dual\n1 -1",
		"\xff\xfe1\x00 \x000\x00", "\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\x03\x33\x54\x30\xe0\x02\x00")
}

func FuzzWeights(f *testing.F) {
	fuzzReader(f, "6 1 2 3\n1 1 1 3\n", "2 1 1 0 0 2 0 0 1 1 /Z2: 0 1 0 1 M:5 4", "12 6 4 1 1 0 0 12 6 4 0 0 1 1")
}

func FuzzLists(f *testing.F) {
	fuzzReader(f, "[[0,0,1],[1,0,1],[0,1,1]] [[0,2,1]] {{0,1,2}}", "p = Polytope(np.array([(1, 0), [0., 1e0]], dtype=int)) # c",
		"[1 0; 0 1]",
		`{"lattice":"M","polytopes":[{"a":[null],"points":[{"x":1,"y":"2"}]}]}`, "M(1, 0),\nM(0, 1)\nin 2-d lattice M",
		"Out[1]= matrix{{1(* c *)},{2}} // T",
		`{"h11":1,"normal_form":[[1],[-1]],"simplices":[[0,1]],"heights":["1/2",0.5],"hodge":[1,2]}`, "[1/2 0\n0 1]",
		"[[1]]\n[[[2]],Polygon((1,2),(3,4))]")
}

func FuzzTables(f *testing.F) {
	fuzzReader(f, "title\n,x,y\n0,1,0\n1,\"0\",1\n\nnote", "# x y\n1.0 0\n0 1\n", "x;1,0;0;2\ny;0;1;2\n",
		"| a | b |\n|-|-|\n| 1 | 2 |\n", "  0 1\n0 1 2\n", "\"a\nb\"\t1\t2\n", ",0,1\n0,1,2\n",
		"line lattice points\n1 M [[1],[-1]]\n", "row,col,side\n1,2,M\n#c\n", "Data: y x\n1 2\n\n3 4\n")
}

func FuzzCDD(f *testing.F) {
	fuzzReader(f, "* c\nV-representation\nbegin\n2 3 rational\n1 2/2 0\n1/2 0.5 1e1\nend\n",
		"linearity 1 1\nbegin\n3 3 integer\n0 1 0\n0 0 1\n2 -1 -1\nend\n")
}
