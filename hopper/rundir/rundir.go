package rundir

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/facetwork/facetwork/hopper"
	"github.com/facetwork/facetwork/internal/outfile"
)

const (
	version  = 1
	interval = 10 * time.Second

	runFile   = "run.json"
	guideFile = "guide.bin"
	lockFile  = "lock"
	findsDir  = "finds"
)

// ErrInUse is returned for a directory that another search has open.
var ErrInUse = errors.New("another process is using it")

// Options adjust [Open]. Nil and the zero value mean the defaults.
type Options struct {
	// Guide, if not nil, is loaded from the directory and saved with the run.
	Guide hopper.Learner
	// Warn, if not nil, is told of each find that is left out.
	Warn func(msg string)
}

// A Dir is a [hopper.Repository] that is kept in a directory.
type Dir struct {
	hopper.Pool
	path  string
	game  hopper.Game
	guide hopper.Learner
	warn  func(msg string)
	lock  *flock.Flock

	writing sync.Mutex
	saved   time.Time
	last    int // the greatest number of a find's file
}

type checkpoint struct {
	Version int            `json:"version"`
	Game    string         `json:"game"`
	Work    hopper.Work    `json:"work"`
	Entries []hopper.Entry `json:"entries"`
}

// Open resumes the run in a directory, after checking each of its finds exactly,
// or starts one if the directory is empty or missing. It refuses a directory
// that holds another game's run, or other files and no run. A find that the game
// does not admit stays on disk, and is left out of the run.
func Open(ctx context.Context, path string, game hopper.Game, opts *Options) (*Dir, error) {
	opts = cmp.Or(opts, new(Options))
	d := &Dir{path: path, game: game, guide: opts.Guide, warn: opts.Warn, lock: flock.New(filepath.Join(path, lockFile))}
	if err := d.open(ctx); err != nil {
		return nil, d.wrap(errors.Join(err, d.lock.Unlock()))
	}
	return d, nil
}

func (d *Dir) open(ctx context.Context) error {
	if err := os.MkdirAll(d.path, 0o777); err != nil {
		return err
	}
	files, err := os.ReadDir(d.path)
	if err != nil {
		return err
	}
	started := slices.ContainsFunc(files, func(f fs.DirEntry) bool { return f.Name() == runFile || f.Name() == lockFile })
	if !started && slices.ContainsFunc(files, func(f fs.DirEntry) bool { return !strings.HasPrefix(f.Name(), ".") }) {
		return errors.New("it holds other files and no run; name a new or empty directory")
	}
	if ours, err := d.lock.TryLock(); err != nil {
		return outfile.ExplainLock(err)
	} else if !ours {
		return ErrInUse
	}
	saved, err := d.readCheckpoint()
	if err != nil {
		return err
	}
	finds, err := d.readFinds(ctx)
	if err != nil {
		return err
	}
	// A find may be younger than the checkpoint, and time must not run backwards.
	for _, f := range finds {
		saved.Work.Seconds = max(saved.Work.Seconds, f.Seconds)
		saved.Work.Evaluations = max(saved.Work.Evaluations, f.Evaluations)
	}
	d.Restore(saved.Entries, hopper.State{Work: saved.Work, Finds: finds})
	if err := d.readGuide(); err != nil {
		return err
	}
	return d.save(ctx)
}

func (d *Dir) readCheckpoint() (saved checkpoint, err error) {
	switch err := d.readJSON(runFile, &saved); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return saved, fmt.Errorf("%s: %w", runFile, err)
	case saved.Game != d.game.Name:
		return saved, fmt.Errorf("it holds a run of %q, and this is %q", saved.Game, d.game.Name)
	}
	return saved, nil
}

// readJSON looks at the version first, since another version may have other fields.
func (d *Dir) readJSON(name string, contents any) error {
	data, err := os.ReadFile(filepath.Join(d.path, name))
	if err != nil {
		return err
	}
	var file struct{ Version int }
	if err := json.Unmarshal(data, &file); err != nil {
		return err
	}
	if file.Version != version {
		return fmt.Errorf("it has version %d, and this release reads version %d", file.Version, version)
	}
	return json.Unmarshal(data, contents)
}

func (d *Dir) readGuide() error {
	if d.guide == nil {
		return nil
	}
	data, err := os.ReadFile(filepath.Join(d.path, guideFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return d.guide.UnmarshalBinary(data)
}

// Put implements [hopper.Repository], and saves the run if that is due.
func (d *Dir) Put(ctx context.Context, report hopper.Report) error {
	if err := d.Pool.Put(ctx, report); err != nil {
		return err
	}
	d.writing.Lock()
	defer d.writing.Unlock()
	if time.Since(d.saved) < interval {
		return nil
	}
	return d.wrap(d.save(ctx))
}

func (d *Dir) save(ctx context.Context) error {
	state, err := d.State(ctx)
	if err != nil {
		return err
	}
	data, err := json.Marshal(checkpoint{version, d.game.Name, state.Work, d.Entries()})
	if err == nil {
		err = d.write(runFile, data)
	}
	if err == nil && d.guide != nil {
		if data, err = d.guide.MarshalBinary(); err == nil {
			err = d.write(guideFile, data)
		}
	}
	d.saved = time.Now()
	return err
}

func (d *Dir) write(name string, data []byte) error {
	return outfile.WriteBytes(filepath.Join(d.path, name), data)
}

// Close saves the run and releases the directory.
func (d *Dir) Close() error {
	d.writing.Lock()
	defer d.writing.Unlock()
	if !d.lock.Locked() {
		return nil
	}
	return d.wrap(errors.Join(d.save(context.Background()), d.lock.Unlock()))
}

func (d *Dir) wrap(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("run directory %s: %w", d.path, err)
}
