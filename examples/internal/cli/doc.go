// Package cli is what the example programs share: the common flags, Ctrl-C and
// time limits, exit statuses, table or JSON output, result files, and the progress bar.
//
// A program makes an [App], adds its own flags, and calls [App.Run]. It exits
// with 0 when done, 1 on bad input or a goal not reached, and 2 on wrong usage.
package cli
