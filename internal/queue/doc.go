// Package queue is a work queue on NATS JetStream. It is handed its tasks as bytes,
// and knows no job.
//
// A task is named by its digest. It waits in a work-queue stream until a worker
// has stored its result in a second stream and acknowledged it; if the worker falls
// silent, JetStream gives it to another. So a task may be done twice, and must give
// the same result each time. Results stay until [Queue.Clear], or until newer ones
// crowd them out, so a caller that restarts finds them.
//
// A [Space] also has what any user of JetStream here needs: streams that suit the
// server's limits, and requests that ride out an outage but not a lasting refusal.
package queue
