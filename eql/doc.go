// Package eql learns formulas from tables of numbers with equation learners:
// neural networks whose units are squares, products, sines, quotients and the like,
// so that a trained network is a formula and can hold far outside its data
// (Martius and Lampert 2016; Sahoo, Lampert and Martius 2018).
//
// There are three ways in. [Search] chooses the architecture and returns short
// formulas, each with a [Verdict], in a table of accuracy against size. [Train]
// fits an architecture that you compose from a [Layer] or several, each of any mix
// of built-in units and your own. Both give a [Model], which predicts, is saved and
// loaded, and is written out as a [Formula] in the names and units of the data.
//
// Under both lies the [Network], with any number of outputs, which works on gonum
// matrices. [Network.Forward] and [Pass.Backward] run it, and [Network.Weights]
// reads and sets it. [Minimize] trains it, in the manner of gonum's optimize: a
// [Problem] holds the data, a [Loss] and a [Penalty], [Settings] say how long to
// run, and a [Method] makes each step.
//
// A seed gives the same result whatever the number of workers, and a loaded model
// predicts the same bits as the saved one. Between processor architectures the
// last digit of a sine or an exponential may differ, and training amplifies that.
//
// Package table reads CSV files, package plots draws a result, and package baseline
// has the usual learners to compare with.
package eql
