package reports

import (
	"io"
	"os"
	"runtime"

	"golang.org/x/term"

	"github.com/olmspec/olmspec/internal/report/render"
)

// Style is how the text format looks. Trace adds every step of every scenario, with its transitions. Bare is for
// standard output, where lint writes nothing but its faults, as editors expect of a compiler.
type Style struct{ Color, Trace, Bare bool }

// StyleFor has colour if w is a terminal and NO_COLOR is empty.
func StyleFor(w io.Writer) Style {
	return Style{Color: os.Getenv("NO_COLOR") == "" && isTerminal(w)}
}

// isTerminal says whether w understands escape sequences. Windows' old console does not; Windows Terminal does.
func isTerminal(w io.Writer) bool {
	file, ok := w.(interface{ Fd() uintptr })
	if !ok || os.Getenv("TERM") == "dumb" || runtime.GOOS == "windows" && os.Getenv("WT_SESSION") == "" {
		return false
	}
	return term.IsTerminal(int(file.Fd()))
}

// WriteMessage writes a text that may quote users' files, with the care that reports take.
func WriteMessage(w io.Writer, text string) { render.Printer{W: w}.Block(0, render.Plain, text) }
