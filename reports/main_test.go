package reports

import (
	"os"
	"testing"
)

// TestMain keeps the tests' made-up failures out of the summary of the job that runs them.
func TestMain(m *testing.M) {
	os.Unsetenv("GITHUB_STEP_SUMMARY")
	m.Run()
}
