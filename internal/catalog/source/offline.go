package source

import (
	"context"
	"errors"
)

// ErrOffline is the error of opening an image where that is not allowed.
var ErrOffline = errors.New("an image is needed, and the network is not to be used")

type offlineKey struct{}

// Offline returns a context under which no image is pulled.
func Offline(ctx context.Context) context.Context { return context.WithValue(ctx, offlineKey{}, true) }

func isOffline(ctx context.Context) bool { return ctx.Value(offlineKey{}) != nil }
