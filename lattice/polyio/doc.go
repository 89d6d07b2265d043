// Package polyio reads and writes lattice polytopes in the formats people keep
// them in.
//
// [Read] and [ReadFile] detect the format and yield one [Record] for each
// polytope, as soon as it is complete and in memory that does not grow with the
// length of the file. They read
//
//   - PALP matrices, and Kreuzer-Skarke records, downloads and saved web queries;
//   - weight systems, combined systems and their quotients;
//   - TOPCOM point lists, with their symmetry generators;
//   - cddlib's V- and H-representations of lattice polytopes;
//   - Python, numpy, Sage and Mathematica lists, JSON and JSON lines;
//   - Julia and MATLAB matrices;
//   - tables separated by commas, semicolons, tabs, bars or spaces;
//
// each plain or gzipped, in UTF-8 or, after a byte-order mark, UTF-16. Parquet
// is in the subpackage ksparquet, so that importing this one does not compile it.
//
// A polytope and its dual give mirror answers, so each record has the side that
// its text shows. Where the text leaves that open, [Record.SideOpen] says why, and
// a caller that uses the side must look at it.
//
// Input that is damaged, ambiguous or past a limit ends the sequence with an
// [*Error] that names the file, the line and the cause; the records before it
// stand. The rules for ambiguous input are in docs/formats.md.
//
// [AppendPALP], [AppendKS] and [AppendTOPCOM] write what both this package and
// the peer program read back as the same points, or refuse.
package polyio
