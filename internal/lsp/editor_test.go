package lsp

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"net/url"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/olmspec/olmspec/runner"
)

// editor is the other end of the protocol, with one file open that is not on disk.
type editor struct {
	t         *testing.T
	conn      *jsonrpc2.Conn
	dir, uri  string
	version   int
	text      string
	cursor    position
	published chan published
	ended     chan error
}

type params map[string]any

func connect(t *testing.T, options runner.Options) *editor {
	t.Helper()
	ours, theirs := net.Pipe()
	e := &editor{t: t, dir: t.TempDir(), published: make(chan published, 1000), ended: make(chan error, 1)}
	e.uri = (&url.URL{Scheme: "file", Path: filepath.ToSlash(filepath.Join(e.dir, "my app.feature"))}).String()
	go func() { e.ended <- Serve(t.Context(), options, theirs, theirs, io.Discard) }()
	e.conn = jsonrpc2.NewConn(t.Context(), jsonrpc2.NewBufferedStream(ours, jsonrpc2.VSCodeObjectCodec{}),
		jsonrpc2.HandlerWithError(func(_ context.Context, _ *jsonrpc2.Conn, request *jsonrpc2.Request) (any, error) {
			var found published
			err := json.Unmarshal(*request.Params, &found)
			e.published <- found
			return nil, err
		}))
	t.Cleanup(func() { _ = e.conn.Close() })
	return e
}

func start(t *testing.T) *editor {
	t.Helper()
	e := connect(t, runner.Options{})
	e.call("initialize", params{}, nil)
	return e
}

func (e *editor) call(method string, with params, result any) {
	e.t.Helper()
	if err := e.conn.Call(e.t.Context(), method, with, result); err != nil {
		e.t.Fatal(method, err)
	}
}

func (e *editor) notify(method string, with params) {
	e.t.Helper()
	if err := e.conn.Notify(e.t.Context(), method, with); err != nil {
		e.t.Fatal(method, err)
	}
}

// write replaces the text. A ‸ in it is the cursor.
func (e *editor) write(text string) {
	e.t.Helper()
	before, after, _ := strings.Cut(text, "‸")
	e.cursor = position{strings.Count(before, "\n"), len(utf16.Encode([]rune(before[strings.LastIndexByte(before, '\n')+1:])))}
	e.text, e.version = before+after, e.version+1
	if named := (params{"uri": e.uri, "version": e.version, "text": e.text}); e.version == 1 {
		e.notify("textDocument/didOpen", params{"textDocument": named})
	} else {
		e.notify("textDocument/didChange", params{"textDocument": params{"uri": e.uri, "version": e.version}, "contentChanges": []params{{"text": e.text}}})
	}
}

// faults waits for those of the last version.
func (e *editor) faults() []diagnostic {
	for {
		if found := <-e.published; found.Version == e.version {
			return found.Diagnostics
		}
	}
}

func (e *editor) ask(method string, result any) {
	e.t.Helper()
	e.call("textDocument/"+method, params{"textDocument": params{"uri": e.uri}, "position": e.cursor, "range": span{e.cursor, e.cursor}}, result)
}

func (e *editor) completions() (labels []string, items []completionItem) {
	e.t.Helper()
	var list completionList
	e.ask("completion", &list)
	for _, item := range list.Items {
		labels = append(labels, item.Label)
	}
	return labels, list.Items
}

// edited returns the line that an edit leaves.
func (e *editor) edited(edit textEdit) string {
	units := utf16.Encode([]rune(strings.TrimSuffix(strings.Split(e.text, "\n")[edit.Range.Start.Line], "\r")))
	return string(utf16.Decode(units[:edit.Range.Start.Character])) + edit.NewText + string(utf16.Decode(units[edit.Range.End.Character:]))
}
