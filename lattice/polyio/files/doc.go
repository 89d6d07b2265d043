// Package files writes the results of long runs so that no work is lost: a file is
// replaced whole or not at all, an unfinished result goes beside a finished one, and
// output that was cut off is continued. Symbolic links are followed, and permissions kept.
package files
