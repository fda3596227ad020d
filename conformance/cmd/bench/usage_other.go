//go:build !unix

package main

import "errors"

func usage() (own, programs cost, err error) {
	return own, programs, errors.New("measuring needs Linux or macOS")
}
