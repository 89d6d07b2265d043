package swarm

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/facetwork/facetwork/hopper"
	"github.com/facetwork/facetwork/internal/outfile"
)

// A spool holds a client's finds, a file each, until the hub has answered for them.
type spool struct {
	place   place
	dir     string
	sending sync.Mutex
}

func (s *spool) add(find hopper.Find) error {
	data, err := json.Marshal(claim{version, find})
	if err != nil {
		return err
	}
	return outfile.WriteBytes(filepath.Join(s.dir, digest(data)+".json"), data)
}

// send offers the files until the hub fails to answer. Another client may be sending
// the same ones, so a file may vanish at any time; one that stays is sent again.
func (s *spool) send(ctx context.Context) {
	s.sending.Lock()
	defer s.sending.Unlock()
	files, _ := os.ReadDir(s.dir)
	for _, file := range files {
		path := filepath.Join(s.dir, file.Name())
		if !strings.HasSuffix(path, ".json") {
			continue
		}
		data, err := os.ReadFile(path)
		if err != nil {
			continue
		}
		r, err := s.place.call(ctx, claimsSubject, data, 15*time.Second)
		switch {
		case err != nil:
			return
		case r.Refused != "":
			s.place.warnf("the hub refused the find now in %s.refused: %s", path, r.Refused)
			_ = os.Rename(path, path+".refused")
		default:
			_ = os.Remove(path)
		}
	}
}
