package files_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/facetwork/facetwork/lattice/polyio/files"
)

// The second run is stopped before it is finished, so the first one's list stays.
func ExampleFile_Save() {
	dir, err := os.MkdirTemp("", "files")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	for _, finished := range []bool{true, false} {
		file := files.File{Path: filepath.Join(dir, "list.txt")}
		if err := file.Save(finished, files.Bytes([]byte("5 1 1 1 1 1\n"))); err != nil {
			log.Fatal(err)
		}
		fmt.Println(filepath.Base(file.Name()))
	}
	// Output:
	// list.txt
	// list.partial.txt
}
