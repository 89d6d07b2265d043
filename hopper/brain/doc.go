// Package brain has a guide for package hopper that learns, during a search, which
// hyperplanes bound regions worth hopping to.
//
// A [Brain] is the transformer in section A.11 of Świrszcz et al., "Advancing
// Geometry with AI: Multi-agent Generation of Polytopes" (2025), and [Paper] gives the
// paper's sizes. Its answers are independent of the order of the vertices and of the
// signs of the planes.
//
// Agents share one guide. Learn stores a sample, and now and then takes a training
// step itself, so there is no goroutine to start or stop. Weigh takes no lock: it
// reads the weights that the last step published.
//
// MarshalBinary and UnmarshalBinary save and load a guide, even while it is in use.
// Across machines, pass every sample to Learn on one guide, and load its checkpoints
// into the others, whose [Training.Every] can be 0.
package brain
