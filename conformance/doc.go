// Package conformance lets OLM's own resolver judge ours, on real catalogs and on generated worlds. It is a module
// of its own, so that users never download OLM. See docs/conformance.md.
package conformance
