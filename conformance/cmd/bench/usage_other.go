//go:build !unix

package main

import "errors"

func usage() (cost, error) { return cost{}, errors.New("measuring needs Linux or macOS") }
