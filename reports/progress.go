package reports

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/olmspec/olmspec/internal/usertext"
)

const (
	quietStart   = 500 * time.Millisecond
	redrawEvery  = 100 * time.Millisecond
	logLineEvery = 10 * time.Second
	barWidth     = 24
	eraseLine    = "\r\x1b[K"
)

// Progress shows how far a long job has come: as a bar on a terminal, and as a line every ten seconds elsewhere.
// It draws on a timer, so it keeps moving through one slow scenario.
type Progress struct {
	w        io.Writer
	noun     string
	terminal bool
	started  time.Time

	mutex               sync.Mutex
	timer               *time.Timer
	done, total, failed int
	drawn, finished     bool
}

// NewProgress starts the clock. The noun is a plural, such as "scenarios". Call Finish before writing to w.
func NewProgress(w io.Writer, noun string) *Progress {
	return newProgress(w, noun, isTerminal(w))
}

func newProgress(w io.Writer, noun string, terminal bool) *Progress {
	p := &Progress{w: w, noun: usertext.Printable(noun), terminal: terminal, started: time.Now()}
	wait := logLineEvery
	if terminal {
		wait = quietStart
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.timer = time.AfterFunc(wait, p.draw)
	return p
}

// Update sets the counts. It is safe for concurrent use, and writes nothing itself.
func (p *Progress) Update(done, total, failed int) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.done, p.total, p.failed = done, total, failed
}

// Finish takes the bar away. Nothing is written after it returns.
func (p *Progress) Finish() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.timer.Stop()
	if p.drawn {
		fmt.Fprint(p.w, eraseLine)
	}
	p.drawn, p.finished = false, true
}

func (p *Progress) draw() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.finished {
		return
	}
	counts := fmt.Sprintf("%d/%d %s", p.done, p.total, p.noun)
	if p.total == 0 {
		counts = "preparing " + p.noun
	}
	if p.failed > 0 {
		counts += fmt.Sprintf(", %d failed", p.failed)
	}
	counts += fmt.Sprintf(" (%s)", time.Since(p.started).Truncate(time.Second))
	if !p.terminal {
		fmt.Fprintln(p.w, counts)
		p.timer.Reset(logLineEvery)
		return
	}
	filled := min(max(barWidth*p.done/max(p.total, 1), 0), barWidth)
	fmt.Fprintf(p.w, "%s[%s%s] %s", eraseLine, strings.Repeat("=", filled), strings.Repeat(" ", barWidth-filled), counts)
	p.drawn = true
	p.timer.Reset(redrawEvery)
}
