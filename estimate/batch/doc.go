// Package batch runs [estimate.FRST] over a list of any length: on all processors or on
// other machines, in order, and with a store from which a stopped or killed run resumes.
package batch
