// Package swarm spreads work over machines, through NATS JetStream. One process
// starts a server with [Listen], and the others [Dial] it; any JetStream connection
// serves as well. Either side may be killed and restarted at any moment.
//
// # Jobs
//
// A [Job] is a named function from tasks to results. The caller opens a [Queue] and
// gives [Job.Remote] to a library as its option Remote. Each worker calls [Work].
// A task waits in a stream until a worker has stored its result; if the worker falls
// silent, another gets it. So a task must give the same result each time. Results
// stay until [Queue.Clear] or until newer ones crowd them out, so a caller that
// restarts finds them.
//
// # Searches
//
// One process opens a [Hub], and watches it with [hopper.Follow]. Any number of
// others [Join] it, and run [hopper.Search] with a [Client] as their repository.
//
// A client keeps each find in a file until the hub acknowledges it. The hub does
// that only after checking the find exactly and storing it in a stream, so nothing
// that either reports is lost. The polytopes being worked on and the guide are
// stored every ten seconds. While the hub is away, a client searches on by itself.
//
// With a guide, clients send the hub a sample of their hops, the hub alone learns,
// and clients load its weights. A search's results depend on timing, not on the seed alone.
//
// # Workers that come and go
//
// [Lead] announces what is to be done, and [Attend] waits for that announcement and
// returns when the leader is done. They suit both jobs and searches.
//
// # Access
//
// The server and its clients share a secret, from which each derives the same TLS
// key. So each proves to the other that it has the secret, all traffic is
// encrypted, and the secret itself is never sent. Secrets are only ever named by
// their files, so none shows in a process list or a message.
package swarm
