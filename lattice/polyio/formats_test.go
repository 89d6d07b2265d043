package polyio_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/lattice/polyio"
)

func TestPALP(t *testing.T) {
	const columns = "\n1 0 -1\n0 1 -1\n"
	check(t, []reading{
		{text: quintic, want: quinticRead},
		{text: "2 3" + columns, want: triangle},
		{text: "2 3 the plane [P2]" + columns, want: triangle},
		{text: "2 3 weights 1,1,1" + columns, want: triangle},
		{text: "2 3 # the plane" + columns, want: triangle},
		{text: "3 2\n1 0\n0 1\n-1 -1\n2 3" + columns, want: triangle + "; " + triangle},
		{text: "2 3\n1 0 -1 0 1 -1\n", want: triangle},
		{text: "2 3\n+1 0.0 -1.000000000000000000e+00 # x\n\n0 1 -1", want: triangle},
		{text: "2 3\n1 0 -1\n0 1 1", want: "N[[1 0] [0 1] [-1 1]]"},
		{text: "1 2\n1 -1\n", want: "N[[1] [-1]]"},
		{text: "1 2\n9223372036854775807 -9223372036854775808\n", want: "N[[9223372036854775807] [-9223372036854775808]]"},
		{text: "1 3\n   1 -12 345\n1 3\n   -1  -12 1345\n", want: "N[[1] [-12] [345]]; N[[-1] [-12] [1345]]"},

		{text: "2 3 M:4 3 N:10 3" + columns, want: "M" + triangle[1:]},
		{text: "2 3 N:4 3 M:10 3" + columns, want: triangle},
		{text: "2 3  Vertices of P-dual <-> Equations of P" + columns, want: triangle},
		{text: "2 3  Normal form of vertices of P    perm=012" + columns, want: triangle},
		{text: "M:4 3 N:10 3\n2 3  Vertices of P" + columns + "2 3  Vertices of P-dual\n2 -1 -1\n-1 2 -1\n",
			want: "M" + triangle[1:]},
		{text: "3 2  Equations of P\n3 -1 2\n-1 3 2\n-1 -1 2\n", err: "f:1: this matrix holds no points"},

		{text: quintic + "#NF: 1\n  done (0s)\n" + quintic + "#NF: 1\n", want: quinticRead + "; " + quinticRead},
		{text: quintic + "#NF: 2\n", want: quinticRead, warn: "f:6: the trailer counts 2 polytopes, but 1 were read"},

		{text: "3 3\n1 0 0\n0 1 0\n0 0 1\n", err: "f:1: a square 3 x 3 matrix"},
		{text: "2 3\n1 0 -1\n0 1\n", err: "f:3: ragged matrix"},
		{text: "2 3\n1 0 -1 4\n0 1 -1\n", err: "f:2: ragged matrix"},
		{text: "2 3\n1 0 -1\n", err: "f:1: cut-off matrix"},
		{text: "4 5\n", err: "f:1: cut-off matrix"},
		{text: "4 5\n1 0", err: "f:2: cut-off matrix"},
		{text: "2 3\n1 0 -1\n" + quintic, err: "f:3: cut-off matrix"},
		{text: "2 3\n   1   0  -1\n   0   1 -1", err: "f:3: cut-off matrix: the file ends inside its last number"},
		{text: quintic + "2 3\n1 0 -1\n0 1 0.5\n", want: quinticRead, err: `f:8: "0.5" is not an integer`},
		{text: "2 3\n   1   0  -1\n   0   1 --1\n", err: `f:3: "--1" is not an integer`},
		{text: "2 3\n1 0 -1\n0 1 9223372036854775808\n", err: "does not fit in 64 bits"},
		{text: "2 3" + columns + "0 1 -1\n", want: triangle, err: "f:4: expected a matrix header"},
		{text: "2 3 M:4x 3" + columns, err: "f:1: malformed"},
		{text: "x 3 M:4 3 N:10 3" + columns, err: "f:1: expected a matrix header"},
	})
}

func TestEveryCutOfAKSRecordIsNoticed(t *testing.T) {
	const record = "2 3  M:4 3 N:10 3\n   1   0  -1\n   0   1-100\n"
	for _, text := range []string{quintic, record[:len(record)-5] + " -10\n"} {
		for n := 2 * len(text); n > len(text); n-- {
			records, err := read((text + text)[:n], nil)
			if n >= 2*len(text)-1 {
				assert.Len(t, records, 2)
				continue
			}
			assert.Len(t, records, 1, n)
			assert.Error(t, err, n)
		}
	}
}

func TestHeaders(t *testing.T) {
	for text, want := range map[string]polyio.Header{
		"M:126 5 N:6 5 H:1,101 [-200]":    {MPoints: 126, MVertices: 5, NPoints: 6, NVertices: 5, H11: 1, H21: 101, Euler: -200},
		"M:636 10 N:8 7 H:2,0,575 [3510]": {MPoints: 636, MVertices: 10, NPoints: 8, NVertices: 7, H11: 2, H31: 575, Euler: 3510},
		"M:5 4 N:35 4 Pic:19 Cor:0":       {MPoints: 5, MVertices: 4, NPoints: 35, NVertices: 4, Picard: 19},
	} {
		records, err := read("1 2  "+text+"\n1 -1\n1 2\n1 -1\n", nil)
		require.NoError(t, err)
		assert.Equal(t, &want, records[0].Header)
		assert.Equal(t, text, want.String())
		assert.Nil(t, records[1].Header)
	}
}

func TestWebQuery(t *testing.T) {
	const page = "<head><title>SEARCH RESULTS</title></head>\n<body><pre><b>Search command:</b>\nclass.x -di x -He " +
		"EH1:MVNFL1\n\n<b>Result:</b>\n"
	const end = "</pre></body>\n"
	check(t, []reading{
		{text: page + quintic + "#NF: 1\n  done (1s)\n" + end, want: quinticRead},
		{text: page + quintic + "Exceeded limit of 1\n" + end, want: quinticRead,
			warn: "f:11: the query was cut off at its limit"},
		{text: page + quintic, want: quinticRead, warn: "may be cut off"},
		{text: page + "#NF: 0\n" + end, warn: "the list is empty"},
		{text: page + quintic + "#NF: 1\n" + end + page + quintic + "#NF: 1\n" + end, want: quinticRead + "; " + quinticRead},
		{text: "Search command:\nclass.x -di x\n\nResult:\n" + quintic + "#NF: 1\n", want: quinticRead},
		{text: "<!DOCTYPE html>\n<html>" + page[:len(page)-1] + quintic + "#NF: 1\n" + end + "</html>", want: quinticRead},
		{text: "<html><body>\nNot found\n</body></html>", err: "f:2: expected a matrix header"},
	})
}

func TestTOPCOM(t *testing.T) {
	const points = "[[1,0,1],[0,1,1],[-1,-1,1]]"
	const written = "N[[1 0 1] [0 1 1] [-1 -1 1]]"
	check(t, []reading{
		{text: points, want: written + " maybe"},
		{text: points, mode: polyio.Yes, want: triangle + " dropped"},
		{text: points, mode: polyio.No, want: written},
		{text: points + "[]", want: triangle + " dropped"},
		{text: points + "[]", mode: polyio.No, want: written},
		{text: points + "\n[[1,2,0],\n[1,0,2],]", want: triangle + " dropped [[1 2 0] [1 0 2]]"},
		{text: points + "[]" + points + "[]", want: triangle + " dropped; " + triangle + " dropped"},
		{text: points + "\n" + points, want: written + " maybe; " + written + " maybe"},
		{text: points + "[]\n{{0,1,2}}", want: triangle + " dropped"},
		{text: "[[1,1,0],[1,0,1],[1,-1,-1]] []", want: triangle + " dropped"},
		{text: "[[1,0,3],[0,1,3],[-1,-1,3]] []", want: triangle + " dropped"},
		{text: "[[1,0,0],[0,1,0],[0,0,1]] [[1,2,0]]", want: "N[[1 0 0] [0 1 0] [0 0 1]] [[1 2 0]]"},
		{text: "[[1,0],[0,1],[-1,-1]] []", err: "f:1: the points are not homogeneous"},
		{text: "[[1,0],[0,1],[-1,-1]]", mode: polyio.Yes, err: "f:1: the points are not homogeneous"},
		{text: "[[0,0,1],[1,0,1],[0,1,1],[1,1,1]]\n[[1,0,4,3]]", err: "f:2: symmetry generator 1 is not a permutation of 0 to 3"},
		{text: "[[0,0,1],[1,0,1],[0,1,1],[1,1,1]]\n[[1,0,2,3,4]]", err: "f:2: symmetry generator 1"},
		{text: "1,0,1\n0,1,1\n-1,-1,1\n0,0,1\n", mode: polyio.Yes, want: "N[[1 0] [0 1] [-1 -1] [0 0]] dropped"},
		{text: quintic, mode: polyio.Yes, want: quinticRead},
	})
}

func TestPastedLists(t *testing.T) {
	const list = "[[1,0],[0,1],[-1,-1]]"
	var readings []reading
	for _, text := range []string{
		list,
		"[(1, 0), (0, 1), (-1, -1),]",
		"((1, 0), (0, 1), (-1, -1))",
		"(1, 0), (0, 1), (-1, -1)",
		"[1, 0]\n[0, 1]\n[-1, -1]\n",
		"{{1, 0}, {0, 1}, {-1, -1}}",
		"Out[3]= {{1., 0}, (* second *) {0, 1}, \\\n{-1, -1}};",
		"pts := ConvexHullMesh[{{1, 0}, {0, 1}, {-1, -1}}];",
		"import numpy as np\n\nv = np.array([[1, 0], # a\n [0, 1], [-1, -1]], dtype=np.int64)\n",
		"array([[ 1.,  0.],\n       [ 0.,  1.],\n       [-1., -1.]])",
		"[[ 1  0]\n [ 0  1]\n [-1 -1]]",
		"[[np.int64(1), np.int64(0)], [np.int64(0), np.int64(1)], [np.int64(-1), np.int64(-1)]]",
		">>> p = Polytope(" + list + ")",
		"sage: P = Polyhedron(vertices=[[1,0],[0,1],\n....: [-1,-1]], base_ring=ZZ)",
		"LatticePolytope([vector(ZZ, [1,0]), vector([0,1]), vector((-1,-1))])",
		"N( 1,  0),\nN( 0,  1),\nN(-1, -1)\nin 2-d lattice N\n",
		"[1 0\n 0 1\n -1 -1]",
		"P = convex_hull([\n 1 0\n 0 1\n -1 -1\n])",
		"(A vertex at (1, 0),\n A vertex at (0, 1),\n A vertex at (-1, -1))",
		"[ 1  0]\n[ 0  1]\n[-1 -1]\n",
		"matrix(ZZ, " + list + ")",
		"[1 0; 0 1; -1 -1]",
		"Vertices: " + list,
		"[" + list + "]",
		`[["1","0"],["0","1"],["-1","-1"]]`,
		`{"name": "P\"2", "tags": [1, {"a": null}], "Vertices": ` + list + `, "points": 4}`,
		`{'id': 7, 'points': array(` + list + `)}`,
		`{"count": 1, "polytopes": [{"vertices": ` + list + `}]}`,
		`[{"x": 1, "y": 0}, {"y": 1, "x": 0}, {"x": -1, "y": -1, "label": "c"}]`,
	} {
		readings = append(readings, reading{text: text, want: triangle})
	}
	const two = triangle + "; " + tetrahedron
	const other = "[[1,0,0],[0,1,0],[0,0,1],[-1,-1,-1]]"
	check(t, append(readings, []reading{
		{text: list + "\n" + other, want: two},
		{text: "[" + list + ",\n" + other + "]", want: two},
		{text: list + "\n[\n" + other + "]", want: two},
		{text: "a = " + list + "\nb = " + other, want: two},
		{text: `{"vertices": ` + list + "}\n" + `{"vertices": ` + other + "}", want: two},
		{text: "[[3, 4]]", want: "N[[3 4]]"},
		{text: "[5, 1, 1, 1, 1, 2]", want: "N[[5 1 1 1 1 2]]"},
		{text: `{"vertices": ` + list + `, "lattice": "M"}`, want: "M" + triangle[1:]},
		{text: `{"vertices": ` + list + `, "point_count": 4, "dual_point_count": 10}`, want: "M" + triangle[1:]},
		{text: "[[1,0,-1],[0,1,-1]]", want: "N[[1 0 -1] [0 1 -1]]", warn: "fewer points than coordinates"},

		{text: "matrix([[1,0,-1],[0,1,-1]])", err: "f:1: ambiguous: 2 rows of 3 numbers"},
		{text: "[ 1  0 -1]\n[ 0  1 -1]", err: "f:1: ambiguous: 2 rows of 3 numbers"},
		{text: "[1 0\n0 1 2\n-1 -1]", err: "f:2: ragged list"},
		{text: "Transpose[{{1,0,-1},{0,1,-1}}]", err: `cannot evaluate "Transpose"`},
		{text: "{{1,0},{0,1},{1,1}} // Transpose", err: "not expressions"},
		{text: "np.array(" + list + ").T", err: "not expressions"},
		{text: "LatticePolytope(" + list + ").polar()", err: "not expressions"},
		{text: "Polyhedron(ieqs=" + list + ")", err: `cannot evaluate the argument "ieqs"`},
		{text: "v = 2*" + list, err: "not an integer"},
		{text: "[[1,0],\n[0,1,2]]", err: "f:2: ragged list"},
		{text: "[[1,0],\n0,1]", err: "f:2: ragged list"},
		{text: "[[1,0],[0,1],\n[-1,-1", err: "f:2: cut-off list"},
		{text: list + "\n[[1,0],[0,1]", want: triangle, err: "f:2: cut-off list"},
		{text: "[" + list + ",\n[[1,0],[0,x]]]", want: triangle, err: "f:2: expected a number"},
		{text: "[[1,0],[0,1)]", err: "does not close"},
		{text: "[[1,,0]]", err: "expected a number"},
		{text: "[[1,0 1]]", err: "some numbers are separated by commas"},
		{text: "[[1,2-1]]", err: `"2-1" is not an integer`},
		{text: "[[1,0],\n ...,\n [0,1]]", err: "f:2: unexpected"},
		{text: "[[1,null]]", err: "expected a number"},
		{text: `{"vertices": ` + list + `, "points": ` + list + `}`, err: "ambiguous"},
		{text: `[{"x": 1, "y": 0}, {"x": 0, "z": 1}]`, err: "other names"},
		{text: `[{"x": 1, "y": 0.5}]`, err: "not an integer"},
	}...))
}

func TestNumbers(t *testing.T) {
	var readings []reading
	for text, want := range map[string]string{
		"+3": "3", "007": "7", "-0": "0", "3.": "3", "-3.000": "-3", "1.200000000000000000e+01": "12", "1e3": "1000",
		"30E-1": "3", "-6/2": "-3", "0.0e+00": "0", "３": "3",
	} {
		readings = append(readings, reading{text: "[[" + text + "]]", want: "N[[" + want + "]]"})
	}
	for text, cause := range map[string]string{
		"1.00000000000000001": "not an integer", "1/2": "not an integer", "1/0": "not an integer", "1e-1": "not an integer",
		"0x10": "not an integer", "1e": "not an integer", "1.2.3": "not an integer", "1e99999": "not an integer",
		"1.23457E+11": "rounded", "9007199254740993.0": "rounded", "1e30": "rounded", "-9223372036854775809": "64 bits",
	} {
		readings = append(readings, reading{text: "[[" + text + "]]", err: cause})
	}
	check(t, readings)
}

func TestTables(t *testing.T) {
	var readings []reading
	for _, text := range []string{
		"1 0 0\n0 1 0\n0 0 1\n-1 -1 -1\n",
		"1,0,0\n0,1,0\n0,0,1\n-1,-1,-1\n",
		"1, 0, 0,\n0, 1, 0,\n0, 0, 1,\n-1, -1, -1\n",
		"1\t0\t0\n0\t1\t0\n0 0 1\n-1\t\t-1\t-1\n",
		"sep=;\nx;y;z\n1,0;0,0;0,0\n0;1;0\n0;0;1\n-1;-1;-1\n;;\n",
		"\"x\",\"y\",\"z\"\n\"1\",\"0\",\"0\"\n0,1,0\n0,0,1\n-1,-1,-1\n",
		"Polytope 12,,\n,,\nfirst,second,third\n1,0,0\n0,1,0\n0,0,1\n-1,-1,-1\n\nSource: notes,,\n",
		",0,1,2\n0,1,0,0\n1,0,1,0\n2,0,0,1\n3,-1,-1,-1\n",
		",x,y,z\n7,1,0,0\n1,0,1,0\n2,0,0,1\n3,-1,-1,-1\n",
		"#,x,y,z\n1,1,0,0\n2,0,1,0\n3,0,0,1\n4,-1,-1,-1\n",
		"ID,x1,x2,x3,note\n1,1,0,0,\"a, b\"\n2,0,1,0,\n3,0,0,1,c\n4,-1,-1,-1,\n",
		"   0  1  2\n0  1  0  0\n1  0  1  0\n2  0  0  1\n3 -1 -1 -1\n\n[4 rows x 3 columns]\n",
		"   x  y  z\n0  1  0  0\n1  0  1  0\n2  0  0  1\n3 -1 -1 -1\n",
		"z,y,x\n0,0,1\n0,1,0\n1,0,0\n-1,-1,-1\n",
		"x10,x2,x1\n0,0,1\n0,1,0\n1,0,0\n-1,-1,-1\n",
		"name,x,y,z\n\"two\nlines\",1,0,0\nb,0,1,0\nc,0,0,1\nvertex #4,-1,-1,-1\n",
		"name,x,y,z\na\tb,1,0,0\nb,0,1,0\nc,0,0,1\nd,-1,-1,-1\n",
		"**a**,1,0,0\nb,0,1,0\nc,0,0,1\nd,-1,-1,-1\n",
		"<b>a</b>,1,0,0\nb,0,1,0\nc,0,0,1\nd,-1,-1,-1\n",
		"vertex #1,1,0,0\nb,0,1,0\nc,0,0,1\nd,-1,-1,-1\n",
		"\"two\nlines\",1,0,0\nb,0,1,0\nc,0,0,1\nd,-1,-1,-1\n",
		"x,y,z\n1,0,0,\n0,1,0,\n0,0,1,\n-1,-1,-1,\n",
		"i,j,k\n1,0,0\n0,1,0\n0,0,1\n-1,-1,-1\n",
		"first,second,third,id\n1,0,0,5\n0,1,0,6\n0,0,1,7\n-1,-1,-1,8\n",
		"v1 1 0 0\nv2 0 1 0\nv3 0 0 1\nv4 -1 -1 -1\n",
		"x,1,0,0,-1\ny,0,1,0,-1\nz,0,0,1,-1\n",
		"| x | y | z |\n|---|--:|:-:|\n| 1 | 0 | 0 |\n| 0 | 1 | 0 |\n| 0 | 0 | 1 |\n| -1 | -1 | -1 |\n",
		"# x y z\n1.000 0.000 0.000\n0.000 1.000 0.000\n0.000 0.000 1.000\n-1.000 -1.000 -1.000\n",
		"1.000000000000000000e+00 0e0 0\n0 1 0\n0 0 1\n-1 -1 -1\n",
	} {
		readings = append(readings, reading{text: text, want: tetrahedron})
	}
	check(t, append(readings, []reading{
		{text: "1 0\n0 1\n-1 -1\n", want: triangle},
		{text: "Vertex list\n1 0\n0 1\n-1 -1\n", want: triangle},
		{text: "n,m\n1,0\n0,1\n-1,-1\n", want: triangle},
		{text: "n,x,y\n1,1,0\n2,0,1\n3,-1,-1\n", want: triangle},
		{text: "1 1\n-1 1\n-1 -1\n1 -1\n", want: "N[[1 1] [-1 1] [-1 -1] [1 -1]]"},
		{text: "x y\n3 2\n1 0\n0 1\n-1 -1\n", want: "N[[3 2] [1 0] [0 1] [-1 -1]]"},
		{text: "3,2\n1,0\n0,1\n-1,-1\n", want: "N[[3 2] [1 0] [0 1] [-1 -1]]"},
		{text: "3 1 1 1\n0 1 0 0\n0 0 1 0\n0 0 0 1\n-1 0 0 0\n", want: "N[[3 1 1 1] [0 1 0 0] [0 0 1 0] [0 0 0 1] [-1 0 0 0]]"},
		{text: "1 0 0 0\n", want: "N[[1 0 0 0]]"},
		{text: "x,y,z\n1,0,0\n0,1,0\n", want: "N[[1 0 0] [0 1 0]]"},
		{text: "x,y,z\n0,0,0\n1,1,1\n2,4,8\n3,9,27\n", want: "N[[0 0 0] [1 1 1] [2 4 8] [3 9 27]]"},
		{text: "1,0,0\n0,1,0\n0,0,2\n", err: "f:1: ambiguous: the points of a square table"},
		{text: "0,1\n1,0\n-1,-1\n", err: "f:1: ambiguous: this row could hold names or data"},

		{text: "4 2\n1 0\n0 1\n-1 -1\n", err: "f:1: cut-off matrix: the header promises 4 rows and 3 follow; if it is a point"},
		{text: "3 2\n1 0\n0 1\n-1 -1\n0 0\n", err: "f:1: read as a PALP header"},
		{text: "1 2\n3 4\n5 6\n7 8\n", err: "f:1: read as a PALP header"},
		{text: "2 3\n1 0\n0 1\n-1 -1\n", err: "f:1: ambiguous"},
		{text: "1,0,-1\n0,1,-1\n", err: "f:1: ambiguous: 2 rows of 3 numbers"},
		{text: "0,1,2\n1,0,0\n0,1,0\n0,0,1\n-1,-1,-1\n", err: "f:1: ambiguous: this row could hold names or data"},
		{text: "1,1,0\n2,0,1\n3,-1,-1\n4,0,0\n", err: "f:1: ambiguous: the first column"},
		{text: "x,y,height\n1,0,5\n0,1,5\n-1,-1,2\n", err: `ambiguous: column "height"`},
		{text: "id,x,y\n1,1,0\n1,0,1\n2,-1,-1\n", err: "repeats its values"},
		{text: "1 0\n0 1\n-1 -1\n\n1 0\n0 1\n-2 -1\n", err: "2 blocks"},
		{text: "1,0\n0,1\nx,y\n-1,-1\n", err: `f:3: this row holds no numbers`},
		{text: "name,x,y\na,NaN,0\nb,0,1\nc,1,1\n", err: `f:2: column "x": "NaN" is not an integer`},
		{text: "name,x,y\na,1,0\nb,0,1\nc,1,1\nd,,\n", err: `f:5: column "x"`},
		{text: "l,0\n0,1\n-1,-1\n", err: "f:1: "},
		{text: "1,0\n0,1,2\n", err: "f:2: ragged table"},
		{text: "1,0,0\n0,1\n", err: "f:2: ragged table"},
		{text: "1,0\n0,\n1,1\n", err: `f:2: column 2: "" is not an integer`},
		{text: "1,0\n#N/A,1\n1,1\n", err: "f:2: column 1"},
		{text: "1,0\n0,1\n1,0.5\n", err: `f:3: column 2: "0.5" is not an integer`},
		{text: "1;0\n0;1\n1.000;1\n", err: "f:3: column 1: ambiguous: 1.000"},
		{text: "1,0\n0,1\n\"1,000\",1\n", err: "f:3: column 1: ambiguous: 1,000"},
		{text: "a,1,0\nb,0,1\nc,1,1\nTotal,2,2\n", err: "f:4: \"Total\" marks a summary"},
	}...))
}

func TestCDD(t *testing.T) {
	const square = "begin\n4 3 integer\n0 1 0\n0 0 1\n1 -1 0\n1 0 -1\nend\n"
	v := func(rows string) string {
		return "* a triangle\nname\nV-representation\nbegin\n" + rows + "end\nhull\n"
	}
	check(t, []reading{
		{text: v("3 3 integer\n1 1 0\n1 0 1\n1 -1 -1\n"), want: triangle},
		{text: v(" 3 3 real\n 1 1.0E+00 0\n* comment\n 1 0 2/2\n 1/2 -0.5 -1/2\n"), want: triangle},
		{text: v("***** 3 rational\n1 1 0\n1 0 1\n1 -1 -1\n"), want: triangle},
		{text: square, want: "N[[0 0] [0 1] [1 0] [1 1]]"},
		{text: "H-representation\nlinearity 1 1\n" + square, want: "N[[0 0] [0 1]]"},
		{text: square + "linearity 2 1 4\n", want: "N[[0 1]]"},
		{text: "begin\n3 2 rational\n1/2 1/2\n1 -1/3\n9 1\nend\n" + square, want: "N[[-1] [3]]; N[[0 0] [0 1] [1 0] [1 1]]"},

		{text: v("2 3 rational\n1 1 0\n1 0 1/2\n"), err: `f:7: not a lattice polytope: the coordinate "1/2"`},
		{text: v("2 3 rational\n1 1 0\n0 0 1\n"), err: "f:7: not a polytope"},
		{text: v("2 3 rational\n1 1 0\n"), err: "f:7: line 5 promises 2 rows"},
		{text: v("2 3 rational\n1 1 0\n1 1\n"), err: "f:7: ragged"},
		{text: v("1 2 rational\n1 x\n"), err: `f:6: "x" is not a number`},
		{text: v("1 2 rational\n1 99999999999999999999\n"), err: "64 bits"},
		{text: v("1 2 complex\n1 1\n"), err: "f:5: expected"},
		{text: "linearity 1 1\n" + v("1 2 integer\n1 1\n"), err: "whole lines"},
		{text: square[:len(square)-4], err: "f:1: cut-off"},
		{text: "linearity 1 5\n" + square, err: "names row 5 of 4"},
		{text: "begin\n2 2 integer\n0 1\n1 -2\nend\n", err: "not a lattice polytope"},
		{text: "begin\n1 2 integer\n0 1\nend\n", err: "unbounded"},
		{text: "begin\n2 3 integer\n0 1 0\n1 -1 0\nend\n", err: "unbounded"},
		{text: "begin\n2 2 integer\n-1 1\n0 -1\nend\n", err: "no solution"},
	})
}

func TestBadWeightLines(t *testing.T) {
	const plane = "M[[-1 -1] [-1 0] [-1 1] [-1 2] [0 -1] [0 0] [0 1] [1 -1] [1 0] [2 -1]]"
	check(t, []reading{
		{text: "3 1 1 1\n1 1 1 3 # degree last\n", want: plane + "; " + plane},
		{text: "3 1 1 1\n4 1 1 1\n", want: plane,
			err: "f:2: \"4 1 1 1\" is neither a matrix header nor a weight system: each degree"},
		{text: "6 1 1 1 1 1\n", err: "f:1: as a weight system, this line lacks a degree"},
		{text: "5 1 1 1 1 1 /Z5: 0 1\n", err: "a quotient is written"},
		{text: "4 1 1 1 1 0\n", err: "f:1: "},
		{text: "4 1 1 1 1 4 1 1 1 1\n", err: "linearly dependent"},
	})
}
