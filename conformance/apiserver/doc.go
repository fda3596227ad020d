// Package apiserver has a real kube-apiserver judge the checks in internal/apicheck. It has only tests.
package apiserver
