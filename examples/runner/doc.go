// Package runner makes a program of a [hopper.Game], with all that the program
// monotone has: its flags, output, -out file, run directory and plot.
//
//	mygame -goal 2.5 -dir run -timeout 1h
//	mygame serve -goal 2.5 -dir run    # the same search on a swarm,
//	mygame work                        # with this on each machine
//
// The programs sphere, diameter, fatness and reflexive are written with it. Unlike
// the libraries, it prints and exits.
package runner
