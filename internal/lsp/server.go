// Package lsp is a language server for feature files: faults as they are typed, completion, a step's help, and hints as
// quick fixes. Like lint, it reads files and uses the simulator, and never the network or a cluster.
package lsp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"log"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/report"
	"github.com/olmspec/olmspec/runner"
	"github.com/olmspec/olmspec/steps"
)

// ErrNoShutdown says that the editor left without asking the server to shut down. The protocol wants exit code 1 then.
var ErrNoShutdown = errors.New("the editor left without a shutdown request")

// server handles one message at a time. Only checks run beside that, each on a document that no longer changes.
type server struct {
	options    runner.Options
	vocabulary *steps.Vocabulary
	api        cluster.API
	catalogs   catalogCache

	initialized, shutDown bool
	// root is where a document that has no file is taken to be.
	root      string
	snippets  bool
	documents map[string]*document
	checks    checks
}

// Serve speaks the protocol until the editor leaves or the context ends. The options are those of a lint, with no paths.
func Serve(ctx context.Context, options runner.Options, in io.Reader, out, problems io.Writer) error {
	s := &server{options: options, documents: map[string]*document{}}
	// Unusable options would otherwise be a fault of every file.
	if _, err := s.lint(ctx, "new.feature", "Feature: f\nScenario: s"); err != nil {
		return err
	}
	s.vocabulary, _ = steps.Dialect(options.Dialect)
	s.api = cmp.Or(cluster.API(options.OLM), s.vocabulary.DefaultAPI())

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	stream := jsonrpc2.NewBufferedStream(streams{in, out}, jsonrpc2.VSCodeObjectCodec{})
	conn := jsonrpc2.NewConn(ctx, stream, jsonrpc2.HandlerWithError(s.handle), jsonrpc2.SetLogger(log.New(problems, "olmspec: ", 0)))
	select {
	case <-ctx.Done():
		return nil
	case <-conn.DisconnectNotify():
	}
	if !s.shutDown {
		return ErrNoShutdown
	}
	return nil
}

// streams are the caller's to close.
type streams struct {
	io.Reader
	io.Writer
}

func (streams) Close() error { return nil }

func (s *server) handle(ctx context.Context, conn *jsonrpc2.Conn, request *jsonrpc2.Request) (any, error) {
	switch {
	case request.Method == "exit":
		return nil, conn.Close()
	case request.Method == "initialize":
		return answer(request, s.initialize)
	case !s.initialized:
		return nil, &jsonrpc2.Error{Code: codeNotInitialized, Message: "the server has not been initialized"}
	case s.shutDown:
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidRequest, Message: "the server has been shut down"}
	}
	switch request.Method {
	case "shutdown":
		s.shutDown = true
		return nil, nil
	case "textDocument/didOpen", "textDocument/didChange", "textDocument/didSave", "textDocument/didClose":
		return answer(request, func(change documentChange) any { s.synchronize(ctx, conn, request.Method, change); return nil })
	case "textDocument/completion":
		return about(s, request, func(d *document, at query) completionList { return s.complete(ctx, d, at.Position) })
	case "textDocument/hover":
		return about(s, request, s.hover)
	case "textDocument/codeAction":
		return about(s, request, s.quickFixes)
	}
	if request.Notif {
		return nil, nil
	}
	return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeMethodNotFound, Message: "olmspec does not offer " + request.Method}
}

// answer decodes a message's parameters for its handler.
func answer[P, R any](request *jsonrpc2.Request, handler func(P) R) (any, error) {
	var params P
	if request.Params != nil {
		if err := json.Unmarshal(*request.Params, &params); err != nil {
			return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidParams, Message: err.Error()}
		}
	}
	return handler(params), nil
}

// about answers a request about a place in a document. For one that is not open the answer is null.
func about[R any](s *server, request *jsonrpc2.Request, handler func(*document, query) R) (any, error) {
	return answer(request, func(at query) *R {
		if d := s.documents[at.TextDocument.URI]; d != nil {
			return new(handler(d, at))
		}
		return nil
	})
}

func (s *server) initialize(params initializeParams) initializeResult {
	s.initialized, s.snippets = true, params.Capabilities.TextDocument.Completion.CompletionItem.SnippetSupport
	s.root = pathOf(params.RootURI)
	return initializeResult{
		ServerInfo: serverInfo{Name: "olmspec", Version: report.Version()},
		Capabilities: capabilities{
			PositionEncoding:   "utf-16",
			TextDocumentSync:   syncOptions{OpenClose: true, Change: syncWholeText, Save: true},
			CompletionProvider: completionOptions{TriggerCharacters: []string{`"`, " "}},
			HoverProvider:      true,
			CodeActionProvider: true,
		},
	}
}

func (s *server) synchronize(ctx context.Context, conn *jsonrpc2.Conn, method string, change documentChange) {
	named := change.TextDocument
	switch method {
	case "textDocument/didOpen":
		s.catalogs.forget()
		s.documents[named.URI] = s.read(named)
		s.check(ctx, conn, s.documents[named.URI], 0)
	case "textDocument/didChange":
		if edits := change.ContentChanges; len(edits) > 0 {
			named.Text = edits[len(edits)-1].Text
			s.documents[named.URI] = s.read(named)
			s.check(ctx, conn, s.documents[named.URI], typingPause)
		}
	case "textDocument/didSave":
		s.catalogs.forget()
		if d := s.documents[named.URI]; d != nil {
			s.check(ctx, conn, d, 0)
		}
	default:
		delete(s.documents, named.URI)
		s.checks.publish(s.checks.restart(ctx, named.URI), conn, published{URI: named.URI, Diagnostics: []diagnostic{}})
	}
}
