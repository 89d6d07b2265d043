// Package store keeps a facet census in one file, for lists too long for memory
// or for one sitting.
//
// [Store.Add] counts a list, called a shard, and commits every few seconds. Given
// the same list again it checks the records already counted and goes on after
// them, so a run may be killed at any moment. [Store.Merge] takes in the shards of
// another store. [Store.Summary], [Store.Facets] and [Store.Containing] answer
// questions, with the same results as an unbroken census in memory.
//
// A polytope counts once, however many shards hold it and in whatever coordinates.
// Each shard keeps all its polytopes with their IDs, and a query leaves out those
// whose ID came before. So [Store.Remove] is exact too.
//
// Version 1 of the format kept no IDs. Its shards are [Shard.Unchecked] until
// [Store.Check] or [Store.Add] has read their lists again, and [Store.Undecided]
// bounds the repeats that they may hide.
//
// The file is a bbolt database. Each commit appends a segment, which lists the
// facets of its own polytopes in sorted order and is never changed again, so
// counting is as fast at the end of a long list as at its start. Queries merge the
// segments as they read them.
package store
