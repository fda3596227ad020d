package command

import (
	"context"
	"regexp"
	"slices"
	"strings"
)

// Line is a command line, taken apart as far as reports need. That works even if the flags cannot be parsed.
type Line struct {
	// Words leave out the flags that only say where reports go or which shard to run, so that all shards of a run
	// ask the same.
	Words []string
	// Specs are the values of --format.
	Specs []string
}

type lineKey struct{}

// WithLine keeps a command line for the reports.
func WithLine(ctx context.Context, args []string) context.Context {
	line := Line{Words: []string{"olmspec"}}
	for i := 0; i < len(args); i++ {
		flag, value, hasValue := strings.Cut(args[i], "=")
		if strings.HasPrefix(flag, "-o") && flag != "-o" {
			flag, value, hasValue = "-o", args[i][len("-o"):], true
		}
		if !slices.Contains([]string{"--format", "--output", "-o", "--shard"}, flag) || slices.Contains(line.Words, "--") {
			line.Words = append(line.Words, args[i])
			continue
		}
		if !hasValue && i+1 < len(args) {
			i++
			value = args[i]
		}
		if flag != "--shard" {
			line.Specs = append(line.Specs, value)
		}
	}
	return context.WithValue(ctx, lineKey{}, line)
}

// LineOf returns what WithLine kept.
func LineOf(ctx context.Context) Line {
	line, _ := ctx.Value(lineKey{}).(Line)
	return line
}

// namingFlags take names, not paths. Any other word may be a path, so a new flag's file is safe by default.
var namingFlags = []string{
	"--backend", "--base", "--catalog-namespace", "--install", "--installed", "--mode", "--name", "--namespace", "-n", "--olm", "--package",
	"--tags", "--variant", "--why-not",
}

var lineNumber = regexp.MustCompile(`:\d+$`)

// paths lists all that could be the path of a file: words, the values in NAME=PATH and in lists, and PATH:LINE.
func (l Line) paths() []string {
	var paths []string
	for i := 2; i < len(l.Words); i++ {
		word := l.Words[i]
		if flag, _, _ := strings.Cut(word, "="); slices.Contains(namingFlags, flag) || slices.Contains(namingFlags, l.Words[i-1]) {
			continue
		}
		for more := true; more; _, word, more = strings.Cut(word, "=") {
			paths = append(append(paths, word, lineNumber.ReplaceAllString(word, "")), strings.Split(word, ",")...)
		}
	}
	return paths
}
