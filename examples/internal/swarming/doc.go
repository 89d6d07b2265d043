// Package swarming has the two sides of a swarm as programs: one serves a job, and
// any number work for it. The program swarm and the public runner share them.
package swarming
