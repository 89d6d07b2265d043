package ksparquet

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/facetwork/facetwork/lattice/polyio"
)

// A page is decoded whole. Writers aim at 1 MB a page, or at 100 MB in DuckDB.
const (
	maxPageBytes  = 128 << 20
	maxPageValues = 32 << 20
)

var errEnd = errors.New("it has too few values")

// cursor walks the values of one column of integers.
type cursor struct {
	name   string
	column int
	pages  parquet.Pages
	page   parquet.Page
	source parquet.ValueReader
	buf    [1024]parquet.Value
	at, n  int
}

// newCursor returns nil if there is no such column. Writers disagree on the
// names inside a list, so only the top-level name and the depth are matched.
func newCursor(file *parquet.File, name string, depth int) (*cursor, error) {
	column := file.Root().Column(name)
	if column == nil {
		return nil, nil
	}
	for len(column.Columns()) == 1 {
		column = column.Columns()[0]
	}
	signed := []string{"INT32", "INT64", "INT(8,true)", "INT(16,true)", "INT(32,true)", "INT(64,true)"}
	unsigned := []string{"INT(8,false)", "INT(16,false)"}
	if depth == 0 {
		unsigned = append(unsigned, "INT(32,false)", "INT(64,false)")
	}
	if !column.Leaf() || column.MaxRepetitionLevel() != depth ||
		!slices.Contains(append(signed, unsigned...), column.Type().String()) {
		if depth == 0 {
			return nil, fmt.Errorf("the column %q does not hold integers", name)
		}
		return nil, fmt.Errorf("the column %q does not hold lists of lists of signed integers", name)
	}
	return &cursor{name: name, column: column.Index()}, nil
}

func (c *cursor) open(file *parquet.File, group int) error {
	if err := checkPages(file, &file.Metadata().RowGroups[group].Columns[c.column].MetaData); err != nil {
		return fmt.Errorf("column %q: %w", c.name, err)
	}
	c.pages = file.RowGroups()[group].ColumnChunks()[c.column].Pages()
	return nil
}

// checkPages reads the page headers of a column chunk ahead of the decoder, which
// allocates whatever they claim. A header it cannot read is left to the decoder,
// so that the rows before it stand.
func checkPages(file io.ReaderAt, chunk *format.ColumnMetaData) error {
	start := chunk.DataPageOffset
	if chunk.DictionaryPageOffset != 0 {
		start = chunk.DictionaryPageOffset
	}
	section := io.NewSectionReader(file, start, chunk.TotalCompressedSize)
	buffered := bufio.NewReaderSize(section, 512)
	for {
		var h format.PageHeader
		if thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(buffered)).Decode(&h) != nil || h.CompressedPageSize < 0 {
			return nil
		}
		values := max(h.DataPageHeader.V.NumValues, h.DataPageHeaderV2.V.NumValues, h.DictionaryPageHeader.V.NumValues)
		if max(h.CompressedPageSize, h.UncompressedPageSize) > maxPageBytes || values > maxPageValues {
			return fmt.Errorf("%w: a page of more than %d bytes or %d values", polyio.ErrLimit, maxPageBytes, maxPageValues)
		}
		if _, err := section.Seek(int64(h.CompressedPageSize)-int64(buffered.Buffered()), io.SeekCurrent); err != nil {
			return err
		}
		buffered.Reset(section)
	}
}

func (c *cursor) close() {
	c.release()
	if c.pages != nil {
		_ = c.pages.Close()
	}
	c.pages, c.at, c.n = nil, 0, 0
}

func (c *cursor) release() {
	if c.page != nil {
		parquet.Release(c.page)
	}
	c.page, c.source = nil, nil
}

// peek returns the next value, or errEnd at the end of the row group.
func (c *cursor) peek() (*parquet.Value, error) {
	for c.at == c.n {
		if c.source == nil {
			page, err := c.pages.ReadPage()
			if err == io.EOF { //nolint:errorlint // A wrapped one is a cut-off page.
				return nil, errEnd
			}
			if err != nil {
				return nil, err
			}
			c.page, c.source = page, page.Values()
		}
		n, err := c.source.ReadValues(c.buf[:])
		c.at, c.n = 0, n
		if errors.Is(err, io.EOF) || err == nil && n == 0 {
			c.release()
		} else if err != nil {
			return nil, err
		}
	}
	return &c.buf[c.at], nil
}

func (c *cursor) advance() { c.at++ }

func (c *cursor) fault(err error) error {
	return fmt.Errorf("damaged Parquet data in column %q: %w", c.name, err)
}

// integer returns 0 for a null.
func integer(v *parquet.Value) int64 {
	if v.Kind() == parquet.Int32 {
		return int64(v.Int32())
	}
	return v.Int64()
}
