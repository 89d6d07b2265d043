package examples

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/internal/testenv"
)

func TestJobsGiveWhatTheyGiveAlone(t *testing.T) {
	t.Parallel()
	s, address := newSite(t), testenv.Address(t)
	s.alone(0, "generate -max-h11 3 -out list.txt")
	s.alone(0, "facets -csv census.csv list.txt")
	s.write("bad.txt", "[[1,0],[0,1],[-1,-1]]\n[[1,0],[0,1],[-5,-7]]\n")
	for _, tc := range []struct {
		job    string
		status int
	}{
		{"generate -max-h11 4", 0}, {"generate -dim 3", 0},
		{"facets -each -json -favourable no list.txt", 0}, {"facets -csv - -h11 2-3 list.txt", 0}, {"facets -each bad.txt", 1},
		{"label -json census.csv", 0}, {"label -json -budget 20 -store STORE census.csv", 0},
		{"estimate -json -total -classes -h21 -100 list.txt", 0}, {"estimate -json -h11 -60", 0}, {"estimate bad.txt", 1},
	} {
		want := s.alone(tc.status, strings.ReplaceAll(tc.job, "STORE", "alone.store"))
		server, worker := s.start("serve "+tc.job+" -listen "+address), s.start("work -url "+address)
		require.NotEmpty(t, want)
		assert.Equal(t, want, s.finish(server, tc.status), tc.job)
		if tc.status == 0 {
			said := server.errs.String()
			assert.Equal(t, 1, strings.Count(said, "swarm serve")-strings.Count(said, "complete"), "%s: %s", tc.job, said)
			s.finish(worker, 0)
		} else {
			assert.Contains(t, server.errs.String(), "bad.txt:2")
			worker.kill()
		}
	}
}

// A storm runs a server and two workers, and kills them.
type storm struct {
	site
	serve, work string
	server      *process
	workers     [2]*process
	nodes       []*process
	random      *rand.Rand
}

func eachStorm(t *testing.T, job string, test func(*storm)) {
	for _, kind := range []string{"embedded", "cluster"} {
		t.Run(kind, func(t *testing.T) {
			if kind == "cluster" && testing.Short() {
				t.Skip("slow")
			}
			t.Parallel()
			s, address := &storm{site: newSite(t), random: rand.New(rand.NewPCG(1, 1))}, testenv.Address(t)
			s.serve = "serve " + job + " -listen " + address
			if kind == "cluster" {
				s.nodes, address = s.cluster()
				s.serve = "serve " + job + " -url " + address
			}
			s.work = "work -workers 1 -url " + address
			s.server, s.workers = s.start(s.serve), [2]*process{s.start(s.work), s.start(s.work)}
			test(s)
		})
	}
}

func (s *storm) lines() int { return int(s.server.out.lines.Load()) }

// strike kills a worker soon after the server has printed so many lines. On odd rounds it
// kills the server too, and in round 2 a node for good. It returns what a killed server printed.
func (s *storm) strike(round, lines int) (printed string) {
	s.until(s.server, func() bool { return s.lines() >= lines })
	time.Sleep(time.Duration(s.random.IntN(50)) * time.Millisecond)
	victim := s.random.IntN(2)
	s.workers[victim].kill()
	s.workers[victim] = s.start(s.work)
	if round == 2 && s.nodes != nil {
		s.nodes[s.random.IntN(3)].kill()
	}
	if round%2 == 1 {
		s.server.kill()
		printed, s.server = s.server.out.String(), s.start(s.serve)
	}
	return printed
}

func TestACensusSurvivesKills(t *testing.T) {
	t.Parallel()
	list, err := filepath.Abs(testenv.Data(t, "v26.gz"))
	require.NoError(t, err)
	job, alone := "facets -each -json -csv census.csv "+list, newSite(t)
	want := alone.alone(0, job)
	wantCSV, err := os.ReadFile(filepath.Join(alone.dir, "census.csv"))
	require.NoError(t, err)
	require.Equal(t, 78468, strings.Count(want, "\n"))
	eachStorm(t, job+" -tasks 4", func(s *storm) {
		for round := range 4 {
			assert.True(s, strings.HasPrefix(want, s.strike(round, 10000*(round+1))))
		}
		assert.True(s, want == s.finish(s.server, 0), "the entries differ")
		got, err := os.ReadFile(filepath.Join(s.dir, "census.csv"))
		require.NoError(s, err)
		assert.True(s, string(wantCSV) == string(got), "the facets differ")
		assert.NotContains(s, s.server.errs.String(), "done here")
	})
}

func TestNoReportedFindIsLostToKills(t *testing.T) {
	t.Parallel()
	// There are 432 types, so finds keep coming. A server starts by listing those it has.
	eachStorm(t, "neighbourly -vertices 10 -dim 4 -types 433 -finds -json", func(s *storm) {
		reported := ""
		for round := range 4 {
			if printed := s.strike(round, max(s.lines(), strings.Count(reported, "\n"))+3); printed != "" {
				require.True(s, strings.HasPrefix(printed, reported), "%s\nwas followed by\n%s", reported, printed)
				reported = printed
			}
		}
		s.until(s.server, func() bool { return s.lines() > strings.Count(reported, "\n") })
		assert.True(s, strings.HasPrefix(s.server.out.String(), reported))
	})
}

func TestASearchEndsAtItsGoal(t *testing.T) {
	t.Parallel()
	s, address := newSite(t), testenv.Address(t)
	worker := s.start("work -url " + address)
	server := s.start("serve monotone -facets 8 -dim 4 -guide paper -json -dir run -out best.ext -listen " + address)
	result := s.finish(server, 0)
	assert.Contains(t, result, `"best":20`)
	assert.FileExists(t, filepath.Join(s.dir, "best.ext"))
	s.finish(worker, 0)
}

func TestSwarmRefusals(t *testing.T) {
	t.Parallel()
	s, address := newSite(t), testenv.Address(t)
	const secret = "a-secret-of-some-length"
	s.write("token", secret+"\n")
	server := s.start("serve facets -token-file token -listen " + address)
	s.until(server, func() bool { return server.errs.String() != "" })
	for line, message := range map[string]string{
		"work -url " + address:                                            "secret",
		"work -url nats://" + secret + "@" + address:                      "must hold no",
		"work -name idle -patience 1ms -token-file token -url " + address: "no job",
		"serve -token-file token -url " + address:                         "served already",
		"serve -listen " + testenv.Address(t):                             "another server",
	} {
		p := s.start(line)
		s.finish(p, 1)
		assert.Contains(t, p.errs.String(), message)
		assert.NotContains(t, p.errs.String(), secret)
	}
	s.finish(s.start("serve polytope"), 2)
	s.finish(s.start("work -token-file token -url "+address), 0)
	assert.NotContains(t, s.finish(server, 0)+server.errs.String(), secret)
}
