package facetwork

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// assigned returns the text of each variable, field or element that a statement sets.
func assigned(statement ast.Stmt) (targets []string) {
	switch s := statement.(type) {
	case *ast.AssignStmt:
		for _, target := range s.Lhs {
			targets = append(targets, types.ExprString(target))
		}
	case *ast.IncDecStmt:
		targets = append(targets, types.ExprString(s.X))
	}
	return targets
}

// hasUnrelatedInitialiser reports whether an if sets something first, and then tests none of it.
func hasUnrelatedInitialiser(statement *ast.IfStmt) bool {
	if statement.Init == nil {
		return false
	}
	targets := assigned(statement.Init)
	for node := range ast.Preorder(statement.Cond) {
		if part, ok := node.(ast.Expr); ok && slices.Contains(targets, types.ExprString(part)) {
			return false
		}
	}
	return true
}

// unrelatedInitialisers returns the places of such ifs in a source file.
func unrelatedInitialisers(t *testing.T, name string, source []byte) (places []string) {
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, name, source, parser.SkipObjectResolution)
	require.NoError(t, err)
	for node := range ast.Preorder(file) {
		if statement, ok := node.(*ast.IfStmt); ok && hasUnrelatedInitialiser(statement) {
			places = append(places, positions.Position(statement.Pos()).String())
		}
	}
	return places
}

func TestTheCheckOfInitialisers(t *testing.T) {
	for header, unrelated := range map[string]bool{
		"x > 0": false, "x, err := f(); err != nil": false, "p.n++; p.n > 1": false, "a[i] = f(); len(a[i]) > 0": false,
		"x = f(); y > 0": true, "p.n++; p.done": true, "f(); x": true, "a[i] = f(); a[j]": true,
	} {
		places := unrelatedInitialisers(t, "p.go", []byte("package p\nfunc _() { if "+header+" {} }"))
		assert.Equal(t, unrelated, len(places) > 0, header)
	}
}

func TestEveryIfTestsWhatItsInitialiserSets(t *testing.T) {
	err := fs.WalkDir(os.DirFS("."), ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") {
			return err
		}
		source, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		for _, place := range unrelatedInitialisers(t, path, source) {
			t.Errorf("%s: the condition uses nothing that the initialiser sets; give that a line of its own", place)
		}
		return nil
	})
	require.NoError(t, err)
}
